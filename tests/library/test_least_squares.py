import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.support import assert_rate, hat_matrix, problems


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
        (fit.covariance, peer.cov_params()),
        (fit.confint(0.9), peer.conf_int(0.1)),
        (fit.hat_factor() @ fit.hat_factor([2, 0]).T, hat_matrix(X)[:, [2, 0]]),
        (fit.hat_factor(y > 0), fit.hat_factor()[y > 0]),
        (fit.coef_factor @ fit.coef_factor.T, peer.normalized_cov_params),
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
    "linear": lambda small, fit: ll.linear_test(fit, "x1 = 1, x2 = x1").pvalue,
    "stderr of Err": lambda small, fit: ll.kfold_cv(fit, 4, rng=0).stderr,
    "aicc": lambda small, fit: ll.aicc(fit),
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
        lambda: ll.linear_test(fit, "x1 = 0"),
        lambda: fit.confint(),
        lambda: fit.predict_interval([1]),
        lambda: ll.anova(ll.ols("y ~ x", {"x": x, "y": y})),
        lambda: ll.aicc(fit),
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
    with pytest.raises(ValueError, match="'twin'.*new rows"):
        fit.predict_interval({"x": [1], "twin": [2]})


def test_intervals_from_r(dozen):
    fit, new = ll.ols("y ~ x + z", dozen), {"x": 13, "z": 30}
    assert_allclose(fit.confint().loc["x", ["lower", "upper"]], [1.00243007, 1.8714854])
    assert_allclose(fit.covariance.loc["x", "z"], -0.012475153)
    table = fit.predict_interval(new)[["fit", "lower", "upper"]]
    assert_allclose(table, [[21.6931266, 16.5512209, 26.8350322]])
    table = fit.predict_interval(new, kind="mean")
    assert_allclose(table, [[21.6931266, 18.7173713, 24.6688819]])


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_intervals_cover_as_often_as_they_say(level):
    rng = np.random.default_rng(0)
    x, new, covered = np.array([1.0, 2, 3, 5, 9]), 12.0, []
    for errors in 3 * rng.normal(size=(1500, 6)):
        fit, mean = ll.ols(x, 1 + 2 * x + errors[:5]), 1 + 2 * new
        lower, upper = np.vstack(
            [
                fit.confint(level).values,
                fit.predict_interval([new], level, "mean").values[:, 1:],
                fit.predict_interval([new], level).values[:, 1:],
            ]
        ).T
        truth = [1, 2, mean, mean + errors[5]]
        covered.append((lower < truth) & (truth < upper))
    for events in np.transpose(covered):
        assert_rate(events, level)


def test_intervals_keep_the_labels_of_their_rows(data):
    for fit, new in [
        (ll.ols("y ~ x + z", data), data[5:]),
        (ll.ols(data.x, data.y), data.x[5:]),
    ]:
        assert list(fit.predict_interval(new).index) == ["r5", "r6", "r7"]
    row = data[["x", "z"]].iloc[0]
    assert list(ll.ols(data[["x", "z"]], data.y).predict_interval(row).index) == [0]


def test_an_offset_does_not_change_an_interval(data):
    moved = data.assign(x=data.x + 1e12)
    tables = [ll.ols("y ~ x + z", d).predict_interval(d) for d in (data, moved)]
    assert_allclose(*tables, rtol=1e-11)


def test_an_aliased_coefficient_has_no_interval_and_spoils_no_other(data):
    with pytest.warns(UserWarning, match="twin"):
        fit = ll.ols("y ~ x + twin + z", data.assign(twin=data.x))
    plain, names = ll.ols("y ~ x + z", data), ["Intercept", "x", "twin", "z"]
    assert fit.aliased == ("twin",)
    assert_allclose(fit.confint(), plain.confint().reindex(names))
    assert_allclose(fit.covariance, plain.covariance.reindex(names, columns=names))
    new = pd.DataFrame({"x": [9], "twin": [9], "z": [1]})
    assert_allclose(fit.predict_interval(new), plain.predict_interval(new))


@pytest.mark.parametrize("level", [0, 1, 95, -0.5, np.nan, None, "0.95", True])
def test_a_level_is_a_probability(data, level):
    fit = ll.ols("y ~ x", data)
    with pytest.raises(ValueError, match=f"level.*not {level!r}"):
        fit.confint(level)
    with pytest.raises(ValueError, match=f"level.*not {level!r}"):
        fit.predict_interval(data, level)


def test_intervals_refuse_an_unknown_kind_and_many_responses(data):
    with pytest.raises(ValueError, match="'confidence'.*'observation', 'mean'"):
        ll.ols("y ~ x", data).predict_interval(data, kind="confidence")
    fit = ll.ols(data.x, data[["y", "w"]])
    for refused in [
        fit.confint,
        lambda: fit.predict_interval([1]),
        lambda: fit.covariance,
    ]:
        with pytest.raises(ValueError, match="one response, not 2"):
            refused()


def test_editing_a_result_does_not_edit_the_fit(data):
    fit = ll.ols("y ~ x", data)
    for name in ["beta", "se", "residuals", "fitted", "leverage", "coef_factor"]:
        before = getattr(fit, name).copy()
        getattr(fit, name)[:] = 0
        assert_allclose(getattr(fit, name), before)
