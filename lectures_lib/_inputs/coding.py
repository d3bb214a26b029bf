"""Code the values of a formula's factors as the columns of a design matrix."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._arrays import Floats
from . import checks
from .columns import Labels, as_labels, as_numbers, kind_of, refuse_dates
from .factors import Factor, spell
from .transforms import C, split

ABSENT, REDUCED, FULL = range(3)  # how a factor enters a block of columns


class Coded(NamedTuple):
    """A factor's columns by name, made on demand so that their number comes first."""

    width: int
    spans_intercept: bool  # then it can be reduced by one column
    columns: Callable[[bool], dict[str, Any]]  # given whether to reduce them


def code(label: str, value: Any, index: pd.Index, memory: dict[Any, Any]) -> Coded:
    """Numbers as they are; labels and conditions by the levels in `memory`."""
    value, spans_intercept = split(value)
    name, declared = f"The term {label!r}", isinstance(value, C)
    how = value if declared else C(value)
    value = how.data
    if isinstance(value, dict):
        parts = [
            (f"{label}[{key}]", as_numbers(as_column(label, part, index), name))
            for key, part in value.items()
        ]
        return Coded(len(parts), spans_intercept, lambda reduced: dict(parts[reduced:]))
    if not isinstance(value, Labels):
        column = as_column(label, value, index)
        if not declared and kind_of(column) == "number":
            return Coded(1, False, lambda _: {label: as_numbers(column, name)})
        value = as_labels(column, name)
    if not declared:
        refuse_dates(value.levels, name)
    return _code_levels(label, value, how, memory)


def as_column(label: str, value: Any, index: pd.Index) -> pd.Series:
    if np.shape(value) != index.shape:
        raise ValueError(
            f"The term {label} must have a value for each row, but its shape is "
            f"{np.shape(value)} for {len(index)} rows. Compute it from the data alone."
        )
    checks.require_same_index(checks.index_of(value), index, f"{label} and the data")
    values = value.array if isinstance(value, pd.Series) else value
    return pd.Series(values, index, name=label, copy=False)


def _code_levels(label: str, labels: Labels, how: C, memory: dict[Any, Any]) -> Coded:
    checks.require_size(len(labels.codes), len(labels.levels), f"The factor {label}")
    if "levels" not in memory:
        if how.levels is not None:
            memory["levels"] = pd.Index(how.levels)
        elif labels.levels.inferred_type == "boolean":
            memory["levels"] = pd.Index([False, True])
        else:
            in_order = pd.Categorical(labels.levels).remove_unused_categories()
            memory["levels"] = in_order.categories
    levels = memory["levels"].tolist()
    place = {level: j for j, level in enumerate(levels)}
    if unseen := [level for level in labels.levels if level not in place]:
        raise ValueError(
            f"The factor {label} has a level that the fit has not seen: "
            f"{checks.show_some(unseen)}. It has no coefficient; the levels are "
            f"{checks.show_some(levels)}."
        )
    codes = np.array([place[level] for level in labels.levels], np.int32)[labels.codes]
    checks.require_distinct([f"{label}[{level}]" for level in levels])

    @cache
    def columns(reduced: bool) -> dict[str, Any]:
        if not reduced or how.contrasts is None:
            mark, kept = "T." * reduced, range(reduced, len(levels))
            return {f"{label}[{mark}{levels[j]}]": codes == j for j in kept}
        return {name: code[codes] for name, code in how.coding(label, levels).items()}

    return Coded(len(levels), True, columns)


@np.errstate(all="ignore")  # require_finite reports an overflow
def build(
    terms: list[tuple[Factor, ...]], coded: dict[Factor, Coded], index: pd.Index
) -> tuple[Floats, list[str], list[list[int]]]:
    """The matrix, its columns' names, and each term's columns. () is the intercept."""
    spanned: set[frozenset[Factor]] = set()
    plan, widths = [], []
    for term in terms:
        whole = prod(max(coded[f].width, 2 * coded[f].spans_intercept) for f in term)
        checks.require_size(len(index), whole, f"The term {spell(term)}")
        blocks = _new_blocks(term, coded, spanned)
        plan.append(blocks)
        widths.append(sum(prod(c.width - cut for c, cut in block) for block in blocks))
    if terms:
        widest = terms[widths.index(max(widths))]
        checks.require_size(len(index), sum(widths), f"With others, {spell(widest)}")

    names: list[str] = []
    spans, columns = [], []
    for blocks in plan:
        made = [column for block in blocks for column in _products(block)]
        spans.append(list(range(len(names), len(names) + len(made))))
        names += [name for name, _ in made]
        columns += [parts for _, parts in made]
    X = np.empty((len(index), len(names)), order="F")
    for column, parts in zip(X.T, columns, strict=True):
        column[:] = parts[0] if parts else 1
        for part in parts[1:]:
            column *= part
    checks.require_distinct(names)
    checks.require_finite(X, names, index)
    return X, names, spans


def _new_blocks(
    term: tuple[Factor, ...],
    coded: dict[Factor, Coded],
    spanned: set[frozenset[Factor]],
) -> list[list[tuple[Coded, bool]]]:
    """The blocks of columns that a term adds to those `spanned` before it.

    A factor spans a constant and its reduced columns, so a term spans a block for each
    subset of its factors. Two new blocks that differ by one factor merge, with it full.
    """
    factors = [coded[factor] for factor in term]
    choices = [(REDUCED, ABSENT) if f.spans_intercept else (FULL,) for f in factors]
    blocks = {}
    for ways in product(*choices):
        subset = frozenset(f for f, way in zip(term, ways, strict=True) if way)
        if subset not in spanned:
            spanned.add(subset)
            blocks[ways] = len(subset)
    for j in reversed(range(len(term))):
        for ways in [ways for ways in blocks if ways[j] == REDUCED]:
            if blocks.pop((*ways[:j], ABSENT, *ways[j + 1 :]), None) is not None:
                blocks[*ways[:j], FULL, *ways[j + 1 :]] = blocks.pop(ways)
    return [
        [(f, way == REDUCED) for f, way in zip(factors, ways, strict=True) if way]
        for ways in sorted(blocks, key=blocks.__getitem__)
    ]


def _products(block: list[tuple[Coded, bool]]) -> Iterator[tuple[str, list[Any]]]:
    """Each column's name and the vectors to multiply. The first factor runs fastest."""
    for chosen in product(*(f.columns(cut).items() for f, cut in reversed(block))):
        name = ":".join(name for name, _ in reversed(chosen))
        yield name if block else checks.INTERCEPT, [vector for _, vector in chosen]
