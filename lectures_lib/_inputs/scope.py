"""Find what a formula's names stand for: the data's columns, or the caller's values."""

from copy import copy
from inspect import CO_NESTED, ismodule
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from . import checks
from .columns import column_of
from .factors import Use, compiled, label
from .transforms import FUNCTIONS, VALUES

ABSENT = object()
VECTORS = (pd.Series, pd.Categorical, np.ndarray, list, tuple)


def look_up(
    factors: list[str], data: pd.DataFrame, caller: FrameType
) -> tuple[dict[str, pd.Series], dict[Use, Any]]:
    """The columns that are used, and a snapshot of the caller's other values."""
    columns, context = {}, {}
    for factor, use in ((f, use) for f in factors for use in compiled(f)[1]):
        name, is_function = use.name, use.role == "function"
        in_data, in_code = (
            name in data.columns and not is_function,
            name != label(factor),
        )
        value: Any = ABSENT if in_data else _callers(name, is_function, caller)
        if isinstance(value, pd.DataFrame):
            raise ValueError(
                f"The formula uses the table {name!r}. Pass it as the data, and name "
                f"its columns alone, as in 'y ~ x' and not 'y ~ {name}.x'."
            )
        if isinstance(value, VECTORS) and np.shape(value) == (len(data),):
            checks.require_same_rows(value, data, f"The values {name} and the data")
            columns[name] = pd.Series(value, index=data.index, name=name)
        elif value is not ABSENT and (in_code or np.ndim(value)):
            context[use] = copy(value) if isinstance(value, (*VECTORS, dict)) else value
        elif is_function and name not in FUNCTIONS:
            raise ValueError(
                f"There is no function {name!r}. Write np.sqrt(x) or np.where(a, b, c) "
                "for NumPy's, C(g) for a factor, and I(y - z) ~ x for an offset."
            )
        elif in_data or not (is_function or (in_code and name in VALUES)):
            columns[name] = column_of(data, name)
    return columns, context


def _callers(name: str, is_function: bool, caller: FrameType) -> Any:
    """The caller's variable, unless an enclosing function's may be the one meant."""
    value = caller.f_locals.get(name, caller.f_globals.get(name, ABSENT))
    if is_function and not callable(value):  # `I = np.eye(n)` must not hide I()
        value = ABSENT
    if caller.f_code.co_flags & CO_NESTED and name not in caller.f_locals:
        outer = caller.f_globals.get(caller.f_code.co_qualname.partition(".")[0])
        hidden = name in getattr(getattr(outer, "__code__", None), "co_varnames", ())
        is_code = value is ABSENT or callable(value) or ismodule(value)
        if not is_code or (hidden and (value is not ABSENT or name not in FUNCTIONS)):
            raise ValueError(
                "A formula in a nested function or comprehension cannot see which "
                f"{name!r} is meant. Put a value in with an f-string, as in "
                f'f"y ~ poly(x, {{{name}}})", or give the function {name}={name}.'
            )
    return value


def settings(context: dict[Use, Any]) -> str:
    """The caller's numbers, and lists of them, for a fit's label."""
    shown = {}
    for use, value in context.items():
        if isinstance(value, VECTORS) and np.ndim(value) == 1:
            shown[use.name] = f"{use.name} = [{checks.show_some(value)}]"
        elif np.isscalar(value):
            shown[use.name] = f"{use.name} = {checks.show(value)}"
    return f" ({', '.join(shown.values())})" if shown else ""
