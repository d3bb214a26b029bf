import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.support import hat_matrix, problems


@given(problems())
def test_agrees_with_statsmodels(problem):
    _, X, y = problem
    fit, peer = ll.ols(X[:, 1:], y), sm.OLS(y, X).fit()
    assert (fit.n, fit.p) == X.shape
    for ours, theirs in [
        (fit.coef, peer.params),
        (fit.stderr, peer.bse),
        (fit.fitted, peer.fittedvalues),
        (fit.residuals, peer.resid),
        (fit.leverage, np.diag(hat_matrix(X))),
        (fit.rss, peer.ssr),
        (fit.sigma2, peer.scale),
        (fit.loglik, peer.llf),
        (fit.r_squared, peer.rsquared),
        (fit.predict(2 * X[:, 1:]), peer.predict(2 * X - np.eye(fit.p)[0])),
        (fit.summary()["coef"], peer.params),
        (fit.summary()["stderr"], peer.bse),
        (fit.summary()["t"], peer.tvalues),
        (fit.summary()["pvalue"], peer.pvalues),
    ]:
        assert_allclose(ours, theirs, rtol=1e-8, atol=1e-10)


STATISTICS = {
    **{
        name: lambda small, fit, name=name: getattr(fit, name)
        for name in ("coef", "stderr", "fitted", "rss", "sigma2", "loglik", "r_squared")
    },
    "predict": lambda small, fit: fit.predict([[1, 2]]),
    "F": lambda small, fit: ll.f_test(small, fit).pvalue,
    "t": lambda small, fit: ll.t_test(fit, "x2").pvalue,
    "lr": lambda small, fit: ll.lr_test(small, fit).pvalue_chi2,
    "kfold": lambda small, fit: ll.kfold_cv(fit, 3, rng=0).fold_errors,
    "loo": lambda small, fit: ll.loo_residuals(fit),
    "gcv": lambda small, fit: ll.gcv(fit),
    "bic": lambda small, fit: ll.bic(fit),
    "known": lambda small, fit: ll.aic_known_variance(fit, 2),
}


@pytest.mark.parametrize("statistic", STATISTICS.values(), ids=STATISTICS)
@pytest.mark.parametrize("m", [1, 3, 9])
def test_many_responses_are_each_fitted_alone(statistic, m):
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(9, 2)), rng.normal(size=(9, m))
    alone = [statistic(ll.ols(X[:, 0], y), ll.ols(X, y)) for y in Y.T]
    together = np.asarray(statistic(ll.ols(X[:, 0], Y), ll.ols(X, Y)))
    assert_allclose(together, np.stack(alone, axis=-1), strict=True)


def test_r_squared_is_about_the_mean_whenever_the_model_can_fit_it(data):
    assert ll.ols("y ~ 0 + A", data).r_squared == pytest.approx(0.60251046)
    assert ll.ols("y ~ A", data).r_squared == pytest.approx(0.60251046)


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([0.1, 0.2, 0.7, 1.3], [0.33, 0.36, 0.51, 0.69], "give y exactly"),
        ([1, 2, 3], [0.1, 0.1, 0.1], "y is constant"),
        ([1, 2], [3, 7], "n = p = 2"),
    ],
)
def test_a_perfect_fit_has_coefficients_but_no_tests(x, y, reason):
    mean, fit = ll.ols(np.empty((len(y), 0)), y), ll.ols(x, y)
    assert_allclose(fit.coef, np.polyfit(x, y, 1)[::-1], atol=1e-12)
    assert list(fit.summary().note) == ["perfect fit"] * 2
    for refused in [
        lambda: ll.f_test(mean, fit),
        lambda: ll.lr_test(mean, fit),
        lambda: ll.anova(mean, fit),
        lambda: ll.t_test(fit, "x1"),
        lambda: ll.aic(fit),
        lambda: ll.bic(fit),
        lambda: ll.gcv(fit),
    ]:
        with pytest.raises(ValueError, match=f"perfect fit.*{reason}"):
            refused()


def test_a_constant_response_has_no_r_squared():
    with pytest.raises(ValueError, match="y is constant"):
        _ = ll.ols([1, 2, 3], [0.1] * 3).r_squared


def test_a_perfect_response_among_many_is_named():
    with pytest.raises(ValueError, match="response 1"):
        ll.aic(ll.ols([1, 2, 3], [[1, 2], [5, 4], [2, 6]]))


def test_an_aliased_fit_predicts_only_where_the_data_decide(data):
    data["twin"] = data.x
    with pytest.warns(UserWarning, match="twin"):
        fit = ll.ols("y ~ x + twin", data)
    assert_allclose(fit.predict(data), fit.fitted)
    assert list(fit.summary().note) == ["", "", "aliased"]
    with pytest.raises(ValueError, match="'twin'.*new rows"):
        fit.predict({"x": [1], "twin": [2]})
