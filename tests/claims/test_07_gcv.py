"""Chapter 7: generalized cross-validation, and where it parts from leave-one-out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import lectures_lib as ll
from tests.support import (
    assert_mean,
    exact_rss,
    hat_matrix,
    problems,
    refitted_residuals,
    seeds,
)


def refitted_cv(X, y):
    return np.sum(refitted_residuals(X, y, np.arange(len(y))) ** 2)


def polynomials(data, response, predictor, highest):
    terms = ["1"] + [f"poly({predictor}, {k})" for k in range(1, highest + 1)]
    return [ll.ols(f"{response} ~ {term}", data) for term in terms]


def rotation(angle):
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def choice(criterion, fits):
    return np.argmin([criterion(fit) for fit in fits])


@given(problems())
def test_gcv_gives_every_row_the_average_leverage(problem):
    _, X, y = problem
    average = np.trace(hat_matrix(X)) / len(y)
    assert average == pytest.approx(X.shape[1] / len(y))
    expected = float(exact_rss(X, y)) / (1 - average) ** 2
    assert ll.gcv(ll.ols(X, y)) == pytest.approx(expected)


@pytest.mark.claim("prop-gcv-equal-leverage")
@given(problems())
def test_ratio_of_cv_to_gcv_is_a_weighted_average(problem):
    _, X, y = problem
    fit = ll.ols(X, y)
    weights = ((1 - fit.p / fit.n) / (1 - fit.leverage)) ** 2
    ratio = refitted_cv(X, y) / ll.gcv(fit)
    assert ratio == pytest.approx(np.average(weights, weights=fit.residuals**2))
    assert weights.min() <= ratio <= weights.max()


@pytest.mark.claim("prop-gcv-equal-leverage")
@given(st.integers(1, 4), st.integers(2, 6), seeds)
def test_gcv_equals_cv_for_groups_of_equal_size(groups, size, seed):
    X = np.eye(groups).repeat(size, axis=0)
    y = np.random.default_rng(seed).normal(size=len(X))
    assert ll.gcv(ll.ols(X, y, intercept=False)) == pytest.approx(refitted_cv(X, y))


@pytest.mark.claim("exa-gcv-no-bound")
@pytest.mark.parametrize(
    ("y", "cv"), [([1, -1, 0, 0, 0, 0], 8), ([0, 0, 1, -1, 0, 0], 32 / 9)]
)
def test_cv_can_lie_on_either_side_of_gcv(y, cv):
    fit = ll.ols([0, 0, 1, 1, 1, 1], y)
    assert fit.leverage == pytest.approx([1 / 2] * 2 + [1 / 4] * 4)
    assert (ll.loo_cv(fit), ll.gcv(fit)) == pytest.approx((cv, 9 / 2))


@pytest.mark.claim("prop-gcv-means")
@given(problems())
def test_exact_means_of_gcv_and_cv(problem):
    # Both are quadratic forms in the errors, so each mean is a sum over unit vectors.
    X = problem.XA
    n, p = X.shape
    fit = ll.ols(X, np.eye(n))
    mean_gcv, mean_cv = ll.gcv(fit).sum(), ll.loo_cv(fit).sum()
    assert mean_gcv == pytest.approx(n + p + p**2 / (n - p))
    assert mean_cv == pytest.approx(np.sum(1 / (1 - np.diag(hat_matrix(X)))))
    assert mean_cv > mean_gcv


@pytest.mark.claim("prop-gcv-means")
def test_simulated_means_with_skewed_errors_and_uneven_leverage():
    n, p, sigma = 20, 3, 2
    X = np.vander(stats.lognorm.ppf((np.arange(n) + 0.5) / n, s=1), p)
    errors = sigma * (np.random.default_rng(7).exponential(size=(n, 40_000)) - 1)
    fit = ll.ols(X, (X @ [1, -2, 3])[:, None] + errors)
    assert_mean(ll.gcv(fit), sigma**2 * (n + p + p**2 / (n - p)))
    assert_mean(ll.loo_cv(fit), np.sum(sigma**2 / (1 - np.diag(hat_matrix(X)))))


@given(problems())
def test_gcv_prefers_the_larger_model_above_a_threshold_on_f(problem):
    small, large = ll.ols(problem.X0, problem.y), ll.ols(problem.XA, problem.y)
    n, q, p = large.n, small.p, large.p
    prefers_large = ll.gcv(large) < ll.gcv(small)
    assert prefers_large == (large.rss / small.rss < ((n - p) / (n - q)) ** 2)
    assert prefers_large == (ll.f_test(small, large).statistic > 2 + (p - q) / (n - p))


@given(problems(), seeds)
def test_rotation_changes_cv_but_not_gcv(problem, seed):
    _, X, y = problem
    U = stats.ortho_group.rvs(len(y), random_state=seed)
    fit, rotated = ll.ols(X, y), ll.ols(U @ X, U @ y, intercept=False)
    assert ll.gcv(rotated) == pytest.approx(ll.gcv(fit))
    assert ll.loo_cv(rotated) != pytest.approx(ll.loo_cv(fit))


@given(problems())
def test_gcv_is_cv_after_rotations_that_equalise_the_leverages(problem):
    _, X, y = problem
    n, p = X.shape
    rows = np.column_stack([np.linalg.qr(X)[0], y])

    def excess(angle, pair):
        return np.sum((rotation(angle) @ rows[pair])[0, :p] ** 2) - p / n

    for _ in range(n):
        leverage = np.sum(rows[:, :p] ** 2, axis=1)
        if min(leverage.max() - p / n, p / n - leverage.min()) < 1e-10:
            break
        pair = [leverage.argmax(), leverage.argmin()]
        angle = optimize.brentq(excess, 0, np.pi / 2, args=(pair,))
        rows[pair] = rotation(angle) @ rows[pair]
    assert refitted_cv(rows[:, :p], rows[:, p]) == pytest.approx(ll.gcv(ll.ols(X, y)))


def test_a_group_of_one_row_breaks_cv_but_not_gcv():
    X, y = np.eye(3)[[0, 0, 1, 1, 1, 2]], np.array([1, 2, 4, 4, 7, 100])
    before = ll.ols(X[:-1, :-1], y[:-1], intercept=False)
    after = ll.ols(X, y, intercept=False)
    assert ll.gcv(after) == pytest.approx(ll.gcv(before) * (6 / 5) ** 2)
    with pytest.raises(ValueError, match="leverage 1"):
        ll.loo_cv(after)


def test_the_criteria_part_on_engel():
    engel = ll.load_data("engel")
    fits = polynomials(engel, "foodexp", "income", 6)
    richest = [fit.leverage[engel["income"].argmax()] for fit in fits[1:4]]
    assert richest == pytest.approx([0.25, 0.89, 0.995], abs=0.005)
    assert (choice(ll.loo_cv, fits), choice(ll.gcv, fits)) == (2, 6)
    assert ll.loo_cv(fits[6]) / len(engel) == pytest.approx(2.0e9, rel=0.025)
    assert ll.gcv(fits[6]) / len(engel) == pytest.approx(1.0e4, rel=0.005)


def test_the_criteria_agree_on_logged_engel():
    fits = polynomials(np.log(ll.load_data("engel")), "foodexp", "income", 6)
    assert (choice(ll.loo_cv, fits), choice(ll.gcv, fits)) == (2, 2)


def test_gcv_picks_degree_12_on_motor():
    fits = polynomials(ll.load_data("motor"), "accel", "times", 20)
    assert choice(ll.gcv, fits) == 12


@pytest.mark.parametrize(("n", "p"), [(40, 20), (30, 10), (100, 40)])
@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, size: rng.normal(size=size),
        lambda rng, size: rng.uniform(-(3**0.5), 3**0.5, size),
    ],
)
def test_gcv_and_cv_follow_the_test_error_and_not_the_in_sample_error(draw, n, p):
    rng, rows = np.random.default_rng(p), []
    for _ in range(150):
        fit = ll.ols(draw(rng, (n, p - 1)), rng.normal(size=(n, 20)))
        test = 1 + np.sum(np.asarray(fit.coef) ** 2, axis=0)
        rows.append([test, ll.gcv(fit) / n, ll.loo_cv(fit) / n])
    test, gcv, cv = np.mean(rows, axis=(0, 2))
    assert (gcv, cv) == pytest.approx((test, test), rel=0.06)
    assert abs(gcv - test) < abs(gcv - (1 + p / n)) / 2


@pytest.mark.parametrize("n", [500, 2000])
@pytest.mark.parametrize("spread", [abs, lambda x: np.exp(1.5 * x)])
def test_unequal_variance_leaves_the_scores_close_but_not_the_choices(spread, n):
    x = np.linspace(-1, 1, n)
    Y = spread(x)[:, None] * np.random.default_rng(n).normal(size=(n, 400))
    fits = [ll.ols(np.vander(x, p), Y) for p in range(2, 7)]
    cv, gcv = (np.array([score(fit) for fit in fits]) for score in (ll.loo_cv, ll.gcv))
    assert abs(cv / gcv - 1).max() < 20 / n
    assert np.mean(cv.argmin(axis=0) != gcv.argmin(axis=0)) > 0.1


@pytest.mark.parametrize(("n", "p"), [(40, 10), (40, 20), (60, 20)])
@pytest.mark.parametrize("skewed", [stats.lognorm(1), stats.chi2(1)])
def test_with_skewed_predictors_gcv_falls_short_of_the_test_error(skewed, n, p):
    rng, rows = np.random.default_rng([n, p]), []
    for _ in range(150):
        X = (skewed.rvs((n, p - 1), random_state=rng) - skewed.mean()) / skewed.std()
        fit = ll.ols(X, rng.normal(size=(n, 20)))
        test = 1 + np.sum(np.asarray(fit.coef) ** 2, axis=0)
        rows.append([test, ll.gcv(fit) / n, ll.loo_cv(fit) / n])
    test, gcv, cv = np.mean(rows, axis=(0, 2))
    assert gcv < 0.95 * test
    assert cv == pytest.approx(test, rel=0.08)
