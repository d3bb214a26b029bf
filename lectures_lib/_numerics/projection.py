"""Solve a least-squares problem, and evaluate the solution row by row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._arrays import Floats, Integers, Problem
from . import factorisation as qr
from .blocks import blocks, column_squares, each_block, threads_for
from .rank import independent_columns, rounding_noise, stands_out


@dataclass
class Solution:
    """A fitted linear rule, ŷ = y_shift + (x - shift) @ weights.

    With an intercept, shifting the columns changes nothing in theory. In floating
    point it stops a large offset, such as a timestamp's, from eating the digits.
    """

    problem: Problem
    shift: Floats  # (columns,)
    y_shift: Floats  # (responses,)
    weights: Floats  # (columns, responses)
    least_slack: float  # dividing by a 1 - h below this would lose digits
    kept: Integers  # the columns whose coefficients the data determine

    def predict(self, X: Floats) -> Floats:
        return self.y_shift + (X - self.shift) @ self.weights

    def times(self, matrix: Floats, rows: Any = slice(None)) -> Floats:
        """(X - shift)[rows] @ matrix, without a second copy of those rows."""
        X = self.problem.X
        X, chosen = (X[rows], None) if isinstance(rows, slice) else (X, np.ravel(rows))
        shape = len(X if chosen is None else chosen), matrix.shape[1]
        product = np.empty(shape, order="F" if shape[0] > shape[1] else "C")

        def fill(some: slice) -> None:
            if chosen is None:
                Z = X[some] - self.shift
            else:  # `take` is quicker than indexing, if it follows the order in memory
                G = chosen[some]
                Z = X.take(G, 0) if X.flags.c_contiguous else X.T.take(G, 1).T
                Z -= self.shift
            np.matmul(Z, matrix, out=product[some])

        list(each_block(fill, len(product), X.shape[1]))
        return product

    def errors(self, which: Any) -> Floats:
        """The residuals of these responses."""
        errors: Floats = self.problem.Y[:, which] - self.y_shift[which]
        errors -= self.times(self.weights[:, which])
        return errors

    @cached_property
    def residuals(self) -> Floats:
        return self.errors(slice(None))

    def unshift(self, weights: Floats, y_shift: Floats | float = 0) -> Floats:
        """Turn coefficients of the shifted columns into those of the given ones."""
        result, constant = weights.copy(), self.problem.constant
        if constant is not None:
            offset = y_shift - self.shift @ weights
            result[constant] += offset / self.problem.X[0, constant]
        return result


@dataclass
class Projection(Solution):
    """The least-squares solution, with Q an orthonormal basis of col(X)."""

    R: Floats  # Q'(X - shift)
    hat_root: Floats  # Q = (X - shift) @ hat_root
    coordinates: Floats  # Q'(Y - y_shift)
    rss: Floats
    condition: float

    def solve(self, problem: Problem) -> "Projection":
        return project(problem)

    def near_one(self, rows: Integers) -> tuple[Floats, Floats, Any]:
        """1 - h and e of rows whose h is near 1, and whether they have enough digits.

        H² = H and He = 0 give h(1 - h) = Σ H_ij² and h e = -Σ H_ij e_j, over j ≠ i.
        These lose only half as many digits as subtracting h from 1 does. Above
        1 - h = 0.001, a refit of the same ill-conditioned columns does little better.
        """
        X, e = self.problem.X, self.residuals
        Q = self.times(self.hat_root, rows)
        columns, h = self.hat_root @ Q.T, column_squares(Q.T)[:, None]
        squares, products = np.zeros(len(rows)), np.zeros_like(e[rows])
        for some in blocks(len(X)):
            H = self.times(columns, some)
            H[np.arange(len(H))[:, None] == rows - some.start] = 0
            squares += column_squares(H)
            products -= H.T @ e[some]
        slack = squares[:, None] / h
        return slack, products / h, slack > min(1e-3, self.least_slack**2)


def shifts(A: Floats, constant: int | None) -> Floats:
    """The mean of a sample of the rows; any point amid the data serves as a shift."""
    sample = A[:: 1 + A.size // 2**14]
    return np.zeros(A.shape[1]) if constant is None else sample.sum(0) / len(sample)


def project(problem: Problem) -> Projection:
    """Project each column of Y on the column space of X.

    A vector whose distance from the space is within rounding error lies in it: such a
    column of X is left out, and such a response has an RSS of exactly zero.
    """
    X, Y, constant = problem.X, problem.Y, problem.constant
    n, columns = X.shape
    shift, y_shift = shifts(X, constant), shifts(Y, constant)
    if constant is not None:
        shift[constant] = 0
    with threads_for(X.size + Y.size, columns):
        R, coordinates, rss, residuals, squared = qr.factorise(X, Y, shift, y_shift)
    lengths = np.hypot.reduce(R, axis=0, initial=0)
    noise = rounding_noise(lengths, shift, n, problem.rounding)
    y_lengths = np.sqrt(column_squares(coordinates) + rss)

    with threads_for(R.size + coordinates.size):
        if (hat_root := _inverse_if_independent(R, noise)) is not None:
            kept, weights = np.arange(columns), qr.back_substitute(R, coordinates)
        else:
            kept, residuals = independent_columns(R, noise, n), None
            both = np.hstack([R, coordinates])
            triangle, both, outside, *_ = qr.by_reflections(
                R[:, kept], both, np.zeros(len(kept)), np.zeros(both.shape[1])
            )
            R, coordinates = both[:, :columns], both[:, columns:]
            R[kept[:, None] > np.arange(columns)] = 0  # rounding noise
            rss += outside[columns:]
            hat_root = np.zeros((columns, len(kept)))
            weights = np.zeros((columns, Y.shape[1]))
            hat_root[kept] = qr.invert(triangle)
            weights[kept] = qr.back_substitute(R[:, kept], coordinates)

    y_noise = rounding_noise(y_lengths, y_shift, n, problem.y_rounding)
    imperfect = stands_out(np.sqrt(rss), noise, weights, y_noise)
    rss *= imperfect & (len(kept) < n)
    condition = qr.condition(lengths, hat_root)
    least_slack = min(0.5, 1e-6 * (condition**2 if squared else condition))
    rule = problem, shift, y_shift, weights, least_slack
    projection = Projection(*rule, kept, R, hat_root, coordinates, rss, condition)
    if residuals is not None:
        projection.residuals = residuals
    return projection


def _inverse_if_independent(R: Floats, noise: Floats) -> Floats | None:
    """Column j of R⁻¹ holds the coefficients of a unit vector along its new part."""
    if len(R) < R.shape[1] or not (np.abs(R.diagonal()) > noise).all():
        return None
    inverse = qr.invert(R)
    return inverse if stands_out(1, noise, inverse).all() else None
