"""Criteria that charge for model size: GCV, AIC and BIC. Smaller is better."""

import math
from dataclasses import dataclass
from typing import Any

from . import _refusals as refusals
from ._arrays import Statistic
from ._inputs.checks import require_positive
from .least_squares import Fit, LinearFit, log_likelihood


def gcv(fit: "LinearFit | Fits") -> Statistic:
    r"""Generalized cross-validation: `loo_cv` with every leverage at its mean.

    .. math:: \mathrm{GCV} = \frac{\mathrm{RSS}}{(1 - \operatorname{tr}(H)/n)^2}

    It is a sum over rows. For least squares, tr(H) = p; it takes ridge fits too.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.gcv(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    10.8
    """
    refusals.require_fit(fit)
    refusals.require_imperfect(fit, "GCV")
    return fit.rss / (fit.df_resid / fit.n) ** 2  # df_resid = n - tr(H)


def aic_known_variance(fit: Fit, sigma2: float) -> Statistic:
    """AIC for a known error variance, on the scale of RSS: RSS + 2pσ².

    Use the same `sigma2` for every candidate. This is a rescaled Mallows Cp, and is
    not on the scale of `aic`.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.aic_known_variance(ll.ols([1, 2, 3, 4], [1, 3, 2, 5]), 1.5), 3)
    8.7
    """
    refusals.require_least_squares(fit, "AIC")
    require_positive(sigma2, "sigma2")
    return fit.rss + 2 * fit.p * float(sigma2)


def aic(fit: "Fit | Fits") -> Statistic:
    """Akaike's criterion for an unknown variance, as R's ``AIC`` gives it.

    It is -2 loglik + 2k, where k = p + 1 counts σ² too. Only differences between fits
    of the same y mean anything.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.aic(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    15.779
    """
    refusals.require_least_squares(fit, "AIC")
    k = fit.p + 1
    return -2 * fit.loglik + 2 * k


def aicc(fit: Fit) -> Statistic:
    """AIC corrected for small samples: AIC + 2k(k + 1)/(n - k - 1), with k = p + 1.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.aicc(ll.ols([1, 2, 3, 4, 5], [1, 3, 2, 5, 4])), 3)
    42.547
    """
    score, n, k = aic(fit), fit.n, fit.p + 1
    if n <= k + 1:
        raise ValueError(
            f"AICc is undefined unless n > p + 2, but n = {n} and p = {fit.p}. Use "
            "more rows or fewer terms."
        )
    return score + 2 * k * (k + 1) / (n - k - 1)


def bic(fit: "Fit | Fits") -> Statistic:
    """The Bayesian criterion, as R's ``BIC`` gives it: -2 loglik + k log n, k = p + 1.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.bic(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    13.938
    """
    refusals.require_least_squares(fit, "BIC")
    k = fit.p + 1
    return -2 * fit.loglik + k * math.log(fit.n)


@dataclass
class Fits(refusals.Fitted):
    """All that the criteria need of many fits, as arrays, to score them at once."""

    n: int
    df_resid: Any
    rss: Any

    def __post_init__(self) -> None:
        self.p, self.loglik = self.n - self.df_resid, log_likelihood(self.rss, self.n)
