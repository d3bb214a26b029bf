"""Run a factor's code. All use of formulaic's private names is in this file."""

import builtins
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS, stateful_transform
from formulaic.transforms.contrasts import Contrasts, CustomContrasts
from formulaic.utils.cast import as_columns
from scipy.special import exp10

from . import checks
from .columns import as_numbers
from .factors import Factor


class C(NamedTuple):
    """Values that the formula declares to be the levels of a factor."""

    data: Any
    contrasts: Any = None
    levels: Any = None

    def coding(self, label: str, levels: list[Any]) -> dict[str, Any]:
        """The name of each contrast, and its value at each level."""
        try:
            how = self.contrasts
            how = how() if isinstance(how, type) else how
            how = how if isinstance(how, Contrasts) else CustomContrasts(how)
            matrix = how.get_coding_matrix(levels).astype(float)
        except (IndexError, TypeError, ValueError) as error:
            raise ValueError(
                f"The contrasts in {label} do not suit its levels, "
                f"{checks.show_some(levels)}. Write C(g, Treatment('a')), C(g, Sum) or "
                "C(g, levels=[...])."
            ) from error
        name = partial(how.get_factor_format(levels).format, name=label)
        return {name(field=field): matrix[field].to_numpy() for field in matrix}


@stateful_transform  # type: ignore[untyped-decorator]
def poly(x: Any, degree: int = 1, raw: bool = False, _state: Any = None) -> Any:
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


@stateful_transform  # type: ignore[untyped-decorator]
def spline(
    x: Any,
    df: Any = None,
    knots: Any = None,
    *others: Any,
    kind: str,
    _state: Any = None,
    **options: Any,
) -> Any:
    """formulaic's splines, which take knots on trust to be sorted and in range."""
    x = np.asarray(_number(x), dtype=np.float64)
    if df is not None:
        most = checks.MOST_COLUMNS
        checks.require_whole_number(df, "df", 1, most, "the most columns of a design")
        checks.require_size(len(x), df, "df")
    knots = None if knots is None else np.sort(knots, axis=None).tolist()
    try:
        basis = TRANSFORMS[kind](x, df, knots, *others, _state=_state, **options)
    except ValueError as error:
        if "extend beyond" not in str(error):
            raise
        basis = None
    low, high = _state["lower_bound"], _state["upper_bound"]
    if basis is None or not all(low <= knot <= high for knot in knots or ()):
        raise ValueError(
            f"A {'value' if basis is None else 'knot'} lies outside the spline's "
            f"bounds, {low:g} to {high:g}, which by default are those of the fitted "
            "rows. Give lower_bound= and upper_bound= that cover every row and knot, "
            "held-out rows too."
        )
    return basis


BUILT_IN: dict[str, Any] = {
    **vars(builtins),
    **{
        name: value for name, value in TRANSFORMS.items() if name not in ("hashed", "Q")
    },
    **{kind: partial(spline, kind=kind) for kind in ("bs", "cr", "cs", "cc")},
    **{"C": C, "poly": poly, "exp10": exp10, "pd": pd},  # formulaic's exp10 is x**10
}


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


GUARDS = {f"_{f.__name__}__": f for f in (_summand, _number, _condition, _plain)}


@np.errstate(all="ignore")  # a NaN or an infinity is reported with its row
def run(factor: Factor, values: dict[str, Any], memory: dict[Any, Any]) -> Any:
    """The value of the code. Each call of a transform keeps a state in `memory`."""
    calls = count()

    def remembering(function: Any, *args: Any, **options: Any) -> Any:
        return function(*args, _state=memory.setdefault(next(calls), {}), **options)

    names = {
        key: partial(remembering, value) if _is_stateful(value) else value
        for key, value in values.items()
    }
    try:
        return eval(factor.code, GUARDS | names)
    except Exception as error:
        joined = " Join conditions with & or |." if "truth value" in str(error) else ""
        raise ValueError(f"Cannot compute {factor.text}: {error}{joined}") from error


def _is_stateful(value: Any) -> bool:
    function = value.func if isinstance(value, partial) else value
    return callable(function) and hasattr(function, "__is_stateful_transform__")


def split(value: Any) -> tuple[Any, bool]:
    """A vector, or a dict of them for a matrix; and whether they add up to 1."""
    metadata = getattr(value, "__formulaic_metadata__", None)
    if isinstance(value, np.ndarray | pd.DataFrame) and value.ndim == 2:
        value = as_columns(value)
    spans_intercept = metadata is not None and metadata.spans_intercept
    return getattr(value, "__wrapped__", value), spans_intercept
