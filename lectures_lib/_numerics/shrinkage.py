"""Ridge regression, by shrinking the coordinates of the least-squares solution."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from .._arrays import Floats, Integers, Problem
from .blocks import column_squares, threads_for
from .factorisation import WELL_CONDITIONED, singular_values
from .projection import Projection, Solution, project


class Shrinkage(Solution):
    """Results have a column for each penalty, or else for each response.

    The first direction of each basis is the constant one, which is kept whole.
    """

    def __init__(self, ols: Projection, penalties: Floats) -> None:
        self.ols, self.penalties, self.problem = ols, penalties, ols.problem
        self.shift, self.y_shift = ols.shift, ols.y_shift
        self.least_slack = ols.least_slack
        # A penalty determines every coefficient, whatever the data.
        self.kept = np.arange(len(ols.shift)) if penalties.all() else ols.kept

    def solve(self, problem: Problem) -> "Shrinkage":
        return Shrinkage(project(problem), self.penalties)

    @cached_property
    def svd(self) -> tuple[Floats, Floats, Floats]:
        """U, s and V of the centred columns, with U in Q's basis."""
        U = np.eye(len(self.ols.R))
        U[1:, 1:], s, V = singular_values(self.ols.R[1:, 1:])
        return U, s[:, None], V

    @cached_property
    def basis(self) -> Floats:
        """(X - shift) @ basis is the constant direction, and then QU = ZV / s."""
        R, (U, s, V) = self.ols.R, self.svd
        if self.ols.condition < 1e6:  # beyond it, R⁻¹ spoils even the sound directions
            return self.ols.hat_root @ U
        basis = np.eye(*R.T.shape)
        basis[1:, 1:] = V / s.T
        basis[0] = (basis[0] - R[0, 1:] @ basis[1:]) / R[0, 0]
        return basis

    @cached_property
    def coordinates(self) -> Floats:
        return self.svd[0].T @ self.ols.coordinates

    @cached_property
    def kept_share(self) -> Floats:
        s, penalty = self.svd[1], self.penalties
        return np.vstack([np.ones_like(penalty), s**2 / (s**2 + penalty)])

    @cached_property
    def lost_share(self) -> Floats:
        s, penalty = self.svd[1], self.penalties
        return np.vstack([np.zeros_like(penalty), penalty / (s**2 + penalty)])

    @cached_property
    def hat_root(self) -> Floats:
        return self.basis * np.sqrt(self.kept_share.T)

    @cached_property
    def rss(self) -> Any:
        rss = self.ols.rss + column_squares(self.lost_share * self.coordinates)
        return rss * (np.ptp(self.problem.Y, axis=0) > 0)

    @cached_property
    def weights(self) -> Floats:  # type: ignore[override]
        R, Qy, (penalty, *others) = self.ols.R, self.ols.coordinates, self.penalties
        Z, is_safe = R[1:, 1:], self.ols.condition < WELL_CONDITIONED
        if is_safe and 1 < len(R) == R.shape[1] and penalty and not others:
            with threads_for(R.size):  # (Z'Z + λI)⁻¹ Z'y, far quicker than the SVD
                gram = Z.T @ Z + penalty * np.eye(len(Z))
                _, slopes, _ = lapack.dposv(gram, Z.T @ Qy[1:])
        else:
            _, s, V = self.svd
            slopes = V @ (s / (s**2 + self.penalties) * self.coordinates[1:])
        return np.vstack([(Qy[0] - R[0, 1:] @ slopes) / R[0, 0], slopes])

    def near_one(self, rows: Integers) -> tuple[Floats, Floats, Any]:
        """As for least squares, plus what the penalty takes from the fit."""
        slack, e, _ = self.ols.near_one(rows)
        U, lost, n = self.times(self.basis, rows), self.lost_share, len(self.problem.X)
        # Errors scale with the length of this row of I - H, and of a typical row.
        length = np.sqrt(slack + U**2 @ lost**2)
        typical = np.sqrt((n - len(lost) + column_squares(lost)) / n)
        slack, e = slack + U**2 @ lost, e + U @ (lost * self.coordinates)
        least = max(self.least_slack, 1e-6 * self.ols.condition)
        return slack, e, (slack > least * length) & (length > least * typical)
