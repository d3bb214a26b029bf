"""Checks that arguments are what the mathematics assumes, each with its message."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats

INTERCEPT = "Intercept"
LARGEST = 1e140  # sums of squares of anything larger may overflow
MOST_COLUMNS = 4000  # of a formula's design
MOST_NUMBERS = 500_000_000  # in it: 4 GB


def show(value: object) -> str:
    """A value as a message should quote it, with no NumPy type around it."""
    if isinstance(value, pd.Series | pd.DataFrame | np.ndarray | list):
        return f"a {type(value).__name__}"
    return repr(value.item() if isinstance(value, np.generic) else value)


def show_some(values: Iterable[object], most: int = 12) -> str:
    shown = [show(value) for value in values]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def row_name(index: pd.Index | None, position: int | np.integer[Any]) -> str:
    """A row by its index label, or by its position if it has no label."""
    return f"row {show(position if index is None else index[int(position)])}"


def index_of(values: object) -> pd.Index | None:
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """The message for a name that is not among the known ones."""
    known = list(known)
    close = get_close_matches(str(name), [str(option) for option in known], n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return f"There is no {kind} {show(name)}.{hint} Choose from {show_some(known)}."


def response_as_predictor(names: Iterable[str]) -> ValueError:
    return ValueError(
        f"The response {show_some(sorted(names))} is also among the predictors. Remove "
        "it: a variable cannot be used to predict itself."
    )


def missing(name: str, row: str) -> ValueError:
    return ValueError(
        f"{name} has a missing value (NaN), first in {row}. Drop incomplete rows once, "
        "with data.dropna(subset=[...]), so that every model uses the same rows."
        + (" The log or root of a negative number is NaN too." if "(" in name else "")
    )


def require_present(absent: Any, name: str, index: pd.Index | None) -> None:
    if absent.any():
        raise missing(name, row_name(index, absent.argmax()))


def require_finite(
    matrix: Floats, names: Sequence[str] | str, index: pd.Index | None, start: int = 0
) -> None:
    """Refuse NaN, infinity and overflow. One name stands for the whole matrix."""
    if np.einsum("ij,ij", matrix, matrix) < LARGEST**2:  # np.dot would wake threads
        return
    for row, column in np.argwhere(~(np.abs(matrix) < LARGEST))[:1]:
        if isinstance(names, str):
            name = names if matrix.shape[1] == 1 else f"Column {column} of {names}"
        else:
            name = f"Column {names[column]!r}"
        value, where = matrix[row, column], row_name(index, start + row)
        if np.isnan(value):
            raise missing(name, where)
        if np.isfinite(value):
            raise ValueError(f"{name} is too large ({value:g} in {where}). Rescale it.")
        raise ValueError(
            f"{name} is infinite ({value}), first in {where}; log(0) and division by 0 "
            "do that. Correct the value, or make it NaN and use data.dropna()."
        )


def require_same_rows(first: Any, second: Any, names: str) -> None:
    """Refuse to pair two things row by row if their lengths or indexes differ."""
    if len(first) != len(second):
        raise ValueError(
            f"{names} must have the same rows, but they have {len(first)} and "
            f"{len(second)}."
        )
    require_same_index(index_of(first), index_of(second), names)


def shared_index(X: Any, y: Any) -> pd.Index | None:
    """The row labels of X and y, if either has them. Their rows must be the same."""
    require_same_rows(X, y, "X and y")
    return index_of(y if index_of(X) is None else X)


def require_same_index(
    first: pd.Index | None, second: pd.Index | None, names: str
) -> None:
    if first is None or second is None or first.equals(second):
        return
    for one, other in zip(first, second, strict=True):
        if one is not other and (one is pd.NA or other is pd.NA or one != other):
            raise ValueError(
                f"{names} have different row indexes (label {show(one)} stands against "
                f"{show(other)}), so they may not be the same rows. Take both from one "
                "DataFrame, after any sorting, filtering or dropna."
            )


def too_large(cause: str) -> ValueError:
    return ValueError(
        f"A formula may make at most {MOST_COLUMNS:,} columns and {MOST_NUMBERS:,} "
        f"numbers. {cause}. Use fewer interactions, or group the levels."
    )


def require_size(rows: int, columns: int, what: str) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_NUMBERS:
        raise too_large(f"{what} makes {columns:,} columns of {rows:,} rows")


def require_distinct(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise ValueError(f"Two columns are named {repeated!r}. Rename one of them.")


def require_rows(count: int) -> None:
    if count == 0:
        raise ValueError("The data are empty: there are 0 rows. Check any filter.")


def require_whole_number(
    value: object, name: str, low: int, high: int, why: str
) -> None:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (whole and low <= int(value) <= high):  # type: ignore[call-overload]
        raise ValueError(
            f"{name} must be a whole number from {low} to {high} ({why}), "
            f"not {show(value)}."
        )


def require_positive(value: object, name: str, *, or_zero: bool = False) -> None:
    number = float(value) if isinstance(value, (float, Real)) else np.nan
    if not (0 < number < np.inf or (or_zero and number == 0)):
        bound = "0 or more" if or_zero else "above 0"
        raise ValueError(f"{name} must be a finite number, {bound}, not {show(value)}.")
