"""Fit every subset of a design's terms, sharing the work between subsets.

Adding a column to a model is one projection: scale what is left of the column to a
unit vector q, take q out of y and of the later columns, and add q² to the leverages.
Each term thus doubles a batch of models, into those without it and those with it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .._arrays import Floats, Integers, Problem
from .blocks import column_squares
from .projection import shifts
from .rank import rounding_noise, stands_out

BATCH_FLOATS = 2**16  # larger batches are split, so that they stay in the cache


class Models(NamedTuple):
    """A batch of models, with what each leaves of the undecided columns and of y.

    A vector's entries are the n fitted rows, then any held-out row, then how much of
    each column has gone into it. Only the first n count as its length.
    """

    subset: Integers  # bit t is set if term t is in the model
    rank: Integers
    leverage: Floats  # (models, n)
    vectors: Floats  # (models, undecided columns and y, entries)


def sweep(
    problem: Problem, terms: list[tuple[int, int]], held_out: list[int]
) -> Iterator[tuple[Integers, Integers, Floats, Floats, Floats]]:
    """Batches of subset, rank, RSS, leverages and residuals, the held-out rows' last.

    A term is its number of columns, and the bits of the terms that it needs beside it.
    """
    data = np.column_stack([problem.X, problem.Y])
    fitted = np.delete(data, held_out, axis=0)
    n, rows, shift = len(fitted), len(data), shifts(fitted, constant=0)
    shift[0] = 0
    rounding = np.append(problem.rounding, problem.y_rounding)
    noise = rounding_noise(np.sqrt(column_squares(fitted - shift)), shift, n, rounding)

    def squared_length(vectors: Floats, rank: Integers) -> Any:
        squares = column_squares(vectors[:, :n].T)
        is_new = stands_out(squares**0.5, noise, vectors[:, rows:].T) & (rank < n)
        return squares * is_new

    def add_column(models: Models) -> Models:
        column, later = models.vectors[:, 0], models.vectors[:, 1:]
        squares = squared_length(column, models.rank)
        q = column / np.sqrt(np.where(squares, squares, np.inf))[:, None]
        along = np.einsum("mvi,mi->mv", later[:, :, :n], q[:, :n])
        left = later - along[:, :, None] * q[:, None]
        leverage = models.leverage + q[:, :n] ** 2
        return Models(models.subset, models.rank + (squares > 0), leverage, left)

    def decide(models: Models, t: int) -> Iterator[Any]:
        subset, rank, leverage, vectors = models
        if t == len(terms):
            y = vectors[:, 0]
            yield subset, rank, squared_length(y, rank), leverage, y[:, :rows]
            return
        width, needs = terms[t]
        without = Models(subset, rank, leverage, vectors[:, width:])
        allowed = subset & needs == needs if needs else slice(None)
        added = Models._make(values[allowed] for values in models)
        for _ in range(width):
            added = add_column(added)
        halves = [without, added._replace(subset=added.subset | 1 << t)]
        if without.vectors.size + added.vectors.size <= BATCH_FLOATS:
            halves = [Models._make(map(np.concatenate, zip(*halves, strict=True)))]
        for half in halves:
            yield from decide(half, t + 1)

    ordered = np.vstack([fitted, data[held_out]]) - shift
    vectors, nothing = np.hstack([ordered.T, np.eye(len(noise))]), np.zeros(1, np.intp)
    empty = Models(nothing, nothing, np.zeros((1, n)), vectors[None])
    return decide(add_column(empty), 0)
