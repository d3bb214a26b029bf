"""The one factorisation: Householder QR of a design, a block of rows at a time."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from .._arrays import Booleans, Floats, Integers
from .threads import one_thread, threads_for

BLOCK = 2048  # rows or responses at a time, so that the work stays in the cache


@dataclass
class Solution:
    """A fitted linear rule, ŷ = y_shift + (x - shift) @ weights.

    With an intercept, shifting the columns changes nothing in theory. In floating
    point it stops a large offset, such as a timestamp's, from eating the digits.
    """

    shift: Floats  # (columns,)
    y_shift: Floats  # (responses,)
    weights: Floats  # (columns, responses)
    hat_root: Floats  # H = W W' for W = (X - shift) @ hat_root
    rss: Floats  # (responses,)
    least_slack: float  # dividing by a 1 - h below this would lose digits

    def predict(self, X: Floats) -> Floats:
        return self.y_shift + (X - self.shift) @ self.weights

    def residuals(
        self, X: Floats, Y: Floats, responses: slice | Booleans = slice(None)
    ) -> Floats:
        centred = Y[:, responses] - self.y_shift[responses]
        with one_thread(X.size + centred.size):
            for rows in blocks(len(X)):
                centred[rows] -= (X[rows] - self.shift) @ self.weights[:, responses]
        return centred

    def hat_rows(self, X: Floats) -> Floats:
        """The rows of W, where H = W W', that belong to these rows of the design."""
        return (X - self.shift) @ self.hat_root


@dataclass
class Projection(Solution):
    """The least-squares solution. Here W is Q, an orthonormal basis of col(X)."""

    kept: Integers  # the columns that are not combinations of earlier ones
    R: Floats  # Q'(X - shift)
    coordinates: Floats  # Q'(Y - y_shift)

    @property
    def rank(self) -> int:
        return len(self.kept)

    def hat_rows(self, X: Floats) -> Floats:
        if not 0 < self.rank == len(self.shift):
            return super().hat_rows(X)
        shifted = np.subtract(X, self.shift, order="C").T  # hat_root is triangular
        Q: Floats = blas.dtrmm(1, self.hat_root, shifted, trans_a=1, overwrite_b=1).T
        return Q


def blocks(count: int, size: int = BLOCK) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def column_squares(A: Floats) -> Floats:
    """The sum of squares of each column."""
    total: Floats = np.einsum("ij,ij->j", A, A)
    return total


def typical_row(A: Floats) -> Floats:
    """The mean of a sample of the rows; any point amid the data serves as a shift."""
    sample = A[:: 1 + A.size // 2**14]
    mean: Floats = np.add.reduce(sample) / len(sample)
    return mean


def rounding_noise(
    norms: Floats, shift: Floats, n: int, rounding: Floats | float
) -> Floats:
    """The length of the rounding error in columns of these lengths after the shift."""
    noise: Floats = rounding * (norms + np.abs(shift) * n**0.5)
    return noise


def project(
    X: Floats,
    Y: Floats,
    constant: int | None,
    rounding: Floats,
    y_rounding: Floats | float,
) -> Projection:
    """Project each column of Y on the column space of X.

    `constant` is the position of the intercept's column, if there is one. A vector
    whose distance from the space is within rounding error lies in it: such a column
    of X is left out, and such a response has an RSS of exactly zero.
    """
    n, columns = X.shape
    if constant is None:
        shift, y_shift = np.zeros(columns), np.zeros(Y.shape[1])
    else:
        shift, y_shift = typical_row(X), typical_row(Y)
        shift[constant] = 0
    R, coordinates, rss = _triangularise(X, Y, (shift, y_shift))
    norms = np.sqrt(column_squares(R))
    y_norms = np.sqrt(column_squares(coordinates) + rss)
    noise = rounding_noise(norms, shift, n, rounding)

    kept, hat_root = _independent_columns(R, noise, n)
    if len(kept) == columns:
        weights = _back_substitute(R, coordinates)
    else:
        _, both, outside = _triangularise(R[:, kept], np.hstack([R, coordinates]))
        R, coordinates = both[:, :columns], both[:, columns:]
        R[kept[:, None] > np.arange(columns)] = 0  # rounding noise
        rss += outside[columns:]
        spread = np.eye(columns)[:, kept]  # gives the other columns rows of zeros
        weights = spread @ _back_substitute(R[:, kept], coordinates)
        hat_root = spread @ hat_root

    y_noise = rounding_noise(y_norms, y_shift, n, y_rounding) + _carried(noise, weights)
    rss *= (rss > y_noise**2) if len(kept) < n else 0
    condition = max(_carried(norms, hat_root).tolist(), default=1)
    least_slack = min(0.5, 1e-6 * condition)
    return Projection(
        shift, y_shift, weights, hat_root, rss, least_slack, kept, R, coordinates
    )


def _triangularise(
    X: Floats, Y: Floats, shifts: tuple[Floats, Floats] | None = None
) -> tuple[Floats, Floats, Floats]:
    """R, Q'Y and the residual sums of squares, where X = QR, after any shifts."""
    columns, responses = X.shape[1], Y.shape[1]
    shift, y_shift = shifts or (np.zeros(columns), np.zeros(responses))
    R = np.zeros((columns, columns), order="F")
    # With many responses, the lazy memory of np.zeros is slower to update.
    coordinates, rss = np.full((columns, responses), 0.0), np.zeros(responses)
    if columns == 0:
        return R, coordinates, column_squares(Y)
    panel = min(columns, 4 + columns // 32)  # columns reflected at once; set by timing
    with threads_for(X, Y):
        for rows in blocks(len(X)):
            block = np.subtract(X[rows], shift, order="F")
            R, reflectors, T, _ = lapack.dtpqrt(0, panel, R, block, True, True)
            for some in blocks(responses):
                top, rest = coordinates[:, some], Y[rows, some] - y_shift[some]
                coordinates[:, some], rest = _reflect(reflectors, T, top, rest)
                rss[some] += column_squares(rest)
    return R, coordinates, rss


def _reflect(V: Floats, T: Floats, top: Floats, rest: Floats) -> tuple[Floats, Floats]:
    """Apply one block's reflections to `top` stacked on `rest`, overwriting both."""
    if rest.flags.f_contiguous:
        top, rest, _ = lapack.dtpmqrt(0, V, T, top, rest, "L", "T", 1, 1)
        return top, rest
    # The same on the transposes, which are in the column order that LAPACK needs.
    top, rest, _ = lapack.dtpmqrt(0, V, T, top.T, rest.T, "R", "N", 1, 1)
    return top.T, rest.T


def _independent_columns(R: Floats, noise: Floats, n: int) -> tuple[Integers, Floats]:
    """The columns that earlier ones do not explain, and the inverse of their R.

    Column j is explained when |R_jj| <= noise_j + Σ |b_k| noise_k, with b its
    coefficients on the earlier columns. Column j of R⁻¹ is (-b, 1, 0, ...) / R_jj.
    """
    kept, triangle = np.arange(len(R)), R
    while True:
        usable = min(n, _leading(np.abs(triangle.diagonal()) > noise))
        inverse = triangle[:usable, :usable]
        if usable:
            inverse = lapack.dtrtri(inverse)[0]
        sound = _leading(_carried(noise[:usable], inverse) < 1)
        if sound == len(kept):
            return kept, inverse
        explained = slice(sound, None if sound == n else sound + 1)
        kept, noise = np.delete(kept, explained), np.delete(noise, explained)
        triangle = _triangularise(R[:, kept], R[:, :0])[0]


def _back_substitute(R: Floats, B: Floats) -> Floats:
    """R⁻¹B for an upper triangular R."""
    solution: Floats = blas.dtrsm(1, R, B.T, side=1, trans_a=1).T if B.size else B
    return solution


def _carried(sizes: Floats, coefficients: Floats) -> Floats:
    """Σ size_k |b_k| for each column b: how much of the sizes it can pass on."""
    total: Floats = np.einsum("k,kj->j", sizes, np.abs(coefficients))
    return total


def _leading(flags: Booleans) -> int:
    """How many flags are true before the first false one."""
    return [*flags.tolist(), False].index(False)
