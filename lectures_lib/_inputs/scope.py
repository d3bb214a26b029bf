"""Find what a formula's names stand for: the data's columns, or the caller's values."""

import builtins
from copy import copy
from inspect import CO_NESTED
from types import FrameType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from . import checks
from .columns import column_of
from .factors import FROM_R, Factor, Use
from .transforms import BUILT_IN

ABSENT = object()
VECTORS = (pd.Series, pd.Categorical, np.ndarray, list, tuple)
# Python's other names, such as type and id, are likelier to be missing columns.
VALUES = {*BUILT_IN} - {*vars(builtins)} | {"abs", "bool", "float", "int", "len", "str"}


def look_up(
    factors: list[Factor], data: pd.DataFrame, caller: FrameType
) -> tuple[dict[str, pd.Series], dict[Use, Any]]:
    """The columns that are used, and a snapshot of the caller's other values."""
    columns, context = {}, {}
    for factor in factors:
        for name in filter(data.columns.__contains__, factor.dotted):
            raise ValueError(f"In {factor.text}, write `{name}` in backticks.")
        for use in factor.uses:
            name, is_function = use.name, use.role == "function"
            in_data = name in data.columns and not is_function
            value: Any = ABSENT if in_data else _callers(name, is_function, caller)
            if isinstance(value, pd.DataFrame):
                raise ValueError(
                    f"The formula uses the table {name!r}. Pass it as the data, and "
                    f"name its columns alone, as in 'y ~ x' and not 'y ~ {name}.x'."
                )
            if isinstance(value, VECTORS) and np.shape(value) == (len(data),):
                checks.require_same_rows(value, data, f"The values {name} and the data")
                columns[name] = pd.Series(value, index=data.index, name=name)
            elif value is not ABSENT and (factor.code or np.ndim(value)):
                mutable = isinstance(value, (*VECTORS, dict))
                context[use] = copy(value) if mutable else value
            elif is_function and name not in BUILT_IN:
                advice = FROM_R.get(name, "NumPy's are written as in np.sqrt(x).")
                raise ValueError(f"There is no function {name!r}. {advice}")
            elif in_data or not (is_function or (factor.code and name in VALUES)):
                columns[name] = column_of(data, name)
    return columns, context


def _callers(name: str, is_function: bool, caller: FrameType) -> Any:
    """The caller's variable, unless an enclosing function's may be the one meant."""
    value = caller.f_locals.get(name, caller.f_globals.get(name, ABSENT))
    if is_function and not callable(value):  # `I = np.eye(n)` must not hide I()
        value = ABSENT
    if value is ABSENT and name in BUILT_IN:
        return value
    if caller.f_code.co_flags & CO_NESTED and name not in caller.f_locals:
        outer = caller.f_globals.get(caller.f_code.co_qualname.partition(".")[0])
        hidden = name in getattr(getattr(outer, "__code__", None), "co_varnames", ())
        if hidden or not (
            value is ABSENT or callable(value) or type(value) is ModuleType
        ):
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
