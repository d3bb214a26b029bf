"""A checked design matrix and response, and how to make them from arrays."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from .._arrays import ROUNDING, Floats, Problem
from .._numerics.blocks import each_block
from . import checks
from .checks import INTERCEPT
from .columns import as_numbers, as_table, column_of, rounding_of
from .guesses import refuse_total_row

LIBRARY = f"{Path(__file__).parents[1]}{os.sep}"


@dataclass
class Design(Problem):
    """All that a fit needs: its own copies of the data, and their labels."""

    vector_response: bool  # whether y came as a vector, so that results are scalars
    names: list[str]
    index: pd.Index | None
    label: str
    encode: Callable[[Any], Floats]  # new data -> rows of X
    terms: dict[tuple[str, ...], range]  # a formula's factors -> their columns of X


class Numbers(NamedTuple):
    """Numeric input as a matrix. It may share memory with the caller's."""

    matrix: Floats
    names: list[str] | None
    rounding: list[float]  # of each column, or none if all have float64's
    was_vector: bool


def read_numbers(values: Any, name: str) -> Numbers:
    """Read a list, an array, a Series or a DataFrame of numbers."""
    if isinstance(values, pd.Series):
        names = None if values.name is None else [str(values.name)]
        column = as_numbers(values, f"Column {names[0]!r}" if names else name)
        return Numbers(column[:, None], names, [rounding_of(values)], True)
    if isinstance(values, pd.DataFrame):
        matrix, rounding = np.empty(values.shape, order="F"), []
        for j, (label, series) in enumerate(values.items()):
            matrix[:, j] = as_numbers(series, f"Column {checks.show(label)}")
            rounding.append(rounding_of(series))
        return Numbers(matrix, [str(label) for label in values], rounding, False)

    if type(values) is not np.ndarray and np.ma.isMaskedArray(values):
        values = np.where(np.ma.getmaskarray(values), np.nan, values)
    array = np.asarray(values)
    if array.ndim not in (1, 2):
        found = f"shape {array.shape}" if array.ndim else f"a {type(values).__name__}"
        raise ValueError(f"{name} must be a vector or a matrix, not {found}.")
    table = array[:, None] if array.ndim == 1 else array
    if array.dtype == np.float64 or array.dtype.kind in "biu":
        rounding = []
    elif array.dtype.kind == "f":
        rounding = [rounding_of(column) for column in table.T]
    else:
        frame = pd.DataFrame(table, columns=_default_names(name, table.shape[1]))
        table, _, rounding, _ = read_numbers(frame, name)
    return Numbers(table, None, rounding, array.ndim == 1)


def read_response(y: Any) -> Numbers:
    """A checked copy of the response, with a column for each response."""
    response = read_numbers(y, "y")
    Y = response.matrix.astype(np.float64)
    checks.require_rows(len(Y))
    if Y.shape[1] == 0:
        raise ValueError(f"y has no columns: its shape is {Y.shape}.")
    checks.require_finite(Y, response.names or "y", checks.index_of(y))
    return response._replace(matrix=Y)


def from_arrays(X: Any, y: Any, intercept: bool | Literal["always"]) -> Design:
    """The design of y on X. A true `intercept` is added unless X has its own."""
    given, response = read_numbers(X, "X"), read_response(y)
    index = checks.shared_index(X, y)
    given_names = given.names or _default_names("X", given.matrix.shape[1])
    constant = None if intercept == "always" else constant_column(given.matrix)
    add = bool(intercept) and constant is None

    names = [INTERCEPT] * add + given_names
    checks.require_distinct(names)
    matrix = _checked_copy(given.matrix, names, index)
    refuse_total_row(response.matrix[:, 0], matrix.T[add:], index)
    by_name = given.names is not None
    if by_name and not given.was_vector:
        for name in set(given_names).intersection(response.names or ()):
            if np.array_equal(matrix[:, names.index(name)], response.matrix[:, 0]):
                raise checks.response_as_predictor([name])
    usual = len(names) - len(given.rounding)
    return Design(
        X=matrix,
        Y=response.matrix,
        vector_response=response.was_vector,
        names=names,
        index=index,
        constant=0 if add else constant,
        rounding=np.array([ROUNDING] * usual + given.rounding),
        y_rounding=max(response.rounding, default=ROUNDING),
        label="y ~ " + (" + ".join(given_names) or ("1" if add else "0")),
        encode=partial(_new_rows, given_names, by_name, add),
        terms={},
    )


def from_formula(text: str, data: Any) -> Design:
    """The design for a formula, in the scope of whoever called the library."""
    from .formula import formula_design  # formulaic is slow to import

    caller: Any = sys._getframe()
    while caller.f_code.co_filename.startswith(LIBRARY):
        caller = caller.f_back
    return formula_design(text, data, caller)


def constant_column(X: Floats) -> int | None:
    """The position of the first column that is constant and not zero."""
    for j in (X[0] == X[-1]).nonzero()[0].tolist():
        column, first = X[:, j], X[0, j]
        if first and (column[:100] == first).all() and (column == first).all():
            return int(j)
    return None


@lru_cache(maxsize=64)
def _default_names(name: str, count: int) -> list[str]:
    return [f"{name.lower()}{j + 1}" for j in range(count)]


def _checked_copy(X: Floats, names: list[str], index: pd.Index | None) -> Floats:
    """A finite copy of X, after a column of ones if there is a name to spare."""
    matrix = np.empty_like(X, dtype=np.float64, shape=(len(X), len(names)))
    ones = len(names) - X.shape[1]

    def fill(rows: slice) -> None:
        matrix[rows, :ones], matrix[rows, ones:] = 1, X[rows]
        checks.require_finite(matrix[rows], names, index, rows.start)

    list(each_block(fill, *matrix.shape))
    return matrix


def _new_rows(names: list[str], by_name: bool, add: bool, new: Any) -> Floats:
    if by_name and isinstance(new, pd.Series | pd.DataFrame | Mapping):
        new = as_table(new, names)
        for name in names:
            column_of(new, name)  # refuses one that is absent or repeated
        new = new[names]
    given = read_numbers(new, "X")
    rows = given.matrix.T if given.was_vector and len(names) > 1 else given.matrix
    if rows.shape[1] != len(names):
        raise ValueError(
            f"The fit has {len(names)} columns ({checks.show_some(names)}), but the "
            f"new data have shape {np.shape(new)}."
        )
    return _checked_copy(rows, [INTERCEPT] * add + names, checks.index_of(new))
