"""Tests of a smaller model inside a larger one: F, t and the likelihood ratio.

Fits that are not nested, are of different data, or are perfect are refused.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import chdtrc, fdtrc

from . import _refusals as refusals
from ._arrays import Statistic, plain
from ._display import Table, as_labels, as_pvalue, format_number, pvalue_clause
from ._safeguards import (
    effects_by_term,
    in_echelon_form,
    quadratic_form,
    redo_where_cancelled,
)
from .least_squares import Fit, t_statistic


def f_test(small: Fit, large: Fit) -> "FTest":
    r"""Test a least-squares fit against a larger one of the same y that contains it.

    .. math:: F = \frac{(\mathrm{RSS}_0 - \mathrm{RSS}_A) / d}{\mathrm{RSS}_A / (n - p)}

    The dimensions are q < p, and d = p - q. The result has ``statistic``, ``df`` and
    ``pvalue``, which is exact if the errors are independent and normal with one
    variance, and both models were chosen before y was seen.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> penguins = ll.load_data("penguins")
    >>> one_line = ll.ols("body_mass_g ~ flipper_length_mm", penguins)
    >>> parallel = ll.ols("body_mass_g ~ flipper_length_mm + species", penguins)
    >>> ll.f_test(one_line, parallel)
    F(2, 329) = 19.265, p = 1.22e-08
    """
    refusals.require_nested(small, large, "The F-test")
    n, p, d = large.n, large.p, large.p - small.p
    drop_in_rss = redo_where_cancelled(small.rss - large.rss, small, large)
    F = (drop_in_rss / d) / (large.rss / (n - p))
    return FTest(F, (d, n - p), f_pvalue(F, d, n - p))


def f_pvalue(F: Statistic, d: Any, df_resid: int) -> Statistic:
    """The area above F under the F distribution with these degrees of freedom."""
    return as_pvalue(fdtrc(d, df_resid, F))  # stats.f.sf, without its overhead


def t_test(fit: Fit, name: str) -> "TTest":
    """Test whether one coefficient is zero, by T = β̂ / se, on both sides.

    `name` is a label of ``fit.coef``. Unnamed columns are ``"x1"``, ``"x2"`` and so on.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.t_test(ll.ols([1, 2, 3, 4], [1, 3, 2, 5]), "x1")
    T(2) = 2.117, p = 0.168
    """
    refusals.require_least_squares(fit, "The t-test")
    refusals.require_coefficient(fit, str(name))
    refusals.require_imperfect(fit, "The test")
    j, df = fit.names.index(str(name)), fit.n - fit.p
    T, pvalue = t_statistic(fit.beta[j], fit.se[j], df)
    return TTest(T, df, pvalue)


def linear_test(fit: Fit, restrictions: str) -> "FTest":
    r"""Test d linear restrictions Cβ = c, written as in ``"x = z, w = 1.5"``.

    .. math:: F = \frac{(C\hat\beta - c)^\top [C (X^\top X)^{-1} C^\top]^{-1}
                        (C\hat\beta - c)}{d \hat\sigma^2}

    This is `f_test` against the model that obeys them, which need not be fitted. The
    names are labels of ``fit.coef``. Redundant or impossible restrictions are refused.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.linear_test(ll.ols([1, 2, 3, 4], [1, 3, 2, 5]), "Intercept = 0, x1 = 1")
    F(2, 2) = 0.11111, p = 0.9
    """
    from ._inputs.restrictions import read_restrictions  # formulaic is slow to import

    refusals.require_least_squares(fit, "The F-test")
    refusals.require_imperfect(fit, "The test")
    C, c = read_restrictions(restrictions, list(fit.names))
    refusals.require_testable(fit, C, c)
    C, c = in_echelon_form(fit, C, c)
    beta = np.nan_to_num(fit.beta)  # C has zeros for any aliased column
    d, gap = len(C), (beta.T @ C.T - c).T
    F = plain(quadratic_form(gap, C @ fit.coef_factor) / (d * fit.sigma2))
    return FTest(F, (d, fit.df_resid), f_pvalue(F, d, fit.df_resid))


def lr_test(small: Fit, large: Fit) -> "LRTest":
    r"""Test nested fits by the ratio Λ of their maximised normal likelihoods.

    .. math:: 2 \log \Lambda = n \log\left(1 + \frac{d}{n - p} F\right)

    This increases with F, so the exact ``pvalue`` is that of `f_test`. The
    large-sample ``pvalue_chi2`` is too small in small samples.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> data = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}
    >>> ll.lr_test(ll.ols("y ~ 1", data), ll.ols("y ~ x", data))
    2 log Λ = 4.7032 on 1 df, exact p = 0.168, χ² p = 0.0301
    """
    for fit in (small, large):
        refusals.require_least_squares(fit, "The likelihood ratio test")
    exact = f_test(small, large)
    n, p, d, F = large.n, large.p, large.p - small.p, exact.statistic
    statistic = plain(n * np.log1p(d / (n - p) * F))
    return LRTest(statistic, d, exact.pvalue, as_pvalue(chdtrc(d, statistic)))


def anova(*fits: Fit) -> Table:
    """Tabulate F-tests along a chain of nested models, as R's ``anova`` does.

    Every F is (``sum_sq`` / ``df``) / σ̂², with σ̂² from the largest model.

    Parameters
    ----------
    *fits : Fit
        Two or more fits, each nested in the next, give a row for each, which tests the
        step from the row above. One fit of a formula gives a row for each term, which
        tests what it adds to the terms above, so their order matters.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> data = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}
    >>> ll.anova(ll.ols("y ~ 1", data), ll.ols("y ~ x", data))
           df_resid  rss  df  sum_sq      F pvalue
    y ~ 1         3 8.75 NaN     NaN    NaN    NaN
    y ~ x         2  2.7   1    6.05 4.4815  0.168
    >>> ll.anova(ll.ols("y ~ x", data))
               df  sum_sq  mean_sq      F pvalue
    x           1    6.05     6.05 4.4815  0.168
    Residuals   2     2.7     1.35    NaN    NaN
    """
    if not fits:
        raise ValueError("Call anova(fit), or anova(fit1, fit2, ...) with nested fits.")
    for fit in fits:
        refusals.require_least_squares(fit, "anova")
        refusals.require_one_response(fit, "anova")
    if len(fits) == 1:
        return _anova_by_term(fit)
    steps = [(np.nan, np.nan)]
    for small, large in pairwise(fits):
        refusals.require_nested(small, large, "anova")
        drop_in_rss = redo_where_cancelled(small.rss - large.rss, small, large)
        steps.append((large.p - small.p, np.sum(drop_in_rss)))
    df, sum_sq = np.transpose(steps)
    rss = np.ravel([fit.rss for fit in fits])
    sizes = {"df_resid": [fit.df_resid for fit in fits], "rss": rss}
    tests = {"df": df, "sum_sq": sum_sq} | _f_columns(sum_sq / df, df, fits[-1])
    return Table(sizes | tests, index=[fit.label for fit in fits])


def _anova_by_term(fit: Fit) -> Table:
    refusals.require_imperfect(fit, "The test")
    effects = effects_by_term(fit)  # the entries of Q'y that belong to each term
    df = np.array([*map(len, effects.values()), fit.df_resid])
    sum_sq = np.append([Qy @ Qy for Qy in effects.values()], fit.rss)
    mean_sq = sum_sq / np.where(df, df, np.nan)  # an aliased term adds no dimension
    tests = _f_columns(np.append(mean_sq[:-1], np.nan), df, fit)
    squares = {"df": df, "sum_sq": sum_sq, "mean_sq": mean_sq}
    return Table(squares | tests, index=as_labels(*effects, "Residuals"))


def _f_columns(mean_sq: Any, df: Any, largest: Fit) -> dict[str, Any]:
    F = mean_sq / largest.sigma2
    return {"F": F, "pvalue": f_pvalue(F, df, largest.df_resid)}


@dataclass(frozen=True)
class FTest:
    """The result of `f_test` or `linear_test`."""

    statistic: Statistic  #: The F-statistic.
    df: tuple[int, int]  #: The degrees of freedom, (p - q, n - p).
    pvalue: Statistic  #: The upper tail of the F distribution.

    def __repr__(self) -> str:
        statistic = format_number(self.statistic)
        return f"F{self.df} = {statistic}, {pvalue_clause(self.pvalue)}"


@dataclass(frozen=True)
class TTest:
    """The result of `t_test`."""

    statistic: Statistic  #: The t-statistic.
    df: int  #: The degrees of freedom, n - p.
    pvalue: Statistic  #: Both tails of the t distribution.

    def __repr__(self) -> str:
        statistic = format_number(self.statistic)
        return f"T({self.df}) = {statistic}, {pvalue_clause(self.pvalue)}"


@dataclass(frozen=True)
class LRTest:
    """The result of `lr_test`."""

    statistic: Statistic  #: The statistic 2 log Λ.
    df: int  #: The degrees of freedom of the χ² limit, p - q.
    pvalue: Statistic  #: The exact p-value, which is the F-test's.
    pvalue_chi2: Statistic  #: The large-sample p-value, from χ².

    def __repr__(self) -> str:
        return (
            f"2 log Λ = {format_number(self.statistic)} on {self.df} df, "
            f"exact {pvalue_clause(self.pvalue)}, χ² {pvalue_clause(self.pvalue_chi2)}"
        )
