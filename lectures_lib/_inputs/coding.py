"""Code the values of a formula's factors as the columns of a design matrix."""

from collections.abc import Callable
from functools import cache, reduce
from itertools import accumulate, pairwise, product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import Contrasts, CustomContrasts
from pandas.api.types import infer_dtype

from .._arrays import Floats
from . import checks
from .columns import as_numbers, kind_of, refuse_dates
from .transforms import C

ABSENT, REDUCED, FULL = range(3)  # how a factor enters a block of columns


class Coded(NamedTuple):
    """A factor's columns by name, made on demand so that their number comes first."""

    width: int
    spans_intercept: bool  # then it can be reduced by one column
    columns: Callable[[bool], dict[str, Any]]  # given whether to reduce them


def code(label: str, value: Any, spans: bool, index: pd.Index, memory: Any) -> Coded:
    """Numbers as they are; labels and conditions by the levels in `memory`."""
    name, declared = f"The term {label!r}", isinstance(value, C)
    if isinstance(value, dict):
        parts = [
            (f"{label}[{key}]", as_numbers(as_column(label, part, index), name))
            for key, part in value.items()
        ]
        return Coded(len(parts), spans, lambda reduced: dict(parts[reduced:]))
    value, contrasts, levels = value if declared else C(value)
    column = as_column(label, value, index)
    if not declared and kind_of(column) == "number":
        return Coded(1, False, lambda _: {label: as_numbers(column, name)})
    if not declared:
        refuse_dates(column, name)
    codes, found = column.factorize()
    checks.require_present(codes < 0, name, index)
    checks.require_size(len(index), len(found), f"The factor {label}")
    if levels is None and infer_dtype(found) == "boolean":
        levels = [False, True]
    elif levels is None:
        levels = pd.Categorical(found).remove_unused_categories().categories
    levels = memory.setdefault("levels", pd.Index(levels).tolist())
    place = {level: j for j, level in enumerate(levels)}
    if unseen := [level for level in found if level not in place]:
        raise ValueError(
            f"The factor {label} has a level that the fit has not seen: "
            f"{checks.show_some(unseen)}. It has no coefficient; the levels are "
            f"{checks.show_some(levels)}."
        )
    codes = np.array([place[level] for level in found], np.int32)[codes]
    checks.require_distinct([f"{label}[{level}]" for level in levels])

    @cache
    def columns(reduced: bool) -> dict[str, Any]:
        if reduced and contrasts is not None:
            return _contrasts(label, contrasts, levels, codes)
        mark, kept = "T." * reduced, range(reduced, len(levels))
        return {f"{label}[{mark}{levels[j]}]": codes == j for j in kept}

    return Coded(len(levels), True, columns)


def as_column(label: str, value: Any, index: pd.Index) -> pd.Series:
    if np.shape(value) != index.shape:
        raise ValueError(
            f"The term {label} must have a value for each row, but its shape is "
            f"{np.shape(value)} for {len(index)} rows. Compute it from the data alone."
        )
    checks.require_same_index(checks.index_of(value), index, f"{label} and the data")
    values = value.array if isinstance(value, pd.Series) else value
    return pd.Series(values, index, name=label, copy=False)


def _contrasts(label: str, how: Any, levels: Any, codes: Any) -> dict[str, Any]:
    try:
        how = how() if isinstance(how, type) else how
        how = how if isinstance(how, Contrasts) else CustomContrasts(how)
        matrix = how.get_coding_matrix(levels).astype(float)
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(
            f"The contrasts in {label} do not suit its levels. Write C(g, Sum), "
            "C(g, Treatment('a')) or C(g, levels=[...])."
        ) from error
    name = how.get_factor_format(levels).format
    return {name(name=label, field=j): matrix[j].to_numpy()[codes] for j in matrix}


@np.errstate(all="ignore")  # require_finite reports an overflow
def build(
    terms: list[tuple[str, ...]], coded: dict[str, Coded], index: pd.Index
) -> tuple[Floats, list[str], list[range]]:
    """The matrix, its columns' names, and each term's columns. () is the intercept."""
    spanned: set[frozenset[str]] = set()
    blocks, widths = [], []
    for term in terms:
        whole = prod(max(coded[f].width, 2 * coded[f].spans_intercept) for f in term)
        checks.require_size(len(index), whole, f"The term {':'.join(term)}")
        blocks += (new := _new_blocks(term, coded, spanned))
        widths.append(sum(prod(c.width - cut for c, cut in block) for block in new))
    widest = ":".join(terms[np.argmax(widths)] if terms else ())
    checks.require_size(len(index), sum(widths), f"With others, {widest}")

    X, names = np.empty((len(index), sum(widths)), order="F"), list[str]()
    for block in blocks:  # its first factor runs fastest
        for chosen in product(*(f.columns(cut).items() for f, cut in reversed(block))):
            labels, vectors = zip(*chosen or [(checks.INTERCEPT, 1)], strict=True)
            X[:, len(names)] = reduce(np.multiply, vectors)
            names.append(":".join(reversed(labels)))
    checks.require_distinct(names)
    checks.require_finite(X, names, index)
    return X, names, [range(*ends) for ends in pairwise([0, *accumulate(widths)])]


def _new_blocks(
    term: tuple[str, ...], coded: dict[str, Coded], spanned: set[frozenset[str]]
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
