"""Read a user's column as numbers or as a factor, and catch what a file mangled."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from .._arrays import ROUNDING, Floats
from .checks import require_present, row_name, show

NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}
NUMBER = re.compile(r"[^\w]*\d[\d\s.,'’]*([eE][-+]?\d+)?[^\w]*")  # -1,5  $1 200  12%
STARTS_AS_NUMBER = re.compile(r"([A-Z]{3} )?\W*\d.*")  # 12 kg  EUR 12  2024-01-31
MANY_LEVELS = 12
MISSING_MARK = re.compile(r"[\s?.*_–—-]*|#.*[!?]|#?n[/.]?a\.?|nan|null|missing")


def holds_numbers(column: pd.Series) -> bool:
    if column.dtype == object:
        return infer_dtype(column, skipna=True) in NUMBER_KINDS | {"empty"}
    return column.dtype.kind in "biuf"


def as_numbers(column: pd.Series, name: str) -> Floats:
    """The column as float64, with NaN where a value is missing."""
    if column.dtype == np.float64:
        return column.to_numpy()
    if holds_numbers(column):
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    _refuse_dates(column, name)
    if column.dtype.kind == "c":
        raise ValueError(f"{name} holds complex numbers; it must be real.")
    if not isinstance(column.dtype, pd.CategoricalDtype):
        _refuse_numbers_as_text(column, column.dropna().unique(), name)
    raise ValueError(
        f"{name} must be numeric, but it holds labels such as {show(column.iloc[0])}. "
        'A factor belongs on the right of a formula, as in ols("y ~ group", data).'
    )


def as_factor(column: pd.Series, name: str, *, declared: bool) -> pd.Series:
    """The column as a categorical with no unused level.

    Text that nobody `declared` to be a factor must also look like one.
    """
    require_present(column, name, column.index)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_unused_categories()
    factor = column.astype("category")
    if not declared:
        _refuse_dates(column, name)
        _refuse_numbers_as_text(column, factor.cat.categories, name)
        advice = " If it is a real level, say so with C(...) or a categorical dtype."
        refuse_untidy_levels(column, factor.cat.categories, name, advice)
    return factor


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


def _tidy(label: object) -> str:
    """A label without its case, spaces, final full stop or choice of Unicode form."""
    text = unicodedata.normalize("NFKC", str(label)).casefold()
    return "".join(text.split()).removesuffix(".")


def _refuse_dates(column: pd.Series, name: str) -> None:
    if infer_dtype(column).startswith(("date", "time", "period")):
        raise ValueError(
            f"{name} holds dates or times, which have no unit. Convert them to "
            "numbers, as in (t - t.min()).dt.total_seconds() / 86400 for days."
        )


def _refuse_numbers_as_text(column: pd.Series, levels: Any, name: str) -> None:
    many = len(levels) > MANY_LEVELS or len(levels) == len(column)
    pattern = STARTS_AS_NUMBER if many else NUMBER
    numeric = sum(bool(pattern.fullmatch(str(level).strip())) for level in levels)
    if 2 * numeric < max(1, len(levels)):
        return
    unreadable = pd.to_numeric(column, errors="coerce").isna() & column.notna()
    wordy = unreadable & ~column.astype(str).str.fullmatch(NUMBER)  # "?" before "1,5"
    first = (wordy if wordy.any() else unreadable).to_numpy().argmax()
    raise ValueError(
        f"{name} looks like numbers read as text: {row_name(column.index, first)} "
        f"holds {show(column.iloc[first])}. Read the file again with read_csv's "
        "na_values=, decimal= or thousands=, or convert with pd.to_numeric. If a "
        "factor is meant, say so with C(...) or a categorical dtype."
    )


def refuse_untidy_levels(
    column: pd.Series, levels: Any, name: str, advice: str = ""
) -> None:
    """Refuse a label that is a mark for missing, or another label typed differently."""
    spellings: dict[str, object] = {}
    for level in levels:
        tidy = _tidy(level)
        if MISSING_MARK.fullmatch(tidy) and not (tidy == "-" and "+" in levels):
            problem = (
                "which looks like a mark for a missing value. Read the file again "
                f"with na_values=[{show(level)}], then use dropna."
            )
        elif column.name and tidy == _tidy(column.name) and len(tidy) > 1:
            problem = "the column's own name, as if the header were repeated. Drop it."
        elif tidy in spellings:
            problem = (
                f"which differs from the level {show(spellings[tidy])} only in the "
                "way it is typed. Tidy the column, as with .str.strip().str.lower()."
            )
        else:
            spellings[tidy] = level
            continue
        where = row_name(column.index, (column == level).to_numpy().argmax())
        raise ValueError(f"{name} holds {show(level)} in {where}, {problem}{advice}")
