"""Divide rows into folds, at random or by the user's labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._arrays import Integers
from . import checks
from .columns import refuse_untidy_levels

Seed = int | np.random.Generator | None


@dataclass(frozen=True)
class Partition:
    row_labels: NDArray[Any]  # the fold of each row
    labels: NDArray[Any]  # the distinct folds, sorted
    rows: list[Integers]  # the positions in each of them

    def name(self, fold: int) -> str:
        return f"fold {checks.show(self.labels[fold])}"


def partition(
    n: int, index: pd.Index | None, k: int, rng: Seed, folds: Any
) -> Partition:
    """The folds that `folds` labels, or else k random ones as equal as n allows."""
    if folds is None:
        checks.require_whole_number(k, "k", 2, n, "the number of rows")
        labels = np.arange(k)
        in_turn = np.arange(n, dtype=np.int32) % k
        codes = row_labels = _generator(rng).permutation(in_turn)
    else:
        if np.shape(folds) != (n,):
            raise ValueError(
                f"folds must hold one label for each of the {n} rows, but its shape is "
                f"{np.shape(folds)}. To give the number of folds, use k."
            )
        checks.require_same_index(checks.index_of(folds), index, "folds and the data")
        row_labels = pd.Series(folds).to_numpy(copy=True)
        checks.require_present(row_labels, "folds", index)
        codes, labels = pd.factorize(row_labels, sort=True)
        if labels.dtype == object:
            refuse_untidy_levels(pd.Series(row_labels, index), labels, "folds")
        if len(labels) < 2:
            only = checks.show(labels[0])
            raise ValueError(f"folds needs two labels or more, but all are {only}.")
    # Small integers sort in linear time.
    order = codes.astype(np.min_scalar_type(len(labels))).argsort(kind="stable")
    return Partition(
        row_labels, labels, np.split(order, np.bincount(codes).cumsum()[:-1])
    )


def _generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a whole number from 0 up, or a Generator, not {rng!r}."
        ) from None
