"""The F-test, the t-test and the likelihood ratio test."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import chdtrc, fdtrc

from ._display import Table, as_pvalue, format_number, pvalue_clause
from ._inputs.checks import unknown
from .least_squares import (
    Fit,
    require_least_squares,
    require_one_response,
    two_sided_pvalue,
)
from .linear_fit import Statistic
from .nesting import extra_sum_of_squares, require_nested


@dataclass(frozen=True)
class FTest:
    """The result of `f_test`."""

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


def f_test(small: Fit, large: Fit) -> FTest:
    r"""Test a smaller model against a larger one that contains it.

    Parameters
    ----------
    small, large : Fit
        Least-squares fits of the same y on the same rows, of dimensions q < p.

    Returns
    -------
    FTest
        ``statistic``, ``df`` and ``pvalue``.

    Raises
    ------
    ValueError
        If the column spaces are not nested, the data differ, or the fit is perfect.

    Notes
    -----
    .. math:: F = \frac{(\mathrm{RSS}_0 - \mathrm{RSS}_A) / (p - q)}
                       {\mathrm{RSS}_A / (n - p)}

    The p-value is exact if the errors are independent and normal with one variance,
    and both models were chosen before y was seen.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> penguins = ll.load_data("penguins")
    >>> one_line = ll.ols("body_mass_g ~ flipper_length_mm", penguins)
    >>> parallel = ll.ols("body_mass_g ~ flipper_length_mm + species", penguins)
    >>> ll.f_test(one_line, parallel)
    F(2, 329) = 19.265, p = 1.22e-08
    """
    require_nested(small, large, "The F-test")
    return _f_test(small, large, variance_from=large)


def _f_test(small: Fit, large: Fit, variance_from: Fit) -> FTest:
    variance_from._require_residual_variation("The test")
    df = (large.p - small.p, variance_from.n - variance_from.p)
    F = extra_sum_of_squares(small, large) / df[0] / variance_from.sigma2
    pvalue = large._per_response(fdtrc(*df, F))
    return FTest(large._per_response(F), df, as_pvalue(pvalue))


def t_test(fit: Fit, name: str) -> TTest:
    """Test whether one coefficient is zero, against the two-sided alternative.

    Parameters
    ----------
    fit : Fit
        A least-squares fit.
    name : str
        A label of ``fit.coef``. Unnamed columns are ``"x1"``, ``"x2"`` and so on.

    Returns
    -------
    TTest
        ``statistic``, ``df`` and ``pvalue``.

    Raises
    ------
    ValueError
        If the column is unknown or aliased, or the fit is perfect.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.t_test(ll.ols([1, 2, 3, 4], [1, 3, 2, 5]), "x1")
    T(2) = 2.117, p = 0.168
    """
    require_least_squares(fit, "The t-test")
    names, name = fit._design.names, str(name)
    if name not in names:
        raise ValueError(unknown("coefficient", name, names))
    j = names.index(name)
    if fit._aliased[j]:
        raise ValueError(
            f"Cannot test {name!r}: it is aliased, a combination of the other columns, "
            "so it has no coefficient of its own. Drop it or one of those columns."
        )
    fit._require_residual_variation("The test")
    T = fit._coefficients()[j] / fit._standard_errors()[j]
    statistic, df = fit._per_response(T), fit.n - fit.p
    return TTest(statistic, df, two_sided_pvalue(statistic, df))


def lr_test(small: Fit, large: Fit) -> LRTest:
    r"""Test nested models by the ratio of their maximised normal likelihoods.

    Parameters
    ----------
    small, large : Fit
        As for `f_test`.

    Returns
    -------
    LRTest
        ``statistic`` (2 log Λ), ``df``, ``pvalue`` (exact) and ``pvalue_chi2``.

    Notes
    -----
    .. math:: 2 \log \Lambda = n \log\left(1 + \frac{p - q}{n - p} F\right)

    This increases with F, so the exact p-value is the F-test's. The χ² p-value is
    too small in small samples.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> data = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}
    >>> ll.lr_test(ll.ols("y ~ 1", data), ll.ols("y ~ x", data))
    2 log Λ = 4.7032 on 1 df, exact p = 0.168, χ² p = 0.0301
    """
    require_nested(small, large, "The likelihood ratio test")
    exact = _f_test(small, large, variance_from=large)
    extra_df, residual_df = exact.df
    statistic = large.n * np.log1p(np.ravel(exact.statistic) * extra_df / residual_df)
    chi2 = as_pvalue(large._per_response(chdtrc(extra_df, statistic)))
    return LRTest(large._per_response(statistic), extra_df, exact.pvalue, chi2)


def anova(*fits: Fit) -> Table:
    """Tabulate the F-tests along a chain of nested models, as R's ``anova`` does.

    Parameters
    ----------
    *fits : Fit
        Two or more fits of one response, each nested in the next.

    Returns
    -------
    DataFrame
        A row for each fit: ``df_resid`` and ``rss``, then ``df``, ``sum_sq``, ``F``
        and ``pvalue`` for the step from the row above. Every F divides by the
        largest model's estimate of the variance, and uses its degrees of freedom.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> data = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}
    >>> ll.anova(ll.ols("y ~ 1", data), ll.ols("y ~ x", data))
           df_resid  rss  df  sum_sq      F pvalue
    y ~ 1         3 8.75 NaN     NaN    NaN    NaN
    y ~ x         2  2.7   1    6.05 4.4815  0.168
    """
    if len(fits) == 1:
        return _anova_by_term(fits[0])
    if len(fits) < 2:
        raise ValueError(
            f"Call anova(fit1, fit2, ...) with two or more arguments, not {len(fits)}."
        )
    steps = [[np.nan] * 4]
    for small, large in pairwise(fits):
        require_nested(small, large, "anova")
    require_one_response(fits[0], "anova")
    for small, large in pairwise(fits):
        test = _f_test(small, large, variance_from=fits[-1])
        sum_sq = test.statistic * test.df[0] * fits[-1].sigma2
        steps.append([test.df[0], *np.ravel([sum_sq, test.statistic, test.pvalue])])
    return Table(
        [
            [fit.n - fit.p, fit._solution.rss[0], *step]
            for fit, step in zip(fits, steps, strict=True)
        ],
        index=[fit._design.label for fit in fits],
        columns=["df_resid", "rss", "df", "sum_sq", "F", "pvalue"],
    )


def _anova_by_term(fit: Fit) -> Table:
    require_least_squares(fit, "anova")
    if not fit._design.terms:
        raise ValueError("anova needs a formula with terms, or two or more arguments.")
    fit._require_residual_variation("The test")
    rows, residual_df = {}, fit.n - fit.p
    for term in fit._design.terms:
        effects = fit._solution.coordinates[np.isin(fit._solution.kept, term.columns)]
        df, sum_sq = len(effects), np.sum(effects**2)
        mean_sq = sum_sq / df if df else np.nan
        F = mean_sq / fit.sigma2
        rows[term.name] = [df, sum_sq, mean_sq, F, as_pvalue(fdtrc(df, residual_df, F))]
    rows["Residuals"] = [residual_df, fit.rss, fit.sigma2, np.nan, np.nan]
    columns = ["df", "sum_sq", "mean_sq", "F", "pvalue"]
    return Table(list(rows.values()), index=list(rows), columns=columns)


def linear_test(fit: Fit, restrictions: str) -> FTest:
    """Test linear restrictions on the coefficients, such as ``"x = z, w = 1.5"``."""
    from formulaic.utils.constraints import LinearConstraints

    require_least_squares(fit, "The F-test")
    fit._require_residual_variation("The test")
    parsed = LinearConstraints.from_spec(restrictions, fit._design.names)
    C = parsed.constraint_matrix
    gap = C @ fit.coef.to_numpy() - parsed.constraint_values
    df = (len(C), fit.n - fit.p)
    F = float(gap @ np.linalg.solve(C @ fit.covariance.to_numpy() @ C.T, gap)) / len(C)
    return FTest(F, df, as_pvalue(fdtrc(*df, F)))
