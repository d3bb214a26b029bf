"""Chapter 8: Akaike's information criterion."""

from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lectures_lib as ll
from tests.support import assert_mean, assert_rate, exact_rss, hat_matrix, problems

variances = st.floats(0.01, 100)


def chain(X, Y):
    return [ll.ols(X[:, :j], Y) for j in range(X.shape[1] + 1)]


def threshold(n, p, d):
    return (n - p) / d * np.expm1(2 * d / n)


def chosen_dimensions(n, largest=10, draw="normal", designs=100, sigma=lambda X: 1):
    """The choices of LOO, GCV and AIC, each with a row of 20 samples for a design."""
    rng, chosen = np.random.default_rng(n + largest), []
    for _ in range(designs):
        X = getattr(rng, draw)(size=(n, largest - 1))
        errors = sigma(X) * rng.normal(size=(n, 20))
        fits = chain(X, (X[:, :3] @ [1, 0.5, 0.25])[:, None] + errors)
        scores = [[score(fit) for fit in fits] for score in (ll.loo_cv, ll.gcv, ll.aic)]
        chosen.append(1 + np.argmin(scores, axis=1))
    return np.swapaxes(chosen, 0, 1)


@pytest.mark.claim("prop-aic-known")
@given(problems(), variances)
def test_known_variance_aic_is_an_affine_map_of_the_definition(problem, sigma2):
    _, X, y = problem
    loglik = stats.norm.logpdf(y, hat_matrix(X) @ y, np.sqrt(sigma2)).sum()
    constant = len(y) * np.log(2 * np.pi * sigma2)
    rescaled = constant + ll.aic_known_variance(ll.ols(X, y), sigma2) / sigma2
    assert rescaled == pytest.approx(-2 * loglik + 2 * X.shape[1])


@pytest.mark.claim("cor-aic-unbiased")
@pytest.mark.parametrize("p", [2, 4, 7])
def test_it_is_unbiased_for_new_error_even_if_wrong_or_not_normal(p):
    n, sigma, rng = 20, 1.5, np.random.default_rng(p)
    X = np.column_stack([np.ones(n), rng.normal(size=(n, 6))])
    mu = X[:, 1:4] @ [1, 0.5, 0.25]
    Y, Y_new = mu[:, None] + sigma * (rng.exponential(size=(2, n, 20_000)) - 1)
    fit = ll.ols(X[:, :p], Y)
    expected = (n + p) * sigma**2 + np.sum((mu - hat_matrix(X[:, :p]) @ mu) ** 2)
    assert_mean(ll.aic_known_variance(fit, sigma**2), expected)
    assert_mean(np.sum((Y_new - fit.fitted) ** 2, axis=0), expected)


@pytest.mark.claim("prop-aic-unknown")
@given(problems())
def test_unknown_variance_aic_and_its_constants(problem):
    _, X, y = problem
    (n, p), fit = X.shape, ll.ols(X, y)
    short_form = n * np.log(float(exact_rss(X, y)) / n) + 2 * p
    assert ll.aic(fit) == pytest.approx(short_form + n * np.log(2 * np.pi) + n + 2)
    assert ll.aic(fit) - 2 == pytest.approx(sm.OLS(y, X).fit().aic)
    assert ll.bic(fit) == pytest.approx(ll.aic(fit) + (p + 1) * (np.log(n) - 2))


def test_the_constants_of_r():
    """AIC, extractAIC and BIC of lm(body_mass_g ~ bill_depth_mm), from R 4.2.2."""
    birds = ll.load_data("penguins").query("species == 'Chinstrap' and sex == 'female'")
    fit = ll.ols(birds.bill_depth_mm, birds.body_mass_g)
    short_form = fit.n * np.log(fit.rss / fit.n) + 2 * fit.p
    expected = pytest.approx([480.2698117, 381.7819914, 484.8488933], abs=1e-7)
    assert [ll.aic(fit), short_form, ll.bic(fit)] == expected


@given(problems(), variances)
def test_the_two_errors_of_the_taylor_argument(problem, sigma2):
    fit = ll.ols(problem.XA, problem.y)
    u = fit.p / fit.n
    errors = u**2 * (3 - 2 * u) * ll.gcv(fit) + 2 * fit.p * (fit.rss / fit.n - sigma2)
    assert ll.gcv(fit) - ll.aic_known_variance(fit, sigma2) == pytest.approx(errors)


@pytest.mark.claim("prop-gcv-aic")
@given(problems())
def test_the_extra_penalty_is_bounded_and_increasing(problem):
    fits, n = chain(problem.XA[:, 1:], problem.y), len(problem.y)
    p, constant = np.arange(1, len(fits) + 1), n * np.log(2 * np.pi) + n + 2
    r = np.array([n * np.log(ll.gcv(fit) / n) - ll.aic(fit) + constant for fit in fits])
    assert np.all(p**2 / n < r) and np.all(r < p**2 / (n - p))
    assert np.all(np.diff(r) > 0)


@pytest.mark.claim("thm-gcv-smaller")
@given(st.integers(7, 30), st.integers(0, 2**32 - 1))
def test_gcv_never_picks_a_larger_subset_than_aic(n, seed):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(size=(n, 4)), rng.normal(size=(n, 200))
    subsets = [list(s) for size in range(5) for s in combinations(range(4), size)]
    fits = [ll.ols(X[:, subset], Y) for subset in subsets]
    p = np.array([fit.p for fit in fits])
    by_gcv, by_aic = (
        p[np.argmin([score(fit) for fit in fits], axis=0)] for score in (ll.gcv, ll.aic)
    )
    assert np.all(by_gcv <= by_aic)
    assert np.any(by_gcv < by_aic)


@pytest.mark.claim("thm-aic-f")
@given(problems())
def test_aic_and_gcv_are_thresholds_for_f(problem):
    Y = np.random.default_rng(0).normal(size=(len(problem.y), 500))
    small, large = ll.ols(problem.X0, Y), ll.ols(problem.XA, Y)
    n, p, d = large.n, large.p, large.p - small.p
    F = ll.f_test(small, large).statistic
    assert 0 < np.mean(ll.aic(large) < ll.aic(small)) < 1
    assert np.array_equal(ll.aic(large) < ll.aic(small), threshold(n, p, d) < F)
    assert np.array_equal(ll.gcv(large) < ll.gcv(small), 2 + d / (n - p) < F)


@pytest.mark.claim("thm-aic-f")
@pytest.mark.parametrize(("d", "limit"), [(1, 0.157), (2, 0.135), (8, 0.042)])
def test_the_level_that_aic_implies(d, limit):
    def level(n):
        return stats.f.sf(threshold(n, d + 1, d), d, n - d - 1)

    assert level(10**7) == pytest.approx(stats.chi2.sf(2 * d, d), abs=1e-5)
    assert level(10**7) == pytest.approx(limit, abs=5e-4)
    rng = np.random.default_rng(d)
    X, Y = rng.normal(size=(50, d)), rng.normal(size=(50, 20_000))
    assert_rate(ll.aic(ll.ols(X, Y)) < ll.aic(ll.ols(X[:, :0], Y)), level(50))


@pytest.mark.parametrize(
    ("n", "largest", "draw", "agreement"),
    [
        (20, 10, "normal", 0.57),
        (50, 10, "normal", 0.81),
        (200, 10, "normal", 0.94),
        (1000, 10, "normal", 0.98),
        (30, 25, "normal", 0.21),
        (50, 10, "lognormal", 0.69),
    ],
)
def test_how_often_the_three_criteria_agree(n, largest, draw, agreement):
    loo, gcv, aic = chosen_dimensions(n, largest, draw)
    # Samples on one design are dependent, so each design counts as one draw.
    assert_mean(np.mean((loo == gcv) & (gcv == aic), axis=1), agreement, slack=0.005)


def test_unequal_variances_part_loo_from_gcv_and_aic():
    # With σ = |x| for a useless normal x, its drop in RSS tends to E[x⁴]χ² = 3χ².
    # LOO charges 2E[x⁴] = 6 for it, and the other two charge 2E[x²] = 2.
    chosen = chosen_dimensions(1000, largest=5, sigma=lambda X: abs(X[:, [3]]))
    for dimensions, penalty in zip(chosen, [6, 2, 2], strict=True):
        kept = np.mean(dimensions == 5, axis=1)
        assert_mean(kept, stats.chi2.sf(penalty / 3, 1), slack=0.005)


def test_no_criterion_is_consistent():
    # In the limit the true model wins when six partial sums of χ² - 2 are all negative.
    steps = np.random.default_rng(0).chisquare(1, size=(200_000, 6)) - 2
    limit = np.mean(steps.cumsum(axis=1).max(axis=1) < 0)
    for chosen in chosen_dimensions(1000):
        assert_mean(np.mean(chosen == 4, axis=1), limit, slack=0.005)


@pytest.mark.claim("thm-aicc")
@pytest.mark.parametrize(("n", "p"), [(20, 5), (12, 2), (40, 25)])
def test_the_exact_small_sample_penalty(n, p):
    rng = np.random.default_rng(0)
    Y, Y_new = rng.normal(size=(2, n, 20_000))
    fit = ll.ols(rng.normal(size=(n, p - 1)), Y)
    new = stats.norm.logpdf(Y_new, fit.fitted, np.sqrt(fit.rss / n)).sum(axis=0)
    assert_mean(2 * (fit.loglik - new), 2 * (p + 1) * n / (n - p - 2))
    assert_mean(ll.aicc(fit) + 2 * new, 0)


@pytest.mark.claim("prop-kl")
@pytest.mark.parametrize(
    "rival", [stats.norm(0.3), stats.norm(0, 2), stats.t(3), stats.logistic(0, 0.55)]
)
def test_the_true_density_has_the_best_expected_log_likelihood(rival):
    truth = stats.norm()
    assert truth.expect(truth.logpdf) > truth.expect(rival.logpdf, lb=-30, ub=30)


def test_the_optimism_of_a_likelihood_that_is_not_normal_tends_to_2k():
    # Poisson counts in three groups, each with its own mean.
    means, size = np.array([2.0, 5, 9]), 200
    totals = np.random.default_rng(0).poisson(size * means, size=(2, 100_000, 3))
    assert_mean(
        2 * ((totals[0] - totals[1]) * np.log(totals[0] / size / means)).sum(1), 6
    )


@given(st.integers(9, 30), st.integers(0, 2**32 - 1))
def test_aicc_never_picks_a_larger_model_than_gcv(n, seed):
    rng = np.random.default_rng(seed)
    fits = chain(rng.normal(size=(n, 5)), rng.normal(size=(n, 500)))
    by_aicc, by_gcv = (np.argmin([c(f) for f in fits], 0) for c in (ll.aicc, ll.gcv))
    assert np.all(by_aicc <= by_gcv) and np.any(by_aicc < by_gcv)


def test_the_averaged_density_behind_bic():
    n, p, rng = 15, 4, np.random.default_rng(0)
    X, y = np.sqrt(n) * np.linalg.qr(rng.normal(size=(n, p)))[0], rng.normal(size=n)
    fit = ll.ols(X, y, intercept=False)
    averaged = stats.multivariate_normal(cov=np.eye(n) + X @ X.T).logpdf(y)
    penalty = p * np.log(n + 1) + n / (n + 1) * np.sum(fit.coef**2)
    assert -2 * averaged == pytest.approx(n * np.log(2 * np.pi) + fit.rss + penalty)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("correlation", [0, 0.3])
def test_bic_wins_on_a_sparse_truth_and_aic_on_a_fading_one(seed, correlation):
    n, runs, rng = 1000, 200, np.random.default_rng(seed)
    X = np.sqrt(1 - correlation) * rng.normal(size=(n, 30))
    X += np.sqrt(correlation) * rng.normal(size=(n, 1))
    truths = {0: 1 / np.arange(1, 31), 1: np.r_[1, 0.5, 0.25, np.zeros(27)]}
    for winner, slopes in truths.items():
        mean = (X @ slopes)[:, None]
        fits = chain(X, mean + rng.normal(size=(n, runs)))
        excess = np.array([np.mean((fit.fitted - mean) ** 2, axis=0) for fit in fits])
        picks = [np.argmin([c(f) for f in fits], axis=0) for c in (ll.aic, ll.bic)]
        assert excess[picks, np.arange(runs)].mean(axis=1).argmin() == winner


def test_gcv_holds_with_a_few_spare_rows_but_is_sometimes_fooled_with_one():
    with_five, with_one = (
        np.mean(chosen_dimensions(30, largest, designs=40)[1] >= 20)
        for largest in (25, 29)
    )
    assert with_five < 0.08
    assert 0.12 < with_one < 0.3
