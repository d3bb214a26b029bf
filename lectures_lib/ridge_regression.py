"""Ridge regression with a free intercept, for one penalty λ or a path of them.

Write the centred predictors as Z = U diag(s) V'. Least squares keeps all of y's
coordinate along each column of U; ridge keeps the share s² / (s² + λ) of it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from . import _refusals as refusals
from ._arrays import plain
from ._display import Table, as_labels, format_number
from ._inputs import checks
from ._inputs.design import Design, from_arrays
from ._numerics.blocks import blocks, column_squares, threads_for
from ._numerics.shrinkage import Shrinkage
from ._safeguards import redo_where_unstable
from .criteria import gcv
from .least_squares import LinearFit


def ridge(X: Any, y: Any, penalty: float) -> "RidgeFit":
    """Minimise RSS + penalty · ‖slopes‖², with an intercept that is not penalised.

    The fit goes to `loo_cv`, `kfold_cv` and `gcv`. Tests and `aic` refuse it.

    Parameters
    ----------
    X : array_like
        The predictors. They are used as given, so their units matter: standardise
        them first if they should be penalised alike. Every column is kept.
    y : array_like
        The response, of shape (n,) or (n, m).
    penalty : float
        The weight λ of the penalty, 0 or more. At 0 the fit is least squares.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ridge([1, 2, 3, 4], [1, 3, 2, 5], penalty=5)
    >>> fit.coef.round(3).to_dict(), round(fit.df, 3)
    ({'Intercept': 1.375, 'x1': 0.55}, 1.5)
    """
    checks.require_positive(penalty, "penalty", or_zero=True)
    return RidgeFit(from_arrays(X, y, "always"), float(penalty))


def ridge_path(X: Any, y: Any, penalties: Any) -> Table:
    """Score `ridge` for one response at many penalties, for little more than one.

    The table has a row for each penalty: ``penalty``, ``df`` (tr(H), the intercept
    included), and the sums ``loo`` and ``gcv``.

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
    design = replace(from_arrays(X, y, "always"), vector_response=False)
    path = RidgeFit(design, np.array(penalties, dtype=float))  # a column for each λ
    refusals.require_one_response(path, "ridge_path")
    scores = gcv(path)  # first, as it refuses a perfect fit
    values = np.array([path.penalty, path.df, _loo_path(path), scores]).T
    return Table(values, columns=as_labels("penalty", "df", "loo", "gcv"), copy=False)


def _loo_path(path: "RidgeFit") -> Any:
    """Σ (e / (1 - h))² at every penalty, in one pass over the rows."""
    ridge, total, least = path.shrinkage, 0, path.penalty.argmin()
    y, shrunk = ridge.problem.Y - ridge.y_shift, ridge.kept_share * ridge.coordinates
    threads = threads_for(path.n * len(path.names), len(path.names))
    with threads, np.errstate(all="ignore"):
        for rows in blocks(path.n, 512):
            U = ridge.times(ridge.basis, rows)
            e, h = y[rows] - U @ shrunk, U**2 @ ridge.kept_share
            e /= 1 - h
            loo = redo_where_unstable(path, e, h[:, least], rows.start)
            total += column_squares(loo)
    return total


class RidgeFit(LinearFit):
    """A ridge fit, as `ridge` returns it."""

    def __init__(self, design: Design, penalty: Any) -> None:
        super().__init__(design)
        self._penalty = penalty
        self.shrinkage = Shrinkage(self._solution, np.atleast_1d(penalty))
        self._solution = self.shrinkage

    @property
    def penalty(self) -> Any:
        """The weight λ of the penalty."""
        return self._penalty

    @property
    def df(self) -> Any:
        """The effective degrees of freedom, tr(H) = 1 + Σ s² / (s² + λ)."""
        trace = self.shrinkage.kept_share.sum(axis=0)
        return plain(trace.reshape(np.shape(self.penalty)))

    @property
    def df_resid(self) -> Any:
        """n - tr(H), added up from the shares that are lost, so that none cancels."""
        lost = self.shrinkage.lost_share
        df_resid = self.n - len(lost) + lost.sum(axis=0)
        return plain(df_resid.reshape(np.shape(self.penalty)))

    def __repr__(self) -> str:
        size = f"n = {self.n}, df = {format_number(self.df)}"
        return (
            f"Ridge fit of {self.label}, penalty {self.penalty:g}\n"
            f"{size}, RSS = {format_number(self.rss)}"
        )
