"""Divide rows into folds: at random, by labels, or as (train, test) pairs say."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._arrays import Integers
from . import checks
from .guesses import refuse_untidy_levels

SEQUENCES = (list, tuple)
Seed = int | np.random.Generator | None


class Partition(NamedTuple):
    row_labels: Any  # as `folds` takes it again: the fold of each row, or the pairs
    labels: NDArray[Any]  # the distinct folds, sorted
    rows: list[Integers]  # the positions held out in each of them

    def name(self, fold: int) -> str:
        return f"fold {checks.show(self.labels[fold])}"

    def training(self, fold: int) -> Integers:
        """The positions to fit while this fold is held out."""
        if isinstance(self.row_labels, list):
            return np.asarray(self.row_labels[fold][0])
        return np.delete(np.arange(len(self.row_labels)), self.rows[fold])


def partition(
    n: int, index: pd.Index | None, k: int, rng: Seed, folds: Any, refits: bool = False
) -> Partition:
    """The folds that `folds` gives, or else k random ones as equal as n allows.

    Only a caller that `refits` can train on fewer rows than all that are not held out.
    """
    folds = list(folds) if isinstance(folds, Iterator) else folds
    if folds is None:
        checks.require_whole_number(k, "k", 2, n, "the number of rows")
        labels = np.arange(k)
        in_turn = np.arange(n, dtype=np.int32) % k
        codes = row_labels = _generator(rng).permutation(in_turn)
    elif isinstance(folds, SEQUENCES) and folds and isinstance(folds[0], SEQUENCES):
        return _from_pairs(n, folds, refits)
    else:
        if np.shape(folds) != (n,):
            raise ValueError(
                f"folds must hold one label for each of the {n} rows, or be a list of "
                f"(train, test) pairs, but its shape is {np.shape(folds)}. To give the "
                "number of folds, use k."
            )
        checks.require_same_index(checks.index_of(folds), index, "folds and the data")
        column = pd.Series(folds)
        row_labels = column.to_numpy(copy=True)
        checks.require_present(pd.isna(row_labels), "folds", index)
        codes, labels = pd.factorize(row_labels, sort=True)
        if labels.dtype == object and column.dtype != "category":
            column.index = column.index if index is None else index
            refuse_untidy_levels(column, labels, "folds", "pass pd.Categorical(folds)")
        if len(labels) < 2:
            only = checks.show(labels[0])
            raise ValueError(f"folds needs two labels or more, but all are {only}.")
    # Small integers sort in linear time.
    order = codes.astype(np.min_scalar_type(len(labels))).argsort(kind="stable")
    ends = np.bincount(codes).cumsum()
    return Partition(row_labels, labels, np.split(order, ends[:-1]))


def _from_pairs(n: int, folds: Any, refits: bool) -> Partition:
    pairs, tested = [], np.zeros(n, dtype=bool)
    for fold, pair in enumerate(folds):
        if not isinstance(pair, SEQUENCES) or len(pair) != 2:
            raise ValueError(f"Fold {fold} must be a pair, (train, test).")
        train, test = (_positions(rows, n, fold) for rows in pair)
        for row in np.intersect1d(train, test)[:1]:
            raise ValueError(
                f"Fold {fold} trains on row {row} and tests on it too. A test row "
                "must be new to the fit: take it out of the training rows."
            )
        for row in test[tested[test]][:1]:
            raise ValueError(
                f"Fold {fold} tests row {row} again, but Err counts each row once. "
                "For repeated splits, cross-validate once for each repeat."
            )
        tested[test] = True
        pairs.append((train, test))
    whole = tested.all() and all(len(train) + len(test) == n for train, test in pairs)
    if not (whole or refits):
        raise ValueError(
            "This shortcut tests every row, each by a fit to all rows outside its "
            "fold. For other (train, test) pairs, use cross_validate."
        )
    return Partition(pairs, np.arange(len(pairs)), [test for _, test in pairs])


def _positions(given: Any, n: int, fold: int) -> Integers:
    rows = np.array(given)
    whole = rows.ndim == 1 and rows.size > 0 and rows.dtype.kind in "iu"
    if not (whole and 0 <= rows.min() <= rows.max() < n and pd.Index(rows).is_unique):
        raise ValueError(
            f"Each side of fold {fold} must list one or more row positions from 0 to "
            f"{n - 1}, none twice, not [{checks.show_some(rows.ravel())}]. For a mask, "
            "use np.flatnonzero(mask)."
        )
    return rows.astype(np.intp)


def _generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a whole number from 0 up, or a Generator, not {rng!r}."
        ) from None
