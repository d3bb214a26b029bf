"""Put a 1% error into one public statistic, to show that the tests notice.

As an IPython extension, this module spoils the statistic that the environment variable
MUTATION names. `python -m tests.mutation` tries them all.
"""

import functools
import inspect
import os
from contextlib import ExitStack
from unittest.mock import patch

import lectures_lib as ll

ERROR = 1.01
FUNCTIONS = [
    "loo_residuals",
    "loo_cv",
    "gcv",
    "aic",
    "aicc",
    "bic",
    "aic_known_variance",
]
SHARED = ["coef", "fitted", "residuals", "leverage", "rss", "predict"]
ATTRIBUTES = {
    "Fit": [*SHARED, "stderr", "sigma2", "loglik", "r_squared", "covariance"],
    "RidgeFit": [*SHARED, "df"],
    "FTest": ["statistic", "pvalue"],
    "TTest": ["statistic", "pvalue"],
    "LRTest": ["statistic", "pvalue", "pvalue_chi2"],
    "CrossValidation": ["error", "fold_errors", "residuals", "stderr"],
}
TABLES = {
    "Fit.summary": ["coef", "stderr", "t", "pvalue"],
    "Fit.confint": ["lower", "upper"],
    "Fit.predict_interval": ["fit", "lower", "upper"],
    "anova": ["rss", "sum_sq", "mean_sq", "F", "pvalue"],
    "compare": ["rss", "kfold", "loo", "gcv", "aic", "bic"],
    "all_subsets": ["rss", "loo", "gcv", "aic", "bic"],
    "ridge_path": ["df", "loo", "gcv"],
}
VALUES = FUNCTIONS + [f"{cls}.{name}" for cls in ATTRIBUTES for name in ATTRIBUTES[cls]]
COLUMNS = [f"{table}:{column}" for table in TABLES for column in TABLES[table]]


def intercept(name, change):
    """A patch that passes a function, method, property or field through `change`."""
    owner_name, _, attribute = name.rpartition(".")
    owner = getattr(ll, owner_name) if owner_name else ll
    original = inspect.getattr_static(owner, attribute, None)
    if original is None:  # a field of a dataclass

        def store(result, value):
            vars(result)[attribute] = value

        replacement = property(lambda result: change(vars(result)[attribute]), store)
    elif isinstance(original, property):
        replacement = property(lambda fit: change(original.fget(fit)))
    else:

        @functools.wraps(original)
        def replacement(*args, **kwargs):
            # Call from a copy of the caller's scope, where a formula looks for names.
            caller = inspect.currentframe().f_back
            call = functools.partial(original, *args, **kwargs)
            return change(
                eval("_call()", caller.f_globals, {**caller.f_locals, "_call": call})
            )

    return patch.object(owner, attribute, replacement, create=True)


def spoilt(mutation):
    """A context in which this statistic is wrong."""
    name, _, column = mutation.partition(":")
    if name not in TABLES:
        return intercept(name, lambda value: value * ERROR)
    columns = [column] if column else TABLES[name]
    return intercept(
        name, lambda t: t.assign(**{c: t[c] * ERROR for c in columns if c in t})
    )


def recording_uses(record):
    """A context that records each statistic that code outside the library asks for."""

    def note(name, value):
        caller = inspect.currentframe().f_back.f_back
        if not caller.f_globals["__name__"].startswith("lectures_lib"):
            record(name)
        return value

    patches = ExitStack()
    for name in [*VALUES, *TABLES]:
        patches.enter_context(intercept(name, functools.partial(note, name)))
    return patches


def load_ipython_extension(_):
    @functools.cache
    def write(name):
        with open(os.environ["MUTATION_LOG"], "a") as file:
            print(name, file=file)

    if "MUTATION_LOG" in os.environ:
        recording_uses(write)
    else:
        spoilt(os.environ["MUTATION"]).start()
