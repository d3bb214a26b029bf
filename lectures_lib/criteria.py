"""Criteria that charge for model size: GCV, AIC and BIC. Smaller is better."""

import math

from ._inputs.checks import require_positive
from .least_squares import Fit, require_least_squares
from .linear_fit import LinearFit, Statistic, require_fit


def gcv(fit: LinearFit) -> Statistic:
    r"""Generalized cross-validation: leave-one-out with every leverage at its mean.

    Parameters
    ----------
    fit : Fit or RidgeFit
        The model. For least squares, tr(H) = p.

    Returns
    -------
    float or ndarray
        A sum over rows, on the scale of `loo_cv`.

    Notes
    -----
    .. math:: \mathrm{GCV} = \frac{\mathrm{RSS}}{(1 - \operatorname{tr}(H)/n)^2}

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.gcv(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    10.8
    """
    require_fit(fit)
    fit._require_residual_variation("GCV")
    return gcv_formula(fit.rss, fit.n, fit._residual_df)


def aic_known_variance(fit: Fit, sigma2: float) -> Statistic:
    """AIC for a known error variance, on the scale of RSS: RSS + 2pσ².

    Parameters
    ----------
    fit : Fit
        A least-squares fit.
    sigma2 : float
        The error variance. Use the same value for every candidate.

    Returns
    -------
    float or ndarray
        A rescaled Mallows Cp. It is not on the scale of `aic`.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.aic_known_variance(ll.ols([1, 2, 3, 4], [1, 3, 2, 5]), 1.5), 3)
    8.7
    """
    require_least_squares(fit, "AIC")
    require_positive(sigma2, "sigma2")
    return fit.rss + 2 * fit.p * float(sigma2)


def aic(fit: Fit) -> Statistic:
    """Akaike's criterion for an unknown variance, as R's ``AIC`` gives it.

    Parameters
    ----------
    fit : Fit
        A least-squares fit.

    Returns
    -------
    float or ndarray
        -2 loglik + 2(p + 1), where the 1 counts σ². Only differences between fits
        of the same y mean anything.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.aic(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    15.779
    """
    require_least_squares(fit, "AIC")
    return aic_formula(fit.loglik, fit.p)


def aicc(fit: Fit) -> Statistic:
    """AIC corrected for small samples: AIC + 2k(k + 1)/(n - k - 1), for k = p + 1."""
    score, n, k = aic(fit), fit.n, fit.p + 1
    if n <= k + 1:
        raise ValueError(f"AICc is undefined unless n > p + 2; n = {n}, p = {fit.p}.")
    return score + 2 * k * (k + 1) / (n - k - 1)


def bic(fit: Fit) -> Statistic:
    """The Bayesian information criterion, as R's ``BIC`` gives it.

    Parameters
    ----------
    fit : Fit
        A least-squares fit.

    Returns
    -------
    float or ndarray
        -2 loglik + (p + 1) log n, where the 1 counts σ².

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.bic(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    13.938
    """
    require_least_squares(fit, "BIC")
    return bic_formula(fit.loglik, fit.p, fit.n)


def gcv_formula(rss: Statistic, n: int, residual_df: Statistic) -> Statistic:
    return rss / (residual_df / n) ** 2


def aic_formula(loglik: Statistic, p: Statistic) -> Statistic:
    return -2 * loglik + 2 * (p + 1)


def bic_formula(loglik: Statistic, p: Statistic, n: int) -> Statistic:
    return -2 * loglik + math.log(n) * (p + 1)
