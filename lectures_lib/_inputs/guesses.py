"""Signs that a file was misread, where a fit would be wrong without any error.

Each guess needs firm evidence, or else asks, with the way through first.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import Floats
from .checks import MOST_COLUMNS, row_name, show

FEWEST_TOTALLED = 7  # fewer numbers may add up to the last one by chance
FIRM = 1e-4  # the chance of a coincidence, below which a sum is a total
MANY_LEVELS = 12

DIGITS = r"\d[\d\s.,'’]*([eE][-+]?\d+)?"
NUMBER = re.compile(rf"[^\w<>≤≥]*{DIGITS}[^\w+]*")  # -1,5  $1 200  12%
QUANTITY = re.compile(  # 12 kg  EUR 12  R$ 12  <0.5  2024-01-31  12:30  3 Jan 2024
    rf"([A-Z]{{3}} |\w{{1,2}}[$€£¥]|kr|Rs)?\W*{DIGITS}(\D*|\D*m[23])"
    r"|\d+([-/.]\d+[-/.]|:)\d.*|(\d+\W[^\W\d]{3,}|[^\W\d]{3,}\W+\d+),?\W\d{2,4}"
)
MISSING_MARK = re.compile(r"[\s?.*_–—-]*|#.*[!?]|#?n[/.]?a\.?|nan|null|missing")
DECLARE = "say so with C(...) or a categorical dtype"

_whole: ContextVar[Any] = ContextVar("whole")  # the table that is being cross-validated


@contextmanager
def judged_whole(X: Any, y: Any) -> Iterator[None]:
    """Within this block, a fit to some of the rows of X is judged by all of them."""
    response = np.asarray(y, dtype=np.float64).reshape(len(y), -1)[:, 0]
    table = pd.DataFrame(X if np.ndim(X) <= 2 else None, copy=False)
    numeric = (c.to_numpy(float) for _, c in table.items() if c.dtype.kind in "iuf")
    others = (column for column in numeric if not np.array_equal(column, response))
    refuse_total_row(response, others, table.index if len(table) else None)
    token = _whole.set(table)
    try:
        yield
    finally:
        _whole.reset(token)


def refuse_slid_columns(data: pd.DataFrame) -> None:
    """Refuse what read_csv makes of rows that end in a spare separator.

    It takes the first column for an unnamed index, gives every other column the name
    of its left-hand neighbour, and leaves the last one empty.
    """
    if _may_have_slid(data) and _may_have_slid(_whole.get(data)):
        raise ValueError(
            f"The last column, {show(data.columns[-1])}, is empty and the index is not "
            "the row numbers. If the columns are right, pass data.reset_index(). If "
            "they have slid one place to the left, because the file's rows end in a "
            "separator, read it with index_col=False."
        )


def _may_have_slid(data: pd.DataFrame) -> bool:
    index, names = data.index, data.columns
    if index.names != [None] or len(names) < 2 or "Unnamed: " in str(names[-1]):
        return False
    if pd.notna(data.iat[0, -1]) or data.iloc[:, -1].notna().any():
        return False
    counts_rows = index.dtype.kind == "i" and index.min() == 0 and index.is_unique
    return not (counts_rows and index.max() < 1.5 * len(index))


def refuse_saved_row_numbers(used: Iterable[str], formula: str) -> None:
    for name in used:
        if name.startswith("Unnamed: ") and name not in formula:
            raise ValueError(
                f"The . in {formula!r} takes in the column {name!r}, which is probably "
                f"a saved row number. Write . - `{name}`, or read with index_col=0."
            )


def refuse_total_row(
    y: Floats, others: Iterable[Floats], index: pd.Index | None
) -> None:
    """Refuse a spreadsheet's last row of totals: it sums y, and a predictor too."""
    chance = _chance_of_sum(y)
    if chance < 1 and _whole.get(None) is None:
        best = min(map(_chance_of_sum, others), default=None)
        if best != 1 and chance * (1 if best is None else best) < FIRM:
            raise ValueError(
                f"The last row, {row_name(index, len(y) - 1)}, is the sum of the rows "
                "above it. If it is a real observation, move it, as data[::-1] does. "
                "If it is a row of totals, read the file with skipfooter=1."
            )


def _chance_of_sum(column: Floats) -> float:
    """Roughly how often real data end this near their own sum; 1 if they do not."""
    last, above = float(column[-1]), column[:-1]
    gap = abs(float(np.add.reduce(above)) - last)
    if not gap < 0.05 * abs(last) or np.count_nonzero(above) < FEWEST_TOTALLED:
        return 1
    if gap <= 1e-9 * abs(last) and (above * last >= 0).all():
        return 0
    unit = max(_unit(above), min(_unit(column[-1:]), 1) / len(above) ** 0.5)
    if gap > unit * len(above) ** 0.5:  # more than rounding explains
        return 1
    size = float(np.sqrt(np.mean(above**2)))
    # A window around the sum, times the density there of a heavy-tailed law.
    return min((2 * gap + unit) / size / (1 + abs(last) / size) ** 3, 0.5)


def _unit(values: Floats) -> float:
    """The power of ten to which values were rounded, to about six digits."""
    unit = 10.0 ** np.floor(np.log10(np.abs(values).max()))
    while not np.allclose(values / unit, np.round(values / unit), 1e-6, 1e-6):
        unit /= 10
    return float(unit)


def question_labels(column: pd.Series, name: str) -> None:
    """Text that nobody declared to be a factor must look like one."""
    whole = _whole.get({}).get(column.name)
    if whole is not None and {*column.unique()} <= {*whole.unique()}:
        column = whole
    levels = pd.Index(column.unique()).dropna()
    if levels.inferred_type.startswith(("string", "mixed")):
        refuse_numbers_as_text(column, levels, name)
        refuse_untidy_levels(column, levels, name)


def refuse_numbers_as_text(column: pd.Series, levels: Any, name: str) -> None:
    texts = [str(level).strip() for level in levels[:MOST_COLUMNS]]

    def mostly(test: Callable[[str], object]) -> bool:
        return 2 * sum(map(bool, map(test, texts))) >= len(texts)

    many = len(levels) > MANY_LEVELS
    distinct = len(levels) >= 0.75 * len(column)
    if not (
        mostly(NUMBER.fullmatch)
        or ((many or len(levels) == len(column)) and mostly(QUANTITY.fullmatch))
        or (distinct and len(levels) > 4 and mostly(re.compile(r"\d").search))
    ):
        return
    unreadable = pd.to_numeric(column, errors="coerce").isna() & column.notna()
    wordy = unreadable & ~column.astype(str).str.fullmatch(NUMBER)  # "?" before "1,5"
    first = (wordy if wordy.any() else unreadable).to_numpy().argmax()
    found = f"{row_name(column.index, first)} holds {show(column.iloc[first])}"
    mend = "again with read_csv's na_values=, decimal= or thousands=, or convert with"
    if many or distinct:
        raise ValueError(
            f"{name} looks like numbers read as text: {found}. Read the file {mend} "
            f"pd.to_numeric. If a factor is meant, {DECLARE}."
        )
    raise ValueError(
        f"{name} may be a factor, or numbers read as text: {found}. If it is a factor, "
        f"{DECLARE}. If not, read the file {mend} pd.to_numeric."
    )


def refuse_untidy_levels(
    column: pd.Series, levels: Any, name: str, declare: str = DECLARE
) -> None:
    """Question a mark for a missing value, and a label that is typed in two ways."""
    spellings: dict[str, object] = {}
    texts = [str(level) for level in levels[:MOST_COLUMNS]]
    signs = "+" in texts or not re.search(r"\w", "".join(texts))  # +, - or *, **
    for level, text in zip(levels, texts, strict=False):
        tidy = "".join(unicodedata.normalize("NFKC", text).casefold().split())
        is_sign = signs and re.fullmatch(r"[-*]+", tidy)
        tidy = tidy.removesuffix(".")
        if MISSING_MARK.fullmatch(tidy) and text not in ("Na", "Nan") and not is_sign:
            doubt = "may mark a missing value"
            mend = f"read the file again with na_values=[{show(level)}]"
        elif tidy in spellings:
            doubt = f"may be {show(spellings[tidy])} typed in another way"
            mend = f"use .replace({show(level)}, {show(spellings[tidy])})"
        else:
            spellings[tidy] = level
            continue
        where = row_name(column.index, (column == level).to_numpy().argmax())
        raise ValueError(
            f"{name} holds {show(level)} in {where}, which {doubt}. If it is a level "
            f"of its own, {declare}. If not, {mend}."
        )
