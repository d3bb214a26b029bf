"""Ridge regression with a free intercept, for one penalty or a path of them."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from ._arrays import Booleans, Floats
from ._display import Table, as_labels, format_number
from ._inputs import checks
from ._inputs.design import Design, from_arrays
from ._numerics.projection import Projection, Solution, blocks, column_squares
from ._numerics.threads import one_thread, threads_for
from .criteria import gcv_formula
from .least_squares import require_one_response
from .linear_fit import (
    LinearFit,
    project_design,
    require_in_row_space,
    require_same_rank,
)


def ridge(X: Any, y: Any, penalty: float) -> "RidgeFit":
    """Minimise RSS + penalty · ‖slopes‖², with an intercept that is not penalised.

    Parameters
    ----------
    X : array_like
        The predictors. They are used as given, so their units matter: standardise
        them first if they should be penalised alike. Every column is kept.
    y : array_like
        The response, of shape (n,) or (n, m).
    penalty : float
        The weight of the penalty, 0 or more. At 0 the fit is least squares.

    Returns
    -------
    RidgeFit
        A fit for `loo_cv`, `kfold_cv` and `gcv`. Tests and `aic` refuse it.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ridge([1, 2, 3, 4], [1, 3, 2, 5], penalty=5)
    >>> fit.coef.round(3).to_dict(), round(fit.df, 3)
    ({'Intercept': 1.375, 'x1': 0.55}, 1.5)
    """
    checks.require_positive(penalty, "penalty", or_zero=True)
    design = from_arrays(X, y, "always")
    return RidgeFit(design, Spectrum(project_design(design)), float(penalty))


def ridge_path(X: Any, y: Any, penalties: Any) -> Table:
    """Score ridge regression at many penalties, for little more than the cost of one.

    Parameters
    ----------
    X, y : array_like
        As for `ridge`, with one response.
    penalties : array_like
        The penalties, each 0 or more.

    Returns
    -------
    DataFrame
        A row for each penalty: ``penalty``, ``df`` (tr(H), the intercept included),
        and the sums ``loo`` and ``gcv``.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.ridge_path([1, 2, 3, 4], [1, 3, 2, 5], [0, 5])
       penalty  df    loo    gcv
    0        0   2 8.8662   10.8
    1        5 1.5 12.995 10.784
    """
    if np.ndim(penalties) != 1 or len(penalties) == 0:
        raise ValueError(f"penalties must be a list of numbers, not {penalties!r}.")
    for penalty in np.asarray(penalties).tolist():
        checks.require_positive(penalty, "Each penalty", or_zero=True)
    penalties = np.array(penalties, dtype=np.float64)
    design = from_arrays(X, y, "always")
    spectrum = Spectrum(project_design(design))
    least_penalised = RidgeFit(design, spectrum, penalties.min())
    require_one_response(least_penalised, "ridge_path")
    least_penalised._require_residual_variation("GCV")

    n, residual_df = len(design.X), spectrum.residual_df(len(design.X), penalties)
    with threads_for(design.X, design.Y):
        loo = _loo_path(least_penalised, penalties)
    df = spectrum.df(penalties)
    gcv = gcv_formula(spectrum.rss(penalties), n, residual_df)
    values = np.array([penalties, df, loo, gcv]).T
    return Table(values, columns=as_labels("penalty", "df", "loo", "gcv"), copy=False)


def _loo_path(least_penalised: "RidgeFit", penalties: Floats) -> Floats:
    """Σ (e / (1 - h))² at every penalty, in one pass over the rows."""
    design, spectrum = least_penalised._design, least_penalised._spectrum
    ols, share = spectrum.projection, spectrum.kept_share(penalties)
    basis, shrunk = ols.hat_root @ spectrum.U, share * spectrum.coordinates
    total = np.zeros(len(penalties))
    for rows in blocks(len(design.X), 256):  # each row has many penalties
        W = (design.X[rows] - ols.shift) @ basis
        residuals, slack = W @ -shrunk, W**2 @ -share  # -ŷ and -h, completed in place
        residuals += design.Y[rows] - ols.y_shift
        slack += 1
        precarious = slack[:, penalties.argmin()] < ols.least_slack
        slack[precarious] = 1
        for i in precarious.nonzero()[0]:
            row = rows.start + i
            name = checks.row_name(design.index, row)
            rest = least_penalised._spectrum_of(np.arange(len(design.X)) != row, name)
            centred = design.Y[row] - rest.projection.y_shift
            x = design.X[row] - rest.projection.shift
            residuals[i] = centred - x @ rest.weights(penalties)
        total += column_squares(np.divide(residuals, slack, out=residuals))
    return total


class Spectrum:
    """The singular value decomposition U S V' of the centred columns, in Q's basis.

    Ridge keeps the share s² / (s² + penalty) of y's coordinate along each column of
    QU. The first of these is the constant direction, which it keeps whole. Results
    have a column for each penalty, or for each response.
    """

    def __init__(self, projection: Projection) -> None:
        self.projection = projection
        slopes = projection.R[1:, 1:]
        self.U = np.eye(projection.rank)
        self.V, self.singular = slopes.T, np.empty((0, 1))
        if len(slopes):
            # Jacobi's method finds small singular values too, whatever the units.
            with one_thread():
                scaled, self.V, U, work, *_ = lapack.dgejsv(slopes.T, joba=2)
            self.U[1:, 1:] = U
            self.singular = scaled[:, None] * (work[0] / work[1])
        self.coordinates = self.U.T @ projection.coordinates

    def kept_share(self, penalties: Floats) -> Floats:
        share = self.singular**2 / (self.singular**2 + penalties)
        return np.vstack([np.ones_like(penalties), share])

    def lost_share(self, penalties: Floats) -> Floats:
        """One minus the kept share, without the cancellation, constant left out."""
        return penalties / (self.singular**2 + penalties)

    def df(self, penalties: Floats) -> Floats:
        trace: Floats = self.kept_share(penalties).sum(axis=0)
        return trace

    def residual_df(self, n: int, penalties: Floats) -> Floats:
        lost: Floats = self.lost_share(penalties).sum(axis=0)
        return n - self.projection.rank + lost

    def rss(self, penalties: Floats) -> Floats:
        lost = self.lost_share(penalties) * self.coordinates[1:]
        return self.projection.rss + column_squares(lost)

    def weights(self, penalties: Floats) -> Floats:
        gain = self.singular / (self.singular**2 + penalties)
        slopes = self.V @ (gain * self.coordinates[1:])
        first_row = self.projection.R[0]
        intercept = (self.coordinates[0] - first_row[1:] @ slopes) / first_row[0]
        return np.vstack([intercept, slopes])

    def solution(self, penalty: float) -> Solution:
        ols, penalties = self.projection, np.array([penalty])
        hat_root = ols.hat_root @ self.U * np.sqrt(self.kept_share(penalties).T)
        weights, rss = self.weights(penalties), self.rss(penalties)
        return Solution(ols.shift, ols.y_shift, weights, hat_root, rss, ols.least_slack)


class RidgeFit(LinearFit):
    """A ridge fit, as `ridge` returns it."""

    def __init__(self, design: Design, spectrum: Spectrum, penalty: float) -> None:
        residual_df = spectrum.residual_df(len(design.X), np.array([penalty]))[0]
        super().__init__(design, spectrum.solution(penalty), float(residual_df))
        self._spectrum = spectrum
        self._penalty = penalty
        self._solution.rss[np.ptp(design.Y, axis=0) == 0] = 0

    @property
    def penalty(self) -> float:
        """The weight of the penalty."""
        return self._penalty

    @property
    def df(self) -> float:
        """The effective degrees of freedom, tr(H), the intercept included."""
        return float(self._spectrum.df(np.array([self.penalty]))[0])

    def __repr__(self) -> str:
        return (
            f"Ridge fit of {self._design.label}, penalty {self.penalty:g}\n"
            f"n = {self.n}, df = {format_number(self.df)}, "
            f"RSS = {format_number(self.rss)}"
        )

    def _spectrum_of(self, keep: Booleans, left_out: str) -> Spectrum:
        rest = project_design(self._design, keep)
        if self.penalty == 0:
            require_same_rank(self._design, self._spectrum.projection, rest, left_out)
        return Spectrum(rest)

    def _refit(self, keep: Booleans, left_out: str) -> Solution:
        return self._spectrum_of(keep, left_out).solution(self.penalty)

    def _require_predictable(self, X: Floats) -> None:
        if self.penalty == 0:
            require_in_row_space(self._design, self._spectrum.projection, X)
