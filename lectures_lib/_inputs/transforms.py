"""Run a factor's code. All use of formulaic's private names is in this file."""

import builtins
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS
from formulaic.utils.cast import as_columns
from scipy.special import exp10

from . import checks
from .columns import as_numbers
from .factors import compiled

ADVICE = {  # by a phrase of the error
    "truth value": " Join conditions with & or |.",
    "extend beyond": " A spline's bounds are by default those of the fitted rows. Give "
    "lower_bound= and upper_bound= that cover every row, held-out rows too.",
}


class C(NamedTuple):
    """Values that the formula declares to be the levels of a factor."""

    data: Any
    contrasts: Any = None
    levels: Any = None


def poly(x: Any, degree: int = 1, raw: bool = False, *, _state: Any) -> Any:
    """formulaic's orthogonal polynomials, on an x scaled so that none overflows."""
    x = np.asarray(_number(x), dtype=np.float64)
    unscaled = raw or not np.isfinite(x).all()
    if not _state:
        highest = checks.MOST_COLUMNS if unscaled else len(np.unique(x)) - 1
        why = "fewer than the distinct values of x"
        checks.require_whole_number(degree, "The degree", 0, highest, why)
        checks.require_size(len(x), degree, "The degree")
        _state.update(centre=x.mean(), scale=x.std() or 1.0, basis={})
    if unscaled:
        return x[:, None] ** np.arange(1, degree + 1)
    scaled = (x - _state["centre"]) / _state["scale"]
    return TRANSFORMS["poly"](scaled, degree, _state=_state["basis"])


def spline(
    kind: str, x: Any, df: Any = None, knots: Any = None, *others: Any, **options: Any
) -> Any:
    """formulaic's splines, which take knots on trust to be sorted and in range."""
    x = np.asarray(_number(x), dtype=np.float64)
    if df is not None:
        checks.require_whole_number(df, "df", 1, checks.MOST_COLUMNS, "the size limit")
        checks.require_size(len(x), df, "df")
    knots = None if knots is None else np.sort(knots, axis=None).tolist()
    basis = TRANSFORMS[kind](x, df, knots, *others, **options)
    low, high = options["_state"]["lower_bound"], options["_state"]["upper_bound"]
    if knots and not low <= knots[0] <= knots[-1] <= high:
        raise ValueError(f"Its knots extend beyond its bounds, {low:g} to {high:g}.")
    return basis


STATEFUL = {"poly": poly, **{k: partial(spline, k) for k in ("bs", "cr", "cs", "cc")}}
# Python's other names, such as type and id, are likelier to be missing columns.
VALUES: dict[str, Any] = {f.__name__: f for f in (abs, bool, float, int, len, str)}
VALUES |= {name: f for name, f in TRANSFORMS.items() if name not in ("hashed", "Q")}
VALUES |= {**STATEFUL, "C": C, "pd": pd, "exp10": exp10}  # formulaic's exp10 is x**10
FUNCTIONS = vars(builtins) | VALUES


def _summand(value: Any) -> Any:
    """Conditions count as 0 and 1, and whole numbers must not overflow."""
    whole = np.ndim(value) and getattr(value, "dtype", np.dtype("O")).kind in "biu"
    return value.astype(np.float64) if whole else value


def _number(value: Any) -> Any:
    if isinstance(value, pd.Series) and value.dtype.kind == "O":
        numbers = as_numbers(value, f"Column {checks.show(value.name)}")
        return pd.Series(numbers, value.index, name=value.name)
    return _summand(value)


def _condition(value: Any) -> Any:
    if np.asarray(value).dtype != bool:
        raise ValueError(
            "&, | and ~ take conditions. Put each comparison in parentheses, as in "
            "(x > 5) & (k == 1)."
        )
    return value if np.ndim(value) else np.bool_(value)


def _plain(value: Any) -> Any:
    """Levels that are mapped to numbers must give numbers, not renamed levels."""
    categorical = isinstance(value, pd.Series) and value.dtype == "category"
    return value.astype(object) if categorical else value


GUARDS = {f"__guard{f.__name__}": f for f in (_summand, _number, _condition, _plain)}


@np.errstate(all="ignore")  # a NaN or an infinity is reported with its row
def run(factor: str, values: list[Any], memory: dict[Any, Any]) -> tuple[Any, bool]:
    """A vector, a C or a dict of vectors; and whether that dict's add up to 1.

    Each call of a transform, such as center, keeps its own state in `memory`.
    """
    calls = count()

    def remembering(function: Any, *args: Any, **options: Any) -> Any:
        return function(*args, _state=memory.setdefault(next(calls), {}), **options)

    values = [partial(remembering, v) if _is_stateful(v) else v for v in values]
    try:
        value = eval(compiled(factor)[0], {"__values__": values, **GUARDS})
    except Exception as error:
        advice = "".join(ADVICE[phrase] for phrase in ADVICE if phrase in str(error))
        raise ValueError(f"Cannot compute {factor}: {error}{advice}") from error
    metadata = getattr(value, "__formulaic_metadata__", None)
    if isinstance(value, np.ndarray | pd.DataFrame) and value.ndim == 2:
        value = as_columns(value)
    spans_intercept = metadata is not None and metadata.spans_intercept
    return getattr(value, "__wrapped__", value), spans_intercept


def _is_stateful(value: Any) -> bool:
    marked = callable(value) and hasattr(value, "__is_stateful_transform__")
    return marked or any(value is ours for ours in STATEFUL.values())
