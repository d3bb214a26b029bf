"""Each public computation, from raw input to result, with its peers and its goal."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge
from statsmodels.stats.anova import anova_lm

import lectures_lib as ll

from . import peers

LARGE = 10**6  # entries of X from which plain NumPy counts as a peer


class Case(NamedTuple):
    work: str
    goal: float | None
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]


def simulate(n: int, columns: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(n + columns)
    X = rng.normal(size=(n, columns))
    return X, X @ rng.normal(size=columns) + rng.normal(size=n)


def as_table(X: Any, y: Any) -> tuple[pd.DataFrame, list[str]]:
    names = [f"x{j + 1}" for j in range(X.shape[1])]
    return pd.DataFrame(X, columns=names).assign(y=y), names


def through_arrays(n: int, columns: int) -> Iterator[Case]:
    X, y = simulate(n, columns)
    X0 = X[:, : columns // 2].copy()
    folds, penalties = np.arange(n) % 10, np.geomspace(1e-3, 1e3, 50)
    fit = partial(peers.statsmodels_fit, X, y)

    def statsmodels(result: Callable[[str], Any]) -> dict[str, Callable[[], Any]]:
        return {f"statsmodels: {way}": partial(result, way) for way in ("pinv", "qr")}

    def goal(small: float, tall: float, wide: float) -> float:
        return small if X.size < LARGE else tall if columns < 100 else wide

    def if_large(**numpy_peers: Callable[[], Any]) -> dict[str, Callable[[], Any]]:
        return numpy_peers if X.size >= LARGE else {}

    yield Case(
        "Fit",
        goal(2, 3, 2.5),
        lambda: ll.ols(X, y).coef,
        statsmodels(lambda way: fit(way).params)
        | if_large(lstsq=lambda: peers.lstsq(X, y)[0], QR=lambda: peers.qr(X, y)[0]),
    )
    yield Case(
        "F-test",
        goal(2, 3, 2.5),
        lambda: ll.f_test(ll.ols(X0, y), ll.ols(X, y)).statistic,
        statsmodels(
            lambda way: fit(way).compare_f_test(peers.statsmodels_fit(X0, y, way))[0]
        )
        | if_large(
            lstsq=lambda: peers.f_test(peers.lstsq, X0, X, y)[0],
            QR=lambda: peers.f_test(peers.qr, X0, X, y)[0],
        ),
    )
    yield Case(
        "LOO",
        goal(2, 5, 3),
        lambda: ll.loo_cv(ll.ols(X, y)),
        {"statsmodels": lambda: peers.statsmodels_loo(fit())}
        | if_large(QR=lambda: peers.qr_loo(X, y)),
    )
    yield Case(
        "10-fold CV",
        goal(15, 15, 12),
        lambda: ll.kfold_cv(ll.ols(X, y), folds=folds).error,
        {"cross_val_predict": lambda: peers.sklearn_kfold(X, y, folds)},
    )
    yield Case(
        "Ridge path",
        goal(5, 10, 10),
        lambda: ll.ridge_path(X, y, penalties)["loo"].min(),
        {"RidgeCV": lambda: peers.sklearn_ridge_path(X, y, penalties)},
    )
    yield Case(
        "Ridge fit",
        goal(2, 1, 1),
        lambda: ll.ridge(X, y, 1.0).coef.iloc[1:],
        {"Ridge": lambda: Ridge(alpha=1.0).fit(X, y).coef_},
    )
    collinear = X + 1e4 * X[:, :1]  # too ill conditioned for Cholesky
    yield Case(
        "Fit, ill conditioned",
        1 if X.size >= LARGE else None,
        lambda: ll.ols(collinear, y).coef,
        {"lstsq": lambda: peers.lstsq(collinear, y)[0]},
    )
    yield Case(
        "confint",
        2,
        lambda: ll.ols(X, y).confint(),
        statsmodels(lambda way: fit(way).conf_int()),
    )
    yield Case(
        "covariance",
        2,
        lambda: ll.ols(X, y).covariance,
        statsmodels(lambda way: fit(way).cov_params()),
    )
    yield Case(
        "predict_interval",
        2,
        lambda: ll.ols(X, y).predict_interval(X[:1000]).to_numpy()[:, 1:],
        {"statsmodels": lambda: peers.statsmodels_interval(fit(), X[:1000])},
    )
    yield Case(
        "linear_test",
        2,
        lambda: ll.linear_test(ll.ols(X, y), "x1 = x2, x3 = 1.5").statistic,
        {"statsmodels": lambda: fit().f_test("x1 = x2, x3 = 1.5").fvalue},
    )
    yield Case(
        "aicc",
        2,
        lambda: ll.aicc(ll.ols(X, y)),
        {"statsmodels": lambda: fit().info_criteria("aicc", dk_params=1)},
    )
    yield Case(
        "t-test",
        None,
        lambda: ll.t_test(ll.ols(X, y), "x1").statistic,
        statsmodels(lambda way: fit(way).tvalues[1]),
    )
    yield Case(
        "Likelihood ratio",
        None,
        lambda: ll.lr_test(ll.ols(X0, y), ll.ols(X, y)).statistic,
        {"statsmodels": lambda: fit().compare_lr_test(peers.statsmodels_fit(X0, y))[0]},
    )
    yield Case(
        "AIC, BIC, GCV",
        None,
        lambda: _criteria(ll.ols(X, y)),
        statsmodels(lambda way: _statsmodels_criteria(fit(way))),
    )
    yield Case(
        "cross_validate",
        None,
        lambda: ll.cross_validate(_least_squares, X, y, folds=folds).error,
        {"cross_val_predict": lambda: peers.sklearn_kfold(X, y, folds)},
    )


def _least_squares(X: Any, y: Any) -> Any:
    return ll.ols(X, y).predict


def _criteria(fit: ll.Fit) -> list[float]:
    return [ll.aic(fit), ll.bic(fit), ll.gcv(fit)]


def _statsmodels_criteria(fit: Any) -> list[float]:
    n = fit.nobs
    return [fit.aic + 2, fit.bic + np.log(n), fit.ssr * (n / fit.df_resid) ** 2]


def through_formulas(n: int, columns: int) -> Iterator[Case]:
    data, names = as_table(*simulate(n, columns))
    small, large = ("y ~ " + " + ".join(x) for x in (names[: columns // 2], names))
    folds = np.arange(n) % 10

    def ours(formula: str) -> ll.Fit:
        return ll.ols(formula, data)

    def theirs(formula: str) -> Any:
        return smf.ols(formula, data).fit()

    def comparison() -> list[float]:
        fit = theirs(large)
        kfold = peers.sklearn_kfold(data[names], data["y"], shared_folds)
        return [kfold, peers.statsmodels_loo(fit), *_statsmodels_criteria(fit)]

    shared_folds = ll.kfold_cv(ours(large), rng=0).folds
    yield Case(
        "Fit, formula",
        5 if n >= LARGE / 4 else 1.5,
        lambda: ours(large).coef,
        {"statsmodels": lambda: theirs(large).params},
    )
    yield Case(
        "F-test, formula",
        2,
        lambda: ll.f_test(ours(small), ours(large)).statistic,
        {"statsmodels": lambda: theirs(large).compare_f_test(theirs(small))[0]},
    )
    yield Case(
        "LOO, formula",
        2,
        lambda: ll.loo_cv(ours(large)),
        {"statsmodels": lambda: peers.statsmodels_loo(theirs(large))},
    )
    yield Case(
        "10-fold CV, formula",
        10,
        lambda: ll.kfold_cv(ours(large), folds=folds).error,
        {
            "cross_val_predict": lambda: peers.sklearn_kfold(
                data[names], data["y"], folds
            )
        },
    )
    yield Case(
        "anova, formula",
        None,
        lambda: ll.anova(ours(small), ours(large))["F"].iloc[1],
        {"statsmodels": lambda: anova_lm(theirs(small), theirs(large))["F"].iloc[1]},
    )
    yield Case(
        "anova by term",
        2,
        lambda: ll.anova(ours(large))["F"].iloc[:-1],
        {"statsmodels": lambda: anova_lm(theirs(large))["F"].iloc[:-1]},
    )
    yield Case(
        "compare, formula",
        None,
        lambda: ll.compare({0: ours(large)}, rng=0)[
            ["kfold", "loo", "aic", "bic", "gcv"]
        ],
        {"statsmodels and cross_val_predict": comparison},
    )


def simulation(n: int, responses: int) -> Case:
    XA = simulate(n, 4)[0]
    X0, Y = XA[:, :2], np.random.default_rng(0).normal(size=(n, responses))
    return Case(
        "Simulated F-tests",
        2,
        lambda: ll.f_test(ll.ols(X0, Y), ll.ols(XA, Y)).pvalue,
        {"lstsq": lambda: peers.f_test(peers.lstsq, X0, XA, Y)[1]},
    )


def subsets(n: int, terms: int) -> Case:
    X, y = simulate(n, terms)
    data, names = as_table(X, y)
    return Case(
        "LOO of all subsets",
        20,
        lambda: np.sort(ll.all_subsets("y ~ " + " + ".join(names), data)["loo"]),
        {"statsmodels loop": lambda: peers.statsmodels_subsets(X, y)},
    )
