"""How results print: short, rounded, and never with a p-value of zero."""

import sys
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

SMALLEST_PVALUE = 1e-300


class TinyPValue(float):
    """A p-value too small for a float. It prints as a bound in any format."""

    def __repr__(self) -> str:
        return f"< {SMALLEST_PVALUE:g}"

    def __format__(self, spec: str) -> str:
        return repr(self)


def as_pvalue(pvalue: Any) -> Any:
    """Tail areas, with the smallest float in place of any that underflowed to 0."""
    floored = np.maximum(pvalue, sys.float_info.min)
    if floored.ndim:
        return floored
    return TinyPValue(floored) if floored < SMALLEST_PVALUE else float(floored)


def format_number(value: Any) -> str:
    """Five significant digits, or all the digits before the point up to nine."""
    if np.ndim(value):
        return f"[{np.size(value)} values]"
    if value == sys.float_info.min:  # a p-value, wherever the user has moved it
        return repr(TinyPValue(value))
    return f"{value:.0f}" if 1e5 <= abs(value) + 0.5 < 1e9 else f"{value:.5g}"


def format_pvalue(pvalue: Any) -> str:
    """Three digits. A user may have put anything in a column of p-values."""
    if not isinstance(pvalue, float | np.ndarray):
        return str(pvalue)
    if np.ndim(pvalue) or not 0 < pvalue <= 1:
        return format_number(pvalue)
    return f"{as_pvalue(pvalue):.3g}"


def pvalue_clause(pvalue: Any) -> str:
    text = format_pvalue(pvalue)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def as_labels(*names: str) -> pd.Index:
    """An index of these names. Making one afresh takes as long as a small fit."""
    return _index(names).view()


@lru_cache(maxsize=64)
def _index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


class Table(pd.DataFrame):
    """A DataFrame that prints rounded. The numbers in it keep every digit."""

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __repr__(self) -> str:
        return str(self._shown().to_string(**self._format()))

    def _repr_html_(self) -> str:
        # These classes stop MathJax from reading a user's $ as mathematics.
        classes = ["tex2jax_ignore", "mathjax_ignore"]
        return str(self._shown().to_html(border=0, classes=classes, **self._format()))

    def _shown(self) -> pd.DataFrame:
        """The table without any column of notes that is empty."""
        keep = [k != "note" or c.fillna("").ne("").any() for k, c in self.items()]
        return self.loc[:, keep]

    def _format(self) -> dict[str, Any]:
        too_long = len(self) > (pd.get_option("display.max_rows") or len(self))
        return {
            "float_format": format_number,
            "formatters": {"pvalue": format_pvalue},
            "max_rows": 10 if too_long else None,
            "show_dimensions": "truncate",
        }
