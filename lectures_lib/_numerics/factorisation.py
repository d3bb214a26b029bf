"""Factorise Z = X - shift as QR, keeping R and Q'y but never Q."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from .._arrays import Floats
from .blocks import SMALL, blocks, column_squares, each_block, one_thread

WELL_CONDITIONED = 50  # Z'Z costs about κ²ε, so below this κ twelve digits are left
SAMPLE = 1024  # rows enough to show that most unfit designs are so, before Z'Z


class Factors(NamedTuple):
    R: Floats
    coordinates: Floats  # Q'(Y - y_shift)
    rss: Floats
    residuals: Floats | None = None  # if they were found on the way
    squared: bool = False  # whether R came from Z'Z


def factorise(X: Floats, Y: Floats, shift: Floats, y_shift: Floats) -> Factors:
    if len(X) < X.shape[1]:  # R would be larger than X, so let Q be the identity
        return Factors(X - shift, Y - y_shift, np.zeros(Y.shape[1]))
    worth_trying = X.size > max(SMALL, Y.size) and _is_promising(X, shift)
    factors = by_cholesky(X, Y, shift, y_shift) if worth_trying else None
    return factors or by_reflections(X, Y, shift, y_shift)


def _is_promising(X: Floats, shift: Floats) -> bool:
    """Whether a sample of the rows suggests that Z is fit for Cholesky."""
    if (stride := len(X) // max(SAMPLE, 2 * X.shape[1])) < 4:
        return len(X) > 2 * len(shift)  # a nearly square Z is seldom fit
    sample = X[::stride] - shift
    with one_thread():
        return bool(_root(sample.T @ sample, 10 * WELL_CONDITIONED))


def by_cholesky(X: Floats, Y: Floats, shift: Floats, y_shift: Floats) -> Factors | None:
    """R from Z'Z = R'R, for half the work of reflections; None if Z is unfit for it."""
    e = Y - y_shift

    def first_pass(rows: slice) -> Any:
        Z = X[rows] - shift
        return np.hstack([Z.T @ Z, Z.T @ e[rows]])

    def second_pass(rows: slice) -> Any:
        Z = X[rows] - shift
        e[rows] -= Z @ weights
        return np.vstack([Z.T @ e[rows], np.square(e[rows]).sum(axis=0)])

    sums: Any = sum(each_block(first_pass, *X.shape))
    gram, moments = sums[:, : len(sums)], sums[:, len(sums) :]
    if not (root := _root(gram, WELL_CONDITIONED)):
        return None
    R, inverse = root
    # Fitting the first fit's residuals restores the digits that Z'Z cost it.
    coordinates = inverse.T @ moments
    weights = inverse @ coordinates
    sums = sum(each_block(second_pass, *X.shape))
    step = inverse.T @ sums[:-1]
    rss = np.maximum(sums[-1] - column_squares(step), 0)
    settled = (column_squares(step) < 1e-26 * rss).all()
    return Factors(R, coordinates + step, rss, e if settled else None, squared=True)


def _root(gram: Floats, limit: float) -> tuple[Floats, Floats] | None:
    """R and R⁻¹, where R'R = gram, if κ is below the limit."""
    with one_thread():  # SciPy's threads would collide with NumPy's
        R, failed = lapack.dpotrf(gram)
        if failed or gram.diagonal().min() < 1e-280:  # squares have underflowed
            return None
        inverse = invert(R)
        kappa = condition(gram.diagonal() ** 0.5, inverse)
    return (R, inverse) if kappa < limit else None


def by_reflections(X: Floats, Y: Floats, shift: Floats, y_shift: Floats) -> Factors:
    """Householder's QR, which is accurate for any design."""
    columns, responses = X.shape[1], Y.shape[1]
    R = np.zeros((columns, columns), order="F")
    # With many responses, the lazy memory of np.zeros is slower to update.
    coordinates, rss = np.full((columns, responses), 0.0), np.zeros(responses)
    if columns == 0:
        return Factors(R, coordinates, column_squares(Y - y_shift))
    panel = min(columns, 4 + columns // 32)  # columns reflected at once; set by timing
    for rows in blocks(len(X)):
        Z = np.subtract(X[rows], shift, order="F")
        R, V, T, _ = lapack.dtpqrt(0, panel, R, Z, True, True)
        for some in blocks(responses):
            top, rest = coordinates[:, some], Y[rows, some] - y_shift[some]
            if rest.flags.f_contiguous:
                top, rest, _ = lapack.dtpmqrt(0, V, T, top, rest, "L", "T", 1, 1)
                rss[some] += np.square(rest).sum(axis=0)  # summed in pairs: more digits
            else:  # the transposes are in the column order that LAPACK needs
                top, rest, _ = lapack.dtpmqrt(0, V, T, top.T, rest.T, "R", "N", 1, 1)
                top, rss[some] = top.T, rss[some] + column_squares(rest.T)
            coordinates[:, some] = top
    return Factors(R, coordinates, rss)


def invert(R: Floats) -> Floats:
    """R⁻¹ for an upper triangular R."""
    return lapack.dtrtri(R)[0] if R.size else R


def back_substitute(R: Floats, B: Floats) -> Floats:
    """R⁻¹B for an upper triangular R."""
    return blas.dtrsm(1, R, B.T, side=1, trans_a=1).T if B.size else B


def condition(lengths: Floats, inverse: Floats) -> float:
    """κ: the 1-norm of R⁻¹, for the design with its columns scaled to length 1."""
    return float((lengths @ np.abs(inverse)).max(initial=1))


def singular_values(A: Floats) -> tuple[Floats, Floats, Floats]:
    """U, s, V with A = U diag(s) V', by Jacobi's method: accurate in any units."""
    if not A.size:
        return np.eye(0), np.empty(0), A.T
    with one_thread():
        scaled, V, U, work, *_ = lapack.dgejsv(A.T, joba=2)
    return U, scaled * (work[0] / work[1]), V
