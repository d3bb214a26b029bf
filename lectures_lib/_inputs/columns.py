"""Read a user's table, and each column of it as numbers, conditions or labels."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from .._arrays import ROUNDING, Floats
from . import checks
from .guesses import refuse_numbers_as_text

NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


def as_table(data: Any, wanted: list[str] | None = None) -> pd.DataFrame:
    """A table with text for headings. A Series is a row or column of those `wanted`."""
    if isinstance(data, pd.Series) and wanted is not None:
        data = _row_or_column(data, wanted)
    elif isinstance(data, Mapping):
        labelled = [name for name in data if isinstance(data[name], pd.Series)]
        for name in labelled[1:]:
            pair = f"Columns {labelled[0]!r} and {name!r}"
            checks.require_same_rows(data[labelled[0]], data[name], pair)
        single_row = data and all(np.ndim(column) == 0 for column in data.values())
        data = pd.DataFrame(dict(data), index=[0] if single_row else None)
    elif not isinstance(data, pd.DataFrame):
        raise ValueError(
            "A formula takes its data as a DataFrame or a dict of columns, not as a "
            f"{type(data).__name__}."
        )
    checks.require_rows(len(data))
    if data.columns.inferred_type != "string":
        data = data.set_axis([str(name) for name in data.columns], axis=1)
    return data  # type: ignore[no-any-return]


def _row_or_column(series: pd.Series, wanted: list[str]) -> pd.DataFrame:
    headed = series.index.inferred_type == "string"
    if wanted != [str(series.name)] and (headed or len(wanted) > 1):
        if not wanted or any(str(label) in wanted for label in series.index):
            return series.astype(object).to_frame().T.infer_objects()
    elif series.name is None and wanted:
        return series.to_frame(wanted[0])
    return series.to_frame()


def column_of(data: pd.DataFrame, name: str) -> pd.Series:
    if name not in data.columns:
        message = checks.unknown("column", name, data.columns)
        if name in re.split("[,\r\n]", data.head(10).to_csv(header=False)):
            message += " If a title stands above the header, give read_csv skiprows=."
        elif data.shape[1] == 1 and set(data.columns[0]) & set(";,\t| "):
            message += " The file was read as one column: give read_csv its sep=."
        elif any(name in h and not h.isidentifier() for h in data.columns):
            message += " In a formula, a name with spaces or signs goes in backticks."
        raise ValueError(message)
    if not data.columns.is_unique:
        checks.require_distinct([label for label in data.columns if label == name])
    return data[name]


def kind_of(column: pd.Series) -> str:
    """One of "number", "condition" and "labels", by the values held."""
    found = infer_dtype(column, skipna=True) if column.dtype == object else ""
    if column.dtype.kind == "b" or found == "boolean":
        return "condition"
    return "number" if column.dtype.kind in "iuf" or found in NUMBER_TYPES else "labels"


def read_column(column: pd.Series, kind: str) -> pd.Series:
    """A complete column of this kind, as floats, Booleans or labels."""
    name = f"Column {checks.show(column.name)}"
    if kind == "labels":
        checks.require_present(column.isna(), name, column.index)
        return column
    numbers = as_numbers(column, name)
    checks.require_finite(numbers[:, None], name, column.index)
    if kind == "number":
        return column if column.dtype == np.float64 else column.astype(np.float64)
    if not ((numbers == 0) | (numbers == 1)).all():
        raise ValueError(f"{name} must hold True or False, as it did in the fit.")
    return column.astype(bool)


def as_numbers(column: pd.Series, name: str) -> Floats:
    """The column as float64, with NaN where a value is missing."""
    if column.dtype == np.float64:
        return column.to_numpy()
    if kind_of(column) != "labels":
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    refuse_dates(column, name)
    if column.dtype != "category":
        refuse_numbers_as_text(column, column.dropna().unique(), name)
    raise ValueError(
        f"{name} must be numeric, but it holds labels such as "
        f"{checks.show(column.iloc[0])}. A factor belongs on the right of a formula, "
        'as in ols("y ~ group", data).'
    )


def refuse_dates(values: Any, name: str) -> None:
    """Dates and complex numbers are neither real numbers nor labels."""
    found = infer_dtype(values)
    if found == "complex":
        raise ValueError(f"{name} holds complex numbers; it must be real.")
    if found.startswith(("date", "time", "period")):
        raise ValueError(
            f"{name} holds dates or times, which have no unit. Convert them to days, "
            "as in I((t - pd.Timestamp('2020-01-01')).dt.total_seconds() / 86400), or "
            "write C(t) for a factor."
        )


def rounding_of(values: Any) -> float:
    """The relative rounding error of these values: float32 carries far more."""
    dtype = getattr(values.dtype, "numpy_dtype", values.dtype)
    if dtype.kind != "f" or getattr(dtype, "itemsize", 8) >= 8:
        return ROUNDING
    epsilon = float(np.finfo(dtype).eps)
    for some in (values[:100], values):  # the first few usually settle it
        if not ((some == np.round(some)) & (abs(some) <= 2 / epsilon)).all():
            return epsilon
    return ROUNDING  # small whole numbers are stored exactly
