"""What least-squares and ridge fits share: both have ŷ = Hy for a fixed H."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ._arrays import Booleans, Floats, Integers
from ._display import as_labels
from ._inputs import checks
from ._inputs.design import Design
from ._numerics.projection import Projection, Solution, blocks, column_squares, project
from ._numerics.threads import threads_for

# A float for one response; an array with an entry for each of m responses.
Statistic = Any


class LinearFit(ABC):
    """A fit whose fitted values are a linear function of the response."""

    def __init__(self, design: Design, solution: Solution, residual_df: float) -> None:
        self._design = design
        self._solution = solution
        self._residual_df = residual_df  # n - tr(H)

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self._design.X)

    @property
    def rss(self) -> Statistic:
        """The residual sum of squares, ‖y - ŷ‖²."""
        return self._per_response(self._solution.rss.copy())

    @property
    def coef(self) -> Any:
        """The coefficients by column: a Series, or a p × m DataFrame."""
        return self._by_column(self._coefficients())

    @property
    def fitted(self) -> Floats:
        """The fitted values, ŷ = Hy."""
        fitted: Floats = self._per_response(self._design.Y - self._residuals)
        return fitted

    @property
    def residuals(self) -> Floats:
        """The residuals, e = y - ŷ."""
        residuals: Floats = self._per_response(self._residuals.copy())
        return residuals

    @property
    def leverage(self) -> Floats:
        """The leverages: the diagonal of the hat matrix H."""
        return self._leverage.copy()

    def predict(self, new: Any) -> Floats:
        """Predict the response at new rows.

        Parameters
        ----------
        new : DataFrame or array_like
            Rows in the form that the fit was given. Named columns go by name.

        Returns
        -------
        ndarray
            A prediction for each row, and each response.
        """
        X = self._design.encode(new)
        self._require_predictable(X)
        predictions: Floats = self._per_response(self._solution.predict(X))
        return predictions

    @cached_property
    def _residuals(self) -> Floats:
        return self._solution.residuals(self._design.X, self._design.Y)

    @cached_property
    def _leverage(self) -> Floats:
        leverage = np.empty(self.n)
        with threads_for(self._design.X, leverage):
            for rows in blocks(self.n):
                W = self._solution.hat_rows(self._design.X[rows])
                leverage[rows] = np.minimum(column_squares(W.T), 1)
        return leverage

    @abstractmethod
    def _refit(self, keep: Booleans, left_out: str) -> Solution:
        """The same model on fewer rows; `left_out` names the others, for errors."""

    @abstractmethod
    def _require_predictable(self, X: Floats) -> None:
        """Refuse new rows at which the data do not determine the prediction."""

    def _residuals_by_refitting(self, rows: Integers, left_out: str) -> Floats:
        keep = np.ones(self.n, dtype=bool)
        keep[rows] = False
        solution = self._refit(keep, left_out)
        return solution.residuals(self._design.X[rows], self._design.Y[rows])

    def _per_response(self, values: Floats) -> Statistic:
        return per_response(values, self._design.vector_response)

    def _by_column(self, values: Floats) -> Any:
        labels = as_labels(*self._design.names)
        return labelled(self._per_response(values), labels)

    def _coefficients(self) -> Floats:
        return self._unshift(self._solution.weights, self._solution.y_shift)

    def _unshift(self, weights: Floats, y_shift: Floats | float = 0) -> Floats:
        """Turn coefficients of the shifted columns into those of the given ones."""
        result, constant = weights.copy(), self._design.constant
        if constant is not None:
            offset = y_shift - self._solution.shift @ weights
            result[constant] += offset / self._design.X[0, constant]
        return result

    def _require_residual_variation(self, what: str) -> None:
        perfect = self._solution.rss == 0
        if perfect.any():
            which = f" for response {perfect.argmax()}" if len(perfect) > 1 else ""
            raise ValueError(
                f"{what} is undefined: {self._design.label!r} is a perfect fit{which}, "
                f"because {self._why_perfect(perfect.argmax())}. No residual variation "
                "is left to measure; use more rows or fewer terms."
            )

    def _why_perfect(self, response: int | np.intp) -> str:
        if self._residual_df == 0:
            return f"it has as many parameters as rows (n = p = {self.n})"
        if np.ptp(self._design.Y[:, response]) == 0:
            return "y is constant"
        return "the columns give y exactly"


def per_response(values: Floats, vector_response: bool) -> Statistic:
    """Drop the last axis, that of the responses, if y came as a vector."""
    if not vector_response:
        return values
    return float(values[0]) if values.ndim == 1 else values[:, 0]


def labelled(values: Floats, labels: Any) -> Any:
    kind = pd.Series if values.ndim == 1 else pd.DataFrame
    return kind(values, index=labels, copy=False)


def require_fit(fit: object) -> None:
    if not isinstance(fit, LinearFit):
        raise ValueError(
            f"Expected a fit from ols or ridge, not a {type(fit).__name__}."
        )


def require_same_rank(
    design: Design, whole: Projection, rest: Projection, left_out: str
) -> None:
    """Refuse to predict rows without which some coefficient cannot be estimated."""
    if rest.rank < whole.rank:
        lost = [design.names[j] for j in np.setdiff1d(whole.kept, rest.kept)]
        raise ValueError(
            f"Cannot leave out {left_out}: the other rows do not determine the "
            f"coefficient of {checks.show_some(lost)} (leverage 1). A factor level "
            "that occurs nowhere else does this, as do too few rows. Merge rare "
            "levels, drop the term or use other folds."
        )


def require_in_row_space(design: Design, whole: Projection, new: Floats) -> None:
    """Refuse new rows that break a relation between the columns of the design."""
    constant = design.constant
    if constant is not None and (new[:, constant] != design.X[0, constant]).any():
        broken = [design.names[constant]]
    elif whole.rank < len(design.names):
        X = np.vstack([design.X, new])
        together = project(X, X[:, :0], constant, design.rounding, 0)
        broken = [design.names[j] for j in np.setdiff1d(together.kept, whole.kept)]
    else:
        return
    if broken:
        raise ValueError(
            f"Cannot predict: in the fit's data {checks.show_some(broken)} is constant "
            "or follows from other columns, and in the new rows it does not, so its "
            "effect is unknown. Drop that column from the model."
        )


def project_design(design: Design, rows: slice | Booleans = slice(None)) -> Projection:
    X, Y = design.X[rows], design.Y[rows]
    return project(X, Y, design.constant, design.rounding, design.y_rounding)
