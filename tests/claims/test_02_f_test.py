import numpy as np
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from scipy import stats
from scipy.linalg import null_space
from scipy.signal import lfilter
from statsmodels.stats.anova import anova_lm

import lectures_lib as ll
from tests.support import (
    SIGMAS,
    assert_law,
    assert_mean,
    assert_rate,
    exact_rss,
    hat_matrix,
    problems,
    seeds,
)

RUNS = 20_000
ROWS = np.arange(30)
FEW = ROWS < 6


def design(rng, n, p):
    """An intercept and skewed predictors: no result may depend on the design."""
    return np.column_stack([np.ones(n), rng.lognormal(size=(n, p - 1))])


def rejects(x, Y):
    return ll.f_test(ll.ols(np.ones(len(Y)), Y), ll.ols(x, Y)).pvalue < 0.05


def assert_independent(a, b):
    """Each pair of deciles is equally likely."""
    deciles = [10 * (stats.rankdata(draws) - 1) // len(draws) for draws in (a, b)]
    counts = np.bincount((10 * deciles[0] + deciles[1]).astype(int), minlength=100)
    test = stats.chi2_contingency(counts.reshape(10, 10))
    assert test.pvalue > 2 * stats.norm.sf(SIGMAS)


def assert_quoted_size(events, quoted):
    """The quoted sizes are themselves simulated, and rounded to a whole per cent."""
    assert_rate(events, quoted, slack=0.005)


@given(problems())
def test_f_is_the_ratio_of_mean_squares_and_the_shape_of_the_triangle(problem):
    X0, XA, y = problem
    (n, p), q = XA.shape, X0.shape[1]
    small, large = ll.ols(X0, y), ll.ols(XA, y)
    test = ll.f_test(small, large)
    rss0, rssA = exact_rss(X0, y), exact_rss(XA, y)
    F = float((rss0 - rssA) / (p - q) / (rssA / (n - p)))
    cosine = small.residuals @ large.residuals / np.sqrt(small.rss * large.rss)

    assert test.df == (p - q, n - p)
    assert test.statistic == pytest.approx(F)
    assert test.pvalue == pytest.approx(stats.f.sf(F, p - q, n - p))
    assert test.statistic == pytest.approx((n - p) / (p - q) * (cosine**-2 - 1))


@pytest.mark.claim("lem-ftest-coordinates")
@given(problems())
def test_each_leg_has_its_own_coordinates_in_any_fitting_basis(problem):
    X0, XA, y = problem
    (n, p), q = XA.shape, X0.shape[1]
    rng = np.random.default_rng(0)
    U = np.linalg.qr(XA, mode="complete")[0]
    for block in (slice(0, q), slice(q, p), slice(p, n)):
        size = block.stop - block.start
        U[:, block] = U[:, block] @ np.linalg.qr(rng.normal(size=(size, size)))[0]
    w = U.T @ y
    small, large = ll.ols(X0, y), ll.ols(XA, y)

    assert U[:, :q] @ w[:q] == pytest.approx(small.fitted)
    assert np.sum(w[q:p] ** 2) == pytest.approx(small.rss - large.rss)
    assert np.sum(w[p:] ** 2) == pytest.approx(large.rss)


@pytest.mark.claim("lem-rotation")
def test_rotated_normal_noise_is_independent_and_normal():
    rng = np.random.default_rng(1)
    U = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    coordinates = U.T @ rng.normal(scale=2.5, size=(3, RUNS))
    for j in range(3):
        assert_law(coordinates[j], stats.norm(scale=2.5))
        assert_independent(coordinates[j], coordinates[j - 1])


def test_rotated_uniform_noise_is_uncorrelated_but_dependent():
    a, b = np.random.default_rng(2).uniform(-1, 1, size=(2, RUNS))
    assert_mean((a + b) * (a - b), 0)
    with pytest.raises(AssertionError):
        assert_independent(a + b, a - b)


@pytest.mark.claim("thm-f-null")
@pytest.mark.parametrize(("n", "q", "p"), [(4, 1, 2), (9, 2, 5), (30, 3, 5)])
def test_the_null_distributions_are_independent_chi_squared_and_f(n, q, p):
    rng = np.random.default_rng(n)
    X, sigma = design(rng, n, p), 3
    Y = X[:, :q] @ rng.normal(scale=20, size=(q, 1)) + rng.normal(0, sigma, (n, RUNS))
    small, large = ll.ols(X[:, :q], Y), ll.ols(X, Y)
    drop, test = small.rss - large.rss, ll.f_test(small, large)

    assert_law(drop / sigma**2, stats.chi2(p - q))
    assert_law(large.rss / sigma**2, stats.chi2(n - p))
    assert_independent(drop, large.rss)
    assert_law(test.statistic, stats.f(p - q, n - p))
    assert_rate(test.pvalue < 0.05, 0.05)


@pytest.mark.claim("thm-f-power")
@pytest.mark.parametrize(("n", "q", "p"), [(8, 1, 2), (20, 2, 5)])
def test_f_is_noncentral_when_only_the_larger_model_is_true(n, q, p):
    rng = np.random.default_rng(n)
    X, sigma = design(rng, n, p), 2
    mean = X @ np.ones(p)
    delta = np.sum((mean - hat_matrix(X[:, :q]) @ mean) ** 2) / sigma**2
    Y = mean[:, None] + rng.normal(0, sigma, (n, RUNS))
    test = ll.f_test(ll.ols(X[:, :q], Y), ll.ols(X, Y))
    law = stats.ncf(p - q, n - p, delta)

    assert_law(test.statistic[:4000], law)
    assert_rate(test.pvalue < 0.05, law.sf(stats.f.ppf(0.95, p - q, n - p)))


@pytest.mark.claim("thm-f-power")
@pytest.mark.parametrize("d", [1, 3, 10])
def test_power_rises_from_the_level_to_one(d):
    deltas = np.geomspace(1e-6, 80, 60)
    power = stats.ncf.sf(stats.f.ppf(0.95, d, 30), d, 30, deltas)
    assert power[0] == pytest.approx(0.05, abs=1e-6)
    assert np.all(np.diff(power) > 0)
    assert power[-1] > 0.9999


def test_distance_from_the_smaller_model_lowers_power_if_it_leaves_the_larger():
    x, noise = np.linspace(-1, 1, 30), np.random.default_rng(10).normal(size=(30, RUNS))
    straight, bent = (rejects(x, (x + k * x**2)[:, None] + noise) for k in (0, 5))
    assert bent.mean() < straight.mean() - 0.2


def test_a_step_of_a_chain_is_f_distributed_with_the_largest_models_variance():
    rng = np.random.default_rng(8)
    X = design(rng, 9, 6)
    Y = X[:, :2].sum(axis=1, keepdims=True) + rng.normal(size=(9, RUNS))
    small, middle, largest = (ll.ols(X[:, :p], Y) for p in (2, 4, 6))
    F = (small.rss - middle.rss) / 2 / largest.sigma2
    step = ll.anova(*(ll.ols(X[:, :p], Y[:, 0]) for p in (2, 4, 6))).iloc[1]

    assert_law(F, stats.f(2, 3))
    assert step["F"] == pytest.approx(F[0])
    assert step["pvalue"] == pytest.approx(stats.f.sf(F[0], 2, 3))


@pytest.mark.parametrize("df_resid", [3, 30, 300])
@pytest.mark.parametrize("level", [0.01, 0.05])
def test_power_falls_as_the_same_signal_is_spread_over_more_dimensions(df_resid, level):
    d, deltas = np.arange(1, 21)[:, None], np.geomspace(0.1, 30, 20)
    power = stats.ncf.sf(stats.f.isf(level, d, df_resid), d, df_resid, deltas)
    assert np.all(np.diff(power, axis=0) < 0)


@pytest.mark.claim("prop-ftest-linear")
@given(problems(), seeds)
def test_a_linear_hypothesis_is_a_pair_of_nested_models(problem, seed):
    X0, X, y = problem
    (n, p), rng = X.shape, np.random.default_rng(seed)
    d = p - X0.shape[1]
    C, c = rng.normal(size=(d, p)), rng.normal(size=d)
    shifted = y - X @ np.linalg.lstsq(C, c)[0]
    drop = float(exact_rss(X @ null_space(C), shifted) - exact_rss(X, shifted))
    fit = ll.ols(X, y)
    g = C @ fit.coef.to_numpy() - c
    equations = [
        " + ".join(
            f"({w:.17f}) * {name}" for w, name in zip(row, fit.coef.index, strict=True)
        )
        + f" = {value:.17f}"
        for row, value in zip(C, c, strict=True)
    ]
    test = ll.linear_test(fit, ", ".join(equations))

    assert g @ np.linalg.solve(C @ np.linalg.inv(X.T @ X) @ C.T, g) == pytest.approx(
        drop
    )
    assert test.statistic == pytest.approx(drop / d / fit.sigma2)
    assert test.df == (d, n - p)


@pytest.mark.claim("prop-ftest-linear")
@pytest.mark.parametrize(("n", "d", "p"), [(5, 1, 3), (12, 3, 5), (8, 4, 4)])
def test_a_true_linear_hypothesis_gives_the_f_distribution(n, d, p):
    rng = np.random.default_rng(n)
    X, C, beta = design(rng, n, p), rng.normal(size=(d, p)), rng.normal(size=(p, 1))
    fit = ll.ols(X, X @ beta + rng.normal(0, 3, (n, RUNS)))
    g = C @ (fit.coef.to_numpy() - beta)
    drops = np.sum(g * np.linalg.solve(C @ np.linalg.inv(X.T @ X) @ C.T, g), axis=0)
    assert_law(drops / d / fit.sigma2, stats.f(d, n - p))


@pytest.mark.parametrize("seed", range(3))
def test_the_lack_of_fit_test_is_exact_and_its_variance_ignores_the_curve(seed):
    rng = np.random.default_rng(seed)
    group = np.r_[0:5, rng.integers(0, 5, size=9)]
    x, indicators = rng.lognormal(size=5)[group], np.eye(5)[group][:, 1:]
    Y = 2 * x[:, None] + rng.normal(size=(14, RUNS))

    assert_law(ll.f_test(ll.ols(x, Y), ll.ols(indicators, Y)).statistic, stats.f(3, 9))
    assert_mean(ll.ols(indicators, Y + x[:, None] ** 3).sigma2, 1)


@pytest.mark.parametrize("seed", range(6))
def test_skewness_harms_less_than_the_other_failures_over_designs(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(25, 100)
    few = np.arange(n) < n * rng.uniform(0.15, 0.3)
    trend, noise = np.sort(rng.uniform(size=n)), rng.normal(size=(n, RUNS))
    for x in (few, trend, rng.normal(size=(n, 3))):
        assert_rate(rejects(x, rng.exponential(size=(n, RUNS))), 0.05, slack=0.01)
    assert rejects(few, noise * np.where(few, 3, 1)[:, None]).mean() > 0.15
    assert rejects(few, noise * np.where(few, 1, 3)[:, None]).mean() < 0.01
    assert rejects(trend, lfilter([1], [1, -0.6], noise, axis=0)).mean() > 0.25


def test_skewness_matters_for_a_group_of_one_at_a_small_level():
    Y = np.random.default_rng(9).exponential(size=(30, RUNS))
    test = ll.f_test(ll.ols(np.ones(30), Y), ll.ols(ROWS == 0, Y))
    assert np.mean(test.pvalue < 0.001) > 0.01


def test_skewed_errors_barely_change_the_size():
    skewed = np.random.default_rng(3).exponential(size=(30, RUNS))
    assert_rate(rejects(FEW, skewed), 0.047, slack=0.0005)


def test_unequal_variances_change_the_size_in_either_direction():
    noise = np.random.default_rng(4).normal(size=(30, RUNS))
    assert_rate(rejects(FEW, noise), 0.05)
    assert_quoted_size(rejects(FEW, noise * np.where(FEW, 3, 1)[:, None]), 0.26)
    assert rejects(FEW, noise * np.where(FEW, 1, 3)[:, None]).mean() < 0.005


def test_unequal_variances_are_weighted_by_the_other_group():
    noise = np.random.default_rng(5).normal(size=(30, RUNS))
    Y = noise * np.where(FEW, 3, 1)[:, None]
    small, large = ll.ols(np.ones(30), Y), ll.ols(FEW, Y)
    assert_mean(small.rss - large.rss, (24 * 9 + 6 * 1) / 30)
    assert_mean(large.sigma2, (5 * 9 + 23 * 1) / 28)


def test_correlated_errors_look_like_a_trend():
    errors = np.random.default_rng(6).normal(size=(30, RUNS))
    assert_rate(rejects(ROWS, errors), 0.05)
    for i in range(1, 30):
        errors[i] = 0.6 * errors[i - 1] + 0.8 * errors[i]
    assert_quoted_size(rejects(ROWS, errors), 0.32)


def test_useless_predictors_explain_their_share_of_the_dimensions():
    rng = np.random.default_rng(7)
    fit = ll.ols(design(rng, 21, 11), rng.normal(size=(21, RUNS)))
    assert_mean(fit.r_squared, 0.5)


def test_the_penguin_tests_agree_with_statsmodels():
    penguins = ll.load_data("penguins")
    formulas = [
        f"body_mass_g ~ flipper_length_mm{extra}"
        for extra in ("", " + species", " * species")
    ]
    fits = [ll.ols(formula, penguins) for formula in formulas]
    theirs = anova_lm(*(smf.ols(formula, penguins).fit() for formula in formulas))

    assert ll.f_test(*fits[:2]).statistic == pytest.approx(19.26505, abs=5e-6)
    assert ll.f_test(*fits[1:]).statistic == pytest.approx(5.35, abs=0.005)
    assert list(ll.anova(*fits)["F"])[1:] == pytest.approx(list(theirs["F"])[1:])
