"""Fit every subset of a design's terms, sharing the work between subsets.

Adding a column to a model is one projection: scale what is left of the column to a
unit vector q, take q out of y and of the later columns, and add q² to the leverages.
Each term thus doubles a batch of models, into those without it and those with it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._arrays import Floats, Integers
from .._inputs.design import Design
from .projection import column_squares, rounding_noise, typical_row

BATCH_FLOATS = 2**16  # larger batches are split, so that they stay in the cache


class Models(NamedTuple):
    """A batch of models, with what each leaves of the undecided columns and of y.

    A vector's entries are the n fitted rows, then any held-out row, then the rounding
    noise that each column has passed into it. Only the first n count as its length.
    """

    subset: Integers  # bit t is set if term t is in the model
    rank: Integers
    leverage: Floats  # (models, n)
    vectors: Floats  # (models, undecided columns and y, entries)

    def take(self, which: slice | Integers) -> "Models":
        return Models(*(values[which] for values in self))  # type: ignore[arg-type]


class Scores(NamedTuple):
    subset: Integers
    rank: Integers
    rss: Floats
    leverage: Floats  # (models, n)
    residuals: Floats  # (models, n), then the residual of any held-out row


def sweep(design: Design, held_out: int | None = None) -> Iterator[Scores]:
    """Batches that cover every subset in which each interaction has its parts."""
    data = np.column_stack([design.X, design.Y])
    fitted = data if held_out is None else np.delete(data, held_out, axis=0)
    n, rows = len(fitted), len(data)
    shift = typical_row(fitted)
    shift[0] = 0
    rounding = np.append(design.rounding, design.y_rounding)
    noise = rounding_noise(np.sqrt(column_squares(fitted - shift)), shift, n, rounding)
    ordered = fitted if held_out is None else np.vstack([fitted, data[held_out]])
    vectors = np.hstack([(ordered - shift).T, np.diag(noise)])
    needs = [
        sum(
            1 << t for t, part in enumerate(design.terms) if part.factors < term.factors
        )
        for term in design.terms
    ]

    def squared_length(vectors: Floats) -> Floats:
        """Zero for a vector that is all rounding noise, by the rule of `project`."""
        squares = column_squares(vectors[:, :n].T)
        return np.where(
            squares > np.abs(vectors[:, rows:]).sum(axis=1) ** 2, squares, 0
        )

    def add_column(models: Models) -> Models:
        column, later = models.vectors[:, 0], models.vectors[:, 1:]
        squares = squared_length(column)
        is_new = (squares > 0) & (models.rank < n)
        q = column / np.sqrt(np.where(is_new, squares, np.inf))[:, None]
        along = np.einsum("mvi,mi->mv", later[:, :, :n], q[:, :n])
        left = later - along[:, :, None] * q[:, None]
        leverage = models.leverage + q[:, :n] ** 2
        return Models(models.subset, models.rank + is_new, leverage, left)

    def decide(models: Models, t: int) -> Iterator[Scores]:
        if t == len(design.terms):
            y = models.vectors[:, 0]
            rss = squared_length(y) * (models.rank < n)
            yield Scores(models.subset, models.rank, rss, models.leverage, y[:, :rows])
            return
        width = len(design.terms[t].columns)
        without = models._replace(vectors=models.vectors[:, width:])
        allowed = (models.subset & needs[t] == needs[t]).nonzero()[0]
        added = models.take(allowed) if needs[t] else models
        for _ in range(width):
            added = add_column(added)
        added = added._replace(subset=added.subset | 1 << t)
        if without.vectors.size + added.vectors.size > BATCH_FLOATS:
            yield from decide(without, t + 1)
            yield from decide(added, t + 1)
        else:
            both = map(np.concatenate, zip(without, added, strict=True))
            yield from decide(Models(*both), t + 1)  # type: ignore[arg-type]

    nothing = np.zeros(1, dtype=np.intp)
    empty = Models(nothing, nothing, np.zeros((1, n)), vectors[None])
    return decide(add_column(empty), 0)
