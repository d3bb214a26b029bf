"""Chapter 4: the likelihood ratio test."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lectures_lib as ll
from tests.support import assert_law, assert_mean, assert_rate, exact_rss, problems


def mean_and_model(X, Y):
    return ll.ols(np.empty((len(X), 0)), Y), ll.ols(X, Y)


def squared_t_and_lr(n, slope, runs=400):
    """Simple regressions whose predictor and errors have variance 1."""
    x = stats.zscore(np.arange(n))
    Y = slope * x[:, None] + np.random.default_rng(n).normal(size=(n, runs))
    small, large = mean_and_model(x, Y)
    return ll.t_test(large, "x1").statistic ** 2, ll.lr_test(small, large).statistic


def true_size(n, p, d, level=0.05):
    cutoff = stats.chi2.isf(level, d)
    return stats.f.sf((n - p) / d * np.expm1(cutoff / n), d, n - p)


@pytest.mark.claim("thm-mle")
@given(problems(), st.sampled_from([1e-3, 0.1, 1]))
def test_no_other_parameters_have_a_higher_likelihood(problem, step):
    _, X, y = problem
    fit = ll.ols(X, y)
    sigma = np.sqrt(fit.rss / fit.n)
    assert fit.loglik == pytest.approx(stats.norm.logpdf(y, fit.fitted, sigma).sum())

    rng = np.random.default_rng(0)
    shifts = step * rng.normal(size=(50, fit.p)) @ X.T
    factors = np.exp(step * rng.choice([-1, 1], size=(50, 1)))
    for shift, factor in [(shifts, 1), (0, factors), (shifts, factors)]:
        rivals = stats.norm.logpdf(y, fit.fitted + shift, sigma * factor).sum(axis=1)
        assert rivals.max() < fit.loglik


@pytest.mark.claim("thm-mle")
@given(problems())
def test_a_redundant_column_leaves_the_maximum_alone(problem):
    _, X, y = problem
    with pytest.warns(UserWarning, match="Aliased"):
        redundant = ll.ols(np.column_stack([X, 2 * X[:, -1]]), y)
    assert redundant.loglik == pytest.approx(sm.OLS(y, X).fit().llf)


@pytest.mark.claim("prop-sum-of-squares")
@given(problems())
def test_the_sum_of_squares_splits(problem):
    x, y = problem.XA[:, -1], np.abs(problem.y)
    fit = ll.ols(x, y)
    explained = fit.coef["x1"] ** 2 * np.sum((x - x.mean()) ** 2)
    assert fit.rss + explained == pytest.approx(np.sum((y - y.mean()) ** 2))


def test_the_split_needs_an_intercept():
    fit = ll.ols([1, 2], [1, 1], intercept=False)
    assert fit.rss + fit.coef["x1"] ** 2 * 0.5 == pytest.approx(0.38)  # the total is 0


@pytest.mark.claim("thm-lr-f")
@given(problems())
def test_the_statistic_is_a_function_of_f(problem):
    X0, XA, y = problem
    small, large = ll.ols(X0, y), ll.ols(XA, y)
    n, p, d = large.n, large.p, large.p - small.p
    expected = pytest.approx(n * np.log(float(exact_rss(X0, y) / exact_rss(XA, y))))
    assert ll.lr_test(small, large).statistic == expected
    assert 2 * (large.loglik - small.loglik) == expected
    assert n * np.log1p(d * ll.f_test(small, large).statistic / (n - p)) == expected


@pytest.mark.claim("thm-lr-f")
@given(problems())
def test_in_simple_regression_it_is_a_function_of_t(problem):
    small, large = mean_and_model(problem.XA[:, -1], problem.y)
    n, T = large.n, ll.t_test(large, "x1").statistic
    expected = n * np.log1p(T**2 / (n - 2))
    assert 2 * (large.loglik - small.loglik) == pytest.approx(expected)


@pytest.mark.claim("cor-lr-equivalence")
@pytest.mark.parametrize("d", [1, 3])
def test_exact_cutoffs_give_the_same_decisions(d):
    n, rng = 9, np.random.default_rng(d)
    small, large = mean_and_model(rng.normal(size=(n, d)), rng.normal(size=(n, 20_000)))
    f = stats.f.isf(0.05, d, n - large.p)
    rejects = 2 * (large.loglik - small.loglik) > n * np.log1p(d * f / (n - large.p))
    assert_rate(rejects, 0.05)
    assert np.array_equal(rejects, ll.f_test(small, large).pvalue < 0.05)
    assert np.array_equal(rejects, ll.lr_test(small, large).pvalue < 0.05)
    if d == 1:
        assert np.array_equal(rejects, ll.t_test(large, "x1").pvalue < 0.05)


@pytest.mark.claim("lem-lr-gap")
@given(problems())
def test_the_gap_lies_between_its_bounds(problem):
    small, large = ll.ols(problem.X0, problem.y), ll.ols(problem.XA, problem.y)
    n, p = large.n, large.p
    W = (p - small.p) * ll.f_test(small, large).statistic
    gap = ll.lr_test(small, large).statistic - W
    assert -n * W**2 / (2 * (n - p) ** 2) <= gap <= p * W / (n - p)


@pytest.mark.claim("thm-lr-limit")
@pytest.mark.parametrize("scaled_slope", [0, 3])
def test_the_gap_closes_at_and_near_the_null(scaled_slope):
    draws = [squared_t_and_lr(n, scaled_slope / np.sqrt(n)) for n in (30, 300, 3000)]
    gaps = [np.quantile(abs(T2 - lr), 0.9) for T2, lr in draws]
    assert gaps[0] > 3 * gaps[1] > 9 * gaps[2]


@pytest.mark.claim("thm-lr-limit")
@pytest.mark.parametrize("slope", [0.5, 1])
def test_the_gap_grows_for_a_fixed_slope(slope):
    n, c = 3000, slope**2
    T2, lr = squared_t_and_lr(n, slope)
    bias = 5 / n  # the means reach their limits at the rate 1/n
    assert_mean(lr / T2, np.log1p(c) / c, slack=bias)
    assert_mean((T2 - lr) / n, c - np.log1p(c), slack=bias)


@pytest.mark.claim("cor-lr-chi-squared")
def test_the_null_distribution_tends_to_chi_squared():
    rng = np.random.default_rng(0)
    fits = mean_and_model(rng.normal(size=(600, 3)), rng.normal(size=(600, 4000)))
    assert_law(ll.lr_test(*fits).statistic, stats.chi2(3))


@pytest.mark.claim("prop-lr-size")
@pytest.mark.parametrize(
    ("n", "d", "size"),
    [(5, 1, 0.159), (10, 1, 0.089), (20, 1, 0.067), (50, 1, 0.056), (10, 5, 0.330)],
)
def test_the_true_size_of_the_chi_squared_test(n, d, size):
    assert true_size(n, d + 1, d) == pytest.approx(size, abs=5e-4)
    rng = np.random.default_rng(n + d)
    fits = mean_and_model(rng.normal(size=(n, d)), rng.normal(size=(n, 40_000)))
    assert_rate(ll.lr_test(*fits).pvalue_chi2 < 0.05, true_size(n, d + 1, d))


@given(problems())
def test_the_chi_squared_pvalue_is_always_too_small(problem):
    X0, XA, y = problem
    test = ll.lr_test(ll.ols(X0, y), ll.ols(XA, y))
    statistic, pvalue, _ = sm.OLS(y, XA).fit().compare_lr_test(sm.OLS(y, X0).fit())
    assert (test.statistic, test.pvalue_chi2) == pytest.approx((statistic, pvalue))
    assert test.pvalue_chi2 < test.pvalue


def test_the_nuclear_stations():
    nuclear = np.log(ll.load_data("nuclear")[["cap", "cost"]])
    test = ll.lr_test(*mean_and_model(nuclear["cap"], nuclear["cost"]))
    assert (test.statistic, test.pvalue) == pytest.approx((6.0784, 0.0179), abs=5e-5)


@pytest.mark.parametrize("rows_per_coefficient", [5, 10, 50])
def test_no_ratio_of_n_to_p_makes_the_chi_squared_test_safe(rows_per_coefficient):
    p = np.array([2, 100, 1000, 100_000])
    sizes = true_size(rows_per_coefficient * p, p, p - 1)
    assert np.all(np.diff(sizes) > 0) and sizes[-1] > 0.5


def test_the_size_at_ten_rows_for_each_coefficient():
    p = np.array([2, 100, 1000])
    assert true_size(10 * p, p, p - 1) == pytest.approx([0.067, 0.107, 0.32], abs=0.005)


@pytest.mark.claim("thm-wilks")
@pytest.mark.parametrize("d", [1, 3])
@pytest.mark.parametrize(
    ("draw", "loglik"),
    [
        (stats.bernoulli(0.3), stats.bernoulli.logpmf),
        (stats.poisson(2), stats.poisson.logpmf),
        (stats.expon(), lambda y, mean: stats.expon.logpdf(y, scale=mean)),
    ],
)
def test_wilks_for_groups_whose_means_are_equal(draw, loglik, d):
    # In these families the MLE of a mean is the sample mean.
    y = draw.rvs(size=(2000, d + 1, 150), random_state=d)
    apart, pooled = (y.mean(axis=axes, keepdims=True) for axes in (2, (1, 2)))
    statistic = 2 * np.sum(loglik(y, apart) - loglik(y, pooled), axis=(1, 2))
    assert_mean(statistic, d)
    assert_rate(statistic > stats.chi2.isf(0.05, d), 0.05)


@pytest.mark.claim("thm-wilks")
def test_wilks_fails_on_the_edge_of_the_larger_model():
    rng = np.random.default_rng(0)
    small, large = mean_and_model(rng.normal(size=500), rng.normal(size=(500, 4000)))
    allowed = ll.t_test(large, "x1").statistic > 0
    statistic = np.where(allowed, ll.lr_test(small, large).statistic, 0)
    assert_rate(statistic == 0, 0.5)
    assert_rate(statistic > stats.chi2.isf(0.05, 1), 0.025)


def test_flipper_length_helps_to_tell_the_sex_of_a_chinstrap():
    birds = ll.load_data("penguins").query("species == 'Chinstrap'")
    X = sm.add_constant(birds[["body_mass_g", "flipper_length_mm"]].to_numpy(float))
    male = (birds["sex"] == "male").to_numpy(float)
    small, large = (sm.Logit(male, X[:, :p]).fit(disp=False) for p in (2, 3))
    assert 2 * (large.llf - small.llf) == pytest.approx(8.34, abs=0.005)
