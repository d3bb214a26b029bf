"""Least squares: the fit ŷ = Hy, its coefficients, and their intervals."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from . import _refusals as refusals
from ._arrays import Floats, Statistic, labelled, per_response, plain
from ._display import Table, as_labels, as_pvalue, format_number
from ._inputs import checks
from ._inputs.design import Design, from_arrays, from_formula
from ._numerics.blocks import column_squares, each_block
from ._numerics.projection import Projection, project
from ._safeguards import total_sum_of_squares


def ols(X: Any, y: Any = None, *, intercept: bool = True, data: Any = None) -> "Fit":
    """Fit a linear model by least squares: ``ols("y ~ x + g", data)`` or ``ols(X, y)``.

    No row is ever dropped: a value that is missing, infinite or misread as text is
    refused. A column that is a combination of earlier ones is *aliased*. It brings a
    warning, and its coefficient is NaN.

    Parameters
    ----------
    X : str or array_like
        A formula, or the predictors: a vector, a matrix, or a matrix with no columns
        for the mean alone. A formula may use ``np``, ``poly``, ``bs``, ``C`` and
        ``I``; it sees the data's columns first, then the caller's variables. Python
        evaluates it as code, so never fit one from a source that you do not trust.
    y : DataFrame or array_like
        The data for a formula, or else the response. A matrix of shape (n, m) is m
        responses on one design, and every statistic then comes m times.
    intercept : bool, default True
        For arrays: add a first column of ones, unless X has a constant column.
        In a formula, write ``y ~ 0 + x`` to leave the intercept out.
    data : DataFrame, optional
        The data for a formula, if you prefer to name the argument.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols("body_mass_g ~ flipper_length_mm", ll.load_data("penguins"))
    >>> fit.coef.round(2).to_dict()
    {'Intercept': -5872.09, 'flipper_length_mm': 50.15}
    >>> ll.ols([1, 2, 3, 4], [1, 3, 2, 5]).predict([5]).round(2)
    array([5.5])
    """
    second = data if y is None and isinstance(X, str) else y
    if second is None or isinstance(second, str) or not (y is None or data is None):
        raise ValueError('Call ols("y ~ x", data) or ols(X, y).')
    if not isinstance(X, str):
        return Fit(from_arrays(X, y, bool(intercept)))
    if not intercept:
        raise ValueError("intercept=False is for arrays. In a formula write y ~ 0 + x.")
    return Fit(from_formula(X, second))


class LinearFit(refusals.Fitted):
    """What least squares and ridge share: ŷ = Hy, for an H that y does not change."""

    df_resid: Any
    aliased: tuple[str, ...] = ()

    def __init__(self, design: Design) -> None:
        self._design = design
        self._solution: Any = project(design)
        self.n = len(design.X)  #: The number of rows.
        self.label = design.label  #: The model, as a formula.
        self.names = tuple(design.names)  #: The names of the columns of X.
        self.index = design.index  #: The labels of the rows, if they have any.

    @property
    def coef(self) -> Any:
        """The coefficients by column, as a Series, or a p × m DataFrame."""
        return labelled(self.beta, as_labels(*self.names))

    @property
    def beta(self) -> Any:
        """`coef` as an array. For least squares, β̂ solves Rβ̂ = Q'y, where X = QR."""
        solution = self._solution
        beta = solution.unshift(solution.weights, solution.y_shift)
        return self._per_response(self._blank_aliased(beta))

    @property
    def fitted(self) -> Any:
        """The fitted values, ŷ = Hy."""
        return self._per_response(self._design.Y - self._solution.residuals)

    @property
    def residuals(self) -> Any:
        """The residuals, e = y - ŷ."""
        return self._per_response(self._solution.residuals.copy())

    @property
    def rss(self) -> Statistic:
        """The residual sum of squares, ‖y - ŷ‖²."""
        return self._per_response(self._solution.rss.copy())

    @property
    def leverage(self) -> Floats:
        """The leverages h, on the diagonal of H = QQ'. Each is ‖its row of Q‖²."""
        return self._leverage.copy()

    @cached_property
    def _leverage(self) -> Floats:
        root = self._solution.hat_root  # once, here: for ridge it takes an SVD

        def squares(rows: slice) -> Any:
            return column_squares(self._solution.times(root, rows).T)

        h: Floats = np.concatenate([*each_block(squares, *self._design.X.shape)])
        return np.minimum(h, 1, out=h)

    def hat_factor(self, rows: Any = slice(None)) -> Floats:
        """A Q with H = QQ', or these rows of it. For least squares, Q = XR⁻¹."""
        if not isinstance(rows, slice) and np.asarray(rows).dtype == bool:
            rows = np.arange(self.n)[rows]
        Q: Floats = self._solution.times(self._solution.hat_root, rows)
        return Q

    def predict(self, new: Any) -> Any:
        """Predict x'β̂ at new rows, given as the fit's were. Names match columns."""
        X = refusals.predictable_rows(self, new)
        return self._per_response(self._solution.predict(X))

    def _per_response(self, values: Floats) -> Statistic:
        return per_response(values, self._design.vector_response)

    def _blank_aliased(self, values: Floats) -> Floats:
        if self.aliased:
            values[np.isin(self.names, self.aliased)] = np.nan
        return values


class Fit(LinearFit):
    """A least-squares fit, as `ols` returns it. It keeps its own copy of the data.

    With m responses, `coef` and `stderr` are p × m, `fitted` and `residuals` are
    n × m, and each statistic is an array of length m.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols([1, 2, 3, 4], [1, 3, 2, 5])
    >>> fit.n, fit.p, round(fit.rss, 2), fit.leverage.round(2)
    (4, 2, 2.7, array([0.7, 0.3, 0.3, 0.7]))
    >>> fit.predict_interval([5])
       fit   lower  upper
    0  5.5 -2.4045 13.404
    """

    _solution: Projection
    aliased: tuple[str, ...]  #: The columns that are combinations of earlier ones.

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        kept = self._solution.kept
        self.p = len(kept)  #: The rank of X, intercept included.
        self.df_resid = self.n - self.p  #: The residual degrees of freedom, n - p.
        if self.p < len(self.names):
            self.aliased = tuple(np.delete(np.array(self.names, dtype=object), kept))
            warnings.warn(
                "Aliased, as a combination of the other columns: "
                f"{checks.show_some(self.aliased)}. The coefficient is NaN, and the "
                f"model has p = {self.p}.",
                stacklevel=3,
            )

    @property
    def sigma2(self) -> Statistic:
        """The unbiased estimate of the error variance, σ̂² = RSS / (n - p)."""
        if self.n == self.p:
            refusals.require_imperfect(self, "The error variance")
        return self.rss / (self.n - self.p)

    @property
    def coef_factor(self) -> Floats:
        """A matrix B with (X'X)⁻¹ = BB', where X = QR and B = R⁻¹."""
        return self._solution.unshift(self._solution.hat_root)

    @property
    def covariance(self) -> Table:
        """The estimated covariance matrix of the coefficients, σ̂² (X'X)⁻¹."""
        refusals.require_one_response(self, "covariance")
        B, names = self._blank_aliased(self.coef_factor), as_labels(*self.names)
        return Table(self.sigma2 * (B @ B.T), index=names, columns=names)

    @property
    def stderr(self) -> Any:
        """The standard errors of the coefficients, labelled as `coef` is."""
        return labelled(self.se, as_labels(*self.names))

    @property
    def se(self) -> Any:
        """`stderr` as an array, the roots of the diagonal of σ̂² (X'X)⁻¹."""
        lengths = np.hypot.reduce(self.coef_factor, axis=1, keepdims=True, initial=0)
        return self._per_response(self._blank_aliased(np.sqrt(self.sigma2) * lengths))

    @property
    def loglik(self) -> Statistic:
        """The normal log-likelihood, maximised over the coefficients and σ²."""
        refusals.require_imperfect(self, "The likelihood")
        return plain(log_likelihood(self.rss, self.n))

    @property
    def r_squared(self) -> Statistic:
        """R² = 1 - RSS/TSS, with TSS about the mean if the model can fit one."""
        tss = total_sum_of_squares(self)
        return plain(np.maximum(1 - self.rss / tss, 0))

    def summary(self) -> Table:
        """Tabulate each ``coef`` with its ``stderr``, ``t`` and ``pvalue``.

        A ``note`` says why a number is missing.

        Examples
        --------
        >>> import lectures_lib as ll
        >>> ll.ols([1, 2, 3, 4], [2, 4, 3, 6]).summary()
                   coef  stderr       t pvalue
        Intercept     1   1.423 0.70273  0.555
        x1          1.1 0.51962   2.117  0.168
        """
        refusals.require_one_response(self, "summary")
        coef, perfect = self.beta.ravel(), not np.all(self.rss)
        stderr = self.se.ravel() if self.n > self.p else np.nan
        t, pvalue = t_statistic(coef, np.nan if perfect else stderr, self.n - self.p)
        note = np.where(np.isnan(coef), "aliased", "perfect fit" if perfect else "")
        columns = {"coef": coef, "stderr": stderr, "t": t, "pvalue": pvalue}
        return Table(columns | {"note": note}, index=as_labels(*self.names))

    def confint(self, level: float = 0.95) -> Table:
        """Confidence intervals for the coefficients, β̂ ± t·se: ``lower``, ``upper``.

        Each holds its true value with probability `level`, if the model is true, its
        errors are independent and normal with one variance, and y did not choose it.
        """
        t = self._t_quantile(level)
        ends = np.column_stack([self.beta - t * self.se, self.beta + t * self.se])
        return Table(ends, as_labels(*self.names), as_labels("lower", "upper"))

    def predict_interval(
        self, new: Any, level: float = 0.95, kind: str = "observation"
    ) -> Table:
        """Predictions at new rows, with intervals: ``fit``, ``lower``, ``upper``.

        With h = x'(X'X)⁻¹x, the interval for a new ``"observation"`` is
        ŷ ± t σ̂ √(1 + h), and for its ``"mean"`` it is ŷ ± t σ̂ √h. They hold under the
        conditions of `confint`; the first needs normal errors however large n is.
        """
        if kind not in ("observation", "mean"):
            raise ValueError(checks.unknown("kind", kind, ["observation", "mean"]))
        t, X = self._t_quantile(level), refusals.predictable_rows(self, new)
        fit = self._solution.predict(X)[:, 0]
        h = column_squares(((X - self._solution.shift) @ self._solution.hat_root).T)
        se = np.sqrt(self.sigma2 * (h if kind == "mean" else 1 + h))
        index = checks.index_of(new)
        index = index if index is not None and len(index) == len(X) else None
        values = np.array([fit, fit - t * se, fit + t * se]).T
        return Table(values, index, as_labels("fit", "lower", "upper"))

    def __repr__(self) -> str:
        size = f"n = {self.n}, p = {self.p}, RSS = {format_number(self.rss)}"
        return f"Least-squares fit of {self.label}\n{size}"

    def _t_quantile(self, level: float) -> float:
        """The t with P(|T| ≤ t) = level, on n - p degrees of freedom."""
        refusals.require_level(level)
        refusals.require_one_response(self, "An interval")
        refusals.require_imperfect(self, "The interval")
        return -float(stdtrit(self.n - self.p, (1 - level) / 2))


def log_likelihood(rss: Statistic, n: int) -> Statistic:
    """The normal log-likelihood at its maximum, where σ² = RSS / n."""
    return -n / 2 * (np.log(2 * np.pi * rss / n) + 1)


def t_statistic(estimate: Any, se: Any, df: int) -> tuple[Statistic, Statistic]:
    """T = estimate / se, and the area beyond ±T under the t distribution."""
    T = estimate / se
    return plain(T), as_pvalue(2 * stdtr(df, -np.abs(T)))
