import numpy as np
import pytest

import lectures_lib as ll


def test_values_from_r(data):
    fit = ll.ols("y ~ x + z", data)
    assert ll.gcv(fit) == pytest.approx(4.16472534)
    assert ll.aic(fit) == pytest.approx(17.96062876)
    assert ll.bic(fit) == pytest.approx(18.27839493)
    assert ll.aic_known_variance(fit, 2) == pytest.approx(13.62684584)


@pytest.mark.parametrize("sigma2", [0, -1, np.nan, np.inf, None, "2"])
def test_the_variance_must_be_positive(data, sigma2):
    with pytest.raises(ValueError, match=f"sigma2.*not {sigma2!r}"):
        ll.aic_known_variance(ll.ols("y ~ x", data), sigma2)


@pytest.mark.parametrize(
    "function",
    [ll.gcv, ll.aic, ll.aicc, ll.bic, ll.loo_cv, ll.loo_residuals, ll.kfold_cv],
)
def test_only_fits_are_scored(data, function):
    with pytest.raises(ValueError, match="not a DataFrame"):
        function(data)


def test_aicc(dozen):
    assert ll.aicc(ll.ols("y ~ x + z", dozen)) == pytest.approx(59.1288966)
    with pytest.raises(ValueError, match="n = 5 and p = 3"):
        ll.aicc(ll.ols("y ~ x + z", dozen[:5]))
