"""Faults in the shape of a table that would give a wrong fit without any error."""

from collections.abc import Iterable
from math import isclose

import numpy as np
import pandas as pd

from .._arrays import Floats
from .checks import row_name, show

FEWEST_TOTALLED = 8  # among fewer rows, the last may be the sum of the rest by chance


def refuse_shifted_columns(data: pd.DataFrame) -> None:
    """Refuse what read_csv makes of rows that end in a spare separator.

    It takes the first column for an unnamed index, gives every other column the name
    of its left-hand neighbour, and leaves the last one empty.
    """
    index = data.index
    counts_rows = index.dtype.kind == "i" and index.is_unique and 0 in index
    if counts_rows or index.names != [None] or data.shape[1] < 2:
        return
    if data.iloc[:, -1].isna().all():
        raise ValueError(
            f"The last column, {show(data.columns[-1])}, is empty and the index holds "
            "data, so the columns may have slid one place to the left. If the file's "
            "rows end in a separator, read it with index_col=False. If all is well, "
            "drop the empty column."
        )


def refuse_total_row(
    y: Floats, others: Iterable[Floats], index: pd.Index | None
) -> None:
    """Refuse a spreadsheet's last row of totals: it sums y, and a predictor too."""
    if len(y) >= FEWEST_TOTALLED and _ends_in_total(y):
        totalled = [_ends_in_total(column) for column in others]
        if any(totalled) or not totalled:
            raise ValueError(
                f"The last row, {row_name(index, len(y) - 1)}, is the sum of the rows "
                "above it, like a row of totals. Drop it, with read_csv's skipfooter= "
                "or data[:-1]. If it is a real observation, put it in another place."
            )


def _ends_in_total(column: Floats) -> bool:
    last, above = float(column[-1]), column[:-1]
    if last == 0 or not isclose(above.sum(), last):
        return False
    return int(np.count_nonzero(above)) >= FEWEST_TOTALLED - 1
