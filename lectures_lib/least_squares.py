"""Ordinary least squares."""

import inspect
import warnings
from collections import ChainMap
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from ._arrays import ROUNDING, Booleans, Floats
from ._display import Table, as_pvalue, format_number
from ._inputs.checks import show_some
from ._inputs.design import Design, from_arrays
from ._numerics.projection import Projection, column_squares, project
from .linear_fit import (
    LinearFit,
    Statistic,
    project_design,
    require_fit,
    require_in_row_space,
    require_same_rank,
)


def ols(X: Any, y: Any = None, *, intercept: bool = True, data: Any = None) -> "Fit":
    """Fit a linear model by least squares, from a formula or from arrays.

    Call it as ``ols("y ~ x + g", data)`` or as ``ols(X, y)``.

    Parameters
    ----------
    X : str or array_like
        A formula, or the predictors: a vector, a matrix, or a matrix with no columns
        for the mean alone. A formula may use ``np``, ``poly``, ``bs``, ``C`` and
        ``I``; it sees the data's columns first, then the caller's variables.
    y : DataFrame or array_like
        The data for a formula, or else the response. A matrix of shape (n, m) is m
        responses on one design, and every statistic then comes m times.
    intercept : bool, default True
        For arrays: add a first column of ones, unless X has a constant column.
        In a formula, write ``y ~ 0 + x`` to leave the intercept out.
    data : DataFrame, optional
        The data for a formula, if you prefer to name the argument.

    Returns
    -------
    Fit
        The fit. It keeps its own copy of the design and the response.

    Raises
    ------
    ValueError
        If a value that the model uses is missing, infinite or misread as text, or
        if the formula would not mean what it seems to. No row is ever dropped.

    Warns
    -----
    UserWarning
        If a column is a combination of earlier ones. Its coefficient is NaN.

    Warnings
    --------
    A formula is code: Python evaluates it. Never fit one from a source that you do
    not trust.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> penguins = ll.load_data("penguins")
    >>> fit = ll.ols("body_mass_g ~ flipper_length_mm", penguins)
    >>> fit.coef.round(2).to_dict()
    {'Intercept': -5872.09, 'flipper_length_mm': 50.15}
    >>> ll.ols([1, 2, 3, 4], [1, 3, 2, 5]).predict([5]).round(2)
    array([5.5])
    """
    second = data if y is None and isinstance(X, str) else y
    if second is None or isinstance(second, str) or not (y is None or data is None):
        raise ValueError('Call ols("y ~ x", data) or ols(X, y).')
    if not isinstance(X, str):
        design = from_arrays(X, y, bool(intercept))
    elif intercept:
        design = design_from_formula(X, second)
    else:
        raise ValueError("intercept=False is for arrays. In a formula write y ~ 0 + x.")
    fit = Fit(design)
    warn_if_aliased(fit)
    return fit


def design_from_formula(formula: str, data: Any) -> Design:
    """The design for a formula, in the scope of whoever called the public function."""
    from ._inputs.formula import from_formula  # formulaic is slow to import

    frame: Any = inspect.currentframe()
    caller = frame.f_back.f_back
    return from_formula(formula, data, ChainMap(caller.f_locals, caller.f_globals))


class Fit(LinearFit):
    """A least-squares fit, as `ols` returns it.

    With m responses, `coef` and `stderr` are p × m, `fitted` and `residuals` are
    n × m, and each statistic is an array of length m.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols([1, 2, 3, 4], [1, 3, 2, 5])
    >>> fit.n, fit.p, round(fit.rss, 2)
    (4, 2, 2.7)
    >>> fit.leverage.round(2)
    array([0.7, 0.3, 0.3, 0.7])
    """

    _solution: Projection

    def __init__(self, design: Design) -> None:
        projection = project_design(design)
        super().__init__(design, projection, len(design.X) - projection.rank)

    @property
    def p(self) -> int:
        """The dimension of the model: the rank of the design, intercept included."""
        return self._solution.rank

    @property
    def sigma2(self) -> Statistic:
        """The unbiased estimate of the error variance, RSS / (n - p)."""
        if self.n == self.p:
            self._require_residual_variation("The error variance")
        return self.rss / (self.n - self.p)

    @property
    def stderr(self) -> Any:
        """The standard errors of the coefficients, labelled as `coef` is."""
        return self._by_column(self._standard_errors())

    @property
    def loglik(self) -> Statistic:
        """The normal log-likelihood, maximised over the coefficients and σ²."""
        self._require_residual_variation("The likelihood")
        return self._per_response(log_likelihood(self._solution.rss, self.n))

    @property
    def r_squared(self) -> Statistic:
        """1 - RSS/TSS, with TSS about the mean if the model can fit one, else 0."""
        design, ones = self._design, np.ones((self.n, 1))
        if design.constant is not None or self._contains(ones, ROUNDING).all():
            total = project(
                ones, design.Y, 0, np.array([ROUNDING]), design.y_rounding
            ).rss
        else:
            total = column_squares(design.Y)
        if not total.all():
            raise ValueError("R² is undefined: y is constant, with nothing to explain.")
        return self._per_response(np.maximum(1 - self._solution.rss / total, 0))

    @property
    def covariance(self) -> Table:
        """The estimated covariance matrix of the coefficients, σ̂² (X'X)⁻¹."""
        require_one_response(self, "covariance")
        root, names = self._unshift(self._solution.hat_root), self._design.names
        root[self._aliased] = np.nan
        return Table(self.sigma2 * root @ root.T, index=names, columns=names)

    def confint(self, level: float = 0.95) -> Table:
        """A confidence interval for each coefficient: ``lower`` and ``upper``."""
        require_one_response(self, "confint")
        margin = self._t_quantile(level) * self.stderr
        return Table({"lower": self.coef - margin, "upper": self.coef + margin})

    def predict_interval(
        self, new: Any, level: float = 0.95, kind: str = "observation"
    ) -> Table:
        """Predictions, ``fit``, with the ``lower`` and ``upper`` ends of intervals."""
        require_one_response(self, "predict_interval")
        if kind not in ("observation", "mean"):
            raise ValueError(f"kind must be 'observation' or 'mean', not {kind!r}.")
        fit = self.predict(new)
        h = column_squares(self._solution.hat_rows(self._design.encode(new)).T)
        variance = self.sigma2 * (h + (kind == "observation"))
        margin = self._t_quantile(level) * np.sqrt(variance)
        columns = {"fit": fit, "lower": fit - margin, "upper": fit + margin}
        has_rows = np.ndim(new) == 2
        return Table(
            columns,
            index=getattr(new, "index", None)
            if has_rows and not isinstance(new, list)
            else None,
        )

    def _t_quantile(self, level: float) -> float:
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, not {level!r}.")
        self._require_residual_variation("The interval")
        return float(-stdtrit(self.n - self.p, (1 - level) / 2))

    def summary(self) -> Table:
        """Tabulate the coefficients with their standard errors and t-tests.

        Returns
        -------
        DataFrame
            A row for each column of the design: ``coef``, ``stderr``, ``t``,
            ``pvalue``, and a ``note`` that says why a number is missing.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> ll.ols([1, 2, 3, 4], [2, 4, 3, 6]).summary()
                   coef  stderr       t pvalue
        Intercept     1   1.423 0.70273  0.555
        x1          1.1 0.51962   2.117  0.168
        """
        require_one_response(self, "summary")
        table = Table({"coef": np.ravel(self.coef)}, index=self._design.names)
        table["stderr"] = np.ravel(self.stderr) if self.n > self.p else np.nan
        perfect = not self._solution.rss.all()
        table["t"] = np.nan if perfect else table["coef"] / table["stderr"]
        table["pvalue"] = two_sided_pvalue(table["t"], self.n - self.p)
        note = "perfect fit" if perfect else ""
        table["note"] = np.where(table["coef"].isna(), "aliased", note)
        return table

    def __repr__(self) -> str:
        size = f"n = {self.n}, p = {self.p}, RSS = {format_number(self.rss)}"
        return f"Least-squares fit of {self._design.label}\n{size}"

    @property
    def _aliased(self) -> Booleans:
        aliased = np.ones(len(self._design.names), dtype=bool)
        aliased[self._solution.kept] = False
        return aliased

    def _standard_errors(self) -> Floats:
        """The roots of the diagonal of σ² (X'X)⁻¹ = σ² R⁻¹ R⁻ᵀ."""
        root = self._unshift(self._solution.hat_root)
        lengths = np.hypot.reduce(root, axis=1, keepdims=True, initial=0)
        errors: Floats = lengths * np.sqrt(self.sigma2)
        return errors

    def _by_column(self, values: Floats) -> Any:
        if self.p < len(values):
            values[self._aliased] = np.nan
        return super()._by_column(values)

    def _contains(self, vectors: Floats, rounding: Floats | float) -> Booleans:
        """Whether each of these columns lies in the model's column space."""
        design = self._design
        fitted = project(design.X, vectors, design.constant, design.rounding, rounding)
        inside: Booleans = fitted.rss == 0
        return inside

    def _refit(self, keep: Booleans, left_out: str) -> Projection:
        rest = project_design(self._design, keep)
        require_same_rank(self._design, self._solution, rest, left_out)
        return rest

    def _require_predictable(self, X: Floats) -> None:
        require_in_row_space(self._design, self._solution, X)


def log_likelihood(rss: Floats, n: int) -> Floats:
    """The normal log-likelihood at its maximum, where σ² = RSS / n."""
    loglik: Floats = -n / 2 * (np.log(2 * np.pi * rss / n) + 1)
    return loglik


def two_sided_pvalue(t: Any, df: int) -> Any:
    return as_pvalue(2 * stdtr(df, -np.abs(t)))


def warn_if_aliased(fit: Fit) -> None:
    if fit.p < len(fit._design.names):
        aliased = [fit._design.names[j] for j in fit._aliased.nonzero()[0]]
        warnings.warn(
            f"Aliased, as a combination of the other columns: {show_some(aliased)}. "
            f"The coefficient is NaN, and the model has p = {fit.p}.",
            stacklevel=3,
        )


def require_least_squares(fit: object, what: str) -> None:
    require_fit(fit)
    if not isinstance(fit, Fit):
        raise ValueError(
            f"{what} needs a least-squares fit: its theory does not hold for a ridge "
            "fit. Compare ridge fits by loo_cv or gcv."
        )


def require_one_response(fit: LinearFit, what: str) -> None:
    responses = fit._design.Y.shape[1]
    if responses > 1:
        raise ValueError(f"{what} takes one response, not {responses}. Fit one column.")
