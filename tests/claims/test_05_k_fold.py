"""Chapter 5: bias and variance, and what K-fold cross-validation estimates."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import Generator
from scipy.optimize import curve_fit

import lectures_lib as ll
from tests.support import assert_mean, problems, refitted_residuals, seeds


def least_squares(X, y):
    return ll.ols(X, y).predict


def polynomial(motor, degree):
    return ll.ols(f"accel ~ poly(times, {degree})", motor)


@pytest.mark.claim("prop-optimism")
@given(st.integers(0, 2**32 - 1), st.sampled_from(["any", "ols", "ridge"]))
def test_optimism_is_twice_the_trace_over_every_pattern_of_signs(seed, kind):
    rng, n, sigma = np.random.default_rng(seed), 4, 1.5
    mean, X = rng.normal(size=(n, 1)), rng.normal(size=(n, 2))
    errors = sigma * np.array(list(product([-1, 1], repeat=2 * n))).T
    Y, Y_new = mean + errors[:n], mean + errors[n:]
    if kind == "any":
        H = rng.normal(size=(n, n))
        fitted, trace = H @ Y, np.trace(H)
    elif kind == "ols":
        fitted, trace = ll.ols(X, Y).fitted, 3
    else:
        fit = ll.ridge(X, Y, 2.0)
        fitted, trace = fit.fitted, fit.df
    gap = np.sum((Y_new - fitted) ** 2 - (Y - fitted) ** 2, axis=0)
    assert gap.mean() == pytest.approx(2 * sigma**2 * trace)


@pytest.mark.claim("prop-optimism")
def test_optimism_needs_neither_normal_errors_nor_the_right_model():
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 20)
    Y, Y_new = np.exp(x)[:, None] + rng.exponential(size=(2, 20, 40_000)) - 1
    fit = ll.ols(x, Y)
    assert_mean(np.sum((Y_new - fit.fitted) ** 2, axis=0) - fit.rss, 2 * fit.p)


@pytest.mark.claim("alg-k-fold")
@given(problems(spare_rows=10), st.sampled_from([2, 5, 10]), st.integers(0, 99))
def test_err_is_the_sum_over_refitted_folds(problem, k, seed):
    _, X, y = problem
    fit = ll.ols(X, y)
    for cv in (
        ll.kfold_cv(fit, k, rng=seed),
        ll.cross_validate(least_squares, X, y, k, rng=seed),
    ):
        sizes = np.bincount(cv.folds)
        assert len(sizes) == k and np.ptp(sizes) <= 1
        err = np.bincount(cv.folds, refitted_residuals(X, y, cv.folds) ** 2)
        np.testing.assert_allclose(cv.fold_errors, err, rtol=1e-6)
        assert cv.error == pytest.approx(err.sum())
        assert np.all(err >= np.bincount(cv.folds, fit.residuals**2))


@pytest.mark.claim("alg-k-fold")
def test_a_model_that_is_nonlinear_in_its_parameter():
    rng, x = np.random.default_rng(1), np.linspace(0, 2, 23)
    y = np.exp(-1.3 * x) + rng.normal(0, 0.1, len(x))

    def learner(x, y):
        (rate,), _ = curve_fit(lambda x, rate: np.exp(-rate * x), x, y)
        return lambda new: np.exp(-rate * new)

    cv = ll.cross_validate(learner, x, y, 5, rng=0)
    squares = (y - np.exp(-np.outer(np.linspace(1, 2, 20_001), x))) ** 2
    for k in range(5):
        out = cv.folds == k
        best_on_grid = squares[:, ~out].sum(axis=1).argmin()
        expected = squares[best_on_grid, out].sum()
        assert cv.fold_errors[k] == pytest.approx(expected, rel=1e-3)


@pytest.mark.claim("prop-kfold-target")
def test_expected_err_over_every_order_of_six_rows():
    """Shuffled rows are exchangeable, though not independent. The sixth is new."""
    values = np.array([0.0, 1, 3, 4, 9, 20])
    Y = np.array(list(permutations(values))).T

    def median(X, Y):
        return lambda new: np.tile(np.median(Y, axis=0), (len(new), 1))

    def risk(m):
        return np.mean((Y[5] - np.median(Y[:m], axis=0)) ** 2)

    cv = ll.cross_validate(median, np.zeros(5), Y[:5], folds=[0, 1, 0, 2, 1])
    assert cv.error.mean() == pytest.approx(2 * risk(3) + 2 * risk(3) + risk(4))


@pytest.mark.claim("prop-kfold-target")
@pytest.mark.parametrize("k", [2, 5, 10])
def test_err_reads_the_learning_curve_at_the_size_of_the_training_set(k):
    rng, n, p = np.random.default_rng(k), 40, 8
    errors = []
    for _ in range(300):
        fit = ll.ols(rng.normal(size=(n, p - 1)), rng.normal(size=(n, 20)))
        errors.append(ll.kfold_cv(fit, k, rng=rng).error.mean() / n)
    m = n - n // k
    # R(m) for normal predictors, from the mean of an inverse Wishart matrix.
    assert_mean(errors, (1 + 1 / m) * (m - 2) / (m - p - 1))


def test_on_motor_degree_eight_usually_wins_but_not_always():
    motor = ll.load_data("motor")
    fits = [polynomial(motor, degree) for degree in range(1, 17)]
    errors = [[ll.kfold_cv(fit, 5, rng=s).error for fit in fits] for s in range(100)]
    winners = np.argmin(errors, axis=1) + 1
    assert 0.5 < np.mean(winners == 8) < 0.9
    assert winners.max() >= 14


def test_consecutive_folds_make_the_polynomial_extrapolate():
    motor = ll.load_data("motor")
    fit, blocks = polynomial(motor, 8), np.arange(94) * 5 // 94
    X = np.polynomial.legendre.legvander(motor["times"].to_numpy() / 30 - 1, 8)
    refitted = refitted_residuals(X, motor["accel"].to_numpy(), blocks)
    cv = ll.kfold_cv(fit, folds=blocks)
    assert cv.error == pytest.approx(refitted @ refitted)
    assert cv.error / 94 == pytest.approx(7.35e8, rel=0.001)
    mean_of_means = np.mean(cv.fold_errors / np.bincount(blocks))
    assert mean_of_means == pytest.approx(7.7e8, rel=0.01)
    assert ll.kfold_cv(fit, 5, rng=1).error / 94 == pytest.approx(800, rel=0.05)


def test_screening_is_honest_only_inside_the_loop():
    rng = np.random.default_rng(2)

    def screen(X, y):
        return np.argsort(np.abs((y - y.mean()) @ X))[-5:]

    def learner(X, y):
        keep = screen(X, y)
        return lambda new: ll.ols(X[:, keep], y).predict(new[:, keep])

    before, excess = [], []
    for _ in range(80):
        X, y = rng.normal(size=(50, 500)), rng.normal(size=50)
        before.append(ll.kfold_cv(ll.ols(X[:, screen(X, y)], y), 5, rng=rng).error / 50)
        inside = ll.cross_validate(learner, X, y, 5, rng=rng).error / 50
        coef = ll.ols(X[:40, screen(X[:40], y[:40])], y[:40]).coef
        excess.append(inside - (1 + coef @ coef))
    assert np.mean(before) < 0.8
    assert_mean(excess, 0)


@pytest.mark.claim("thm-bias-variance")
@given(seeds)
def test_the_decomposition_for_a_prediction_that_is_not_linear(seed):
    rng = np.random.default_rng(seed)
    new = rng.exponential(size=(5, 1))  # five equally likely responses
    samples = np.array(list(product(rng.normal(size=4), repeat=3)))
    prediction = np.median(samples, axis=1) ** 2
    parts = new.var() + (prediction.mean() - new.mean()) ** 2 + prediction.var()
    assert np.mean((new - prediction) ** 2) == pytest.approx(parts)


@pytest.mark.claim("cor-kfold-in-sample")
@given(seeds, st.integers(1, 3))
def test_in_sample_error_of_least_squares_over_every_pattern_of_signs(seed, slopes):
    rng, n, sigma = np.random.default_rng(seed), 5, 1.5
    mean, X = rng.normal(size=n), rng.normal(size=(n, slopes))
    errors = sigma * np.array(list(product([-1, 1], repeat=2 * n))).T
    fit = ll.ols(X, mean[:, None] + errors[:n])
    misses = np.sum((mean[:, None] + errors[n:] - fit.fitted) ** 2, axis=0)
    assert misses.mean() == pytest.approx((n + fit.p) * sigma**2 + ll.ols(X, mean).rss)


@pytest.mark.claim("prop-kfold-stderr")
def test_variance_of_err_and_its_estimate_over_every_sample_of_six_rows():
    K, Y = 3, np.array(list(product([0.0, 1, 5], repeat=6))).T
    cv = ll.kfold_cv(ll.ols(np.empty((6, 0)), Y), folds=np.arange(6) % K)
    err = np.asarray(cv.fold_errors)
    v, rho = err[0].var(), np.corrcoef(err)[0, 1]
    assert rho > 0
    assert np.var(cv.error) == pytest.approx(K * v * (1 + (K - 1) * rho))
    assert np.mean(cv.stderr**2) == pytest.approx(K * v * (1 - rho))


def stderr_over_true_sd(draw, n, slopes, k):
    rng = np.random.default_rng([n, slopes, k])
    fits = [
        ll.ols(draw(rng, size=(n, slopes)), rng.normal(size=(n, 100)))
        for _ in range(60)
    ]
    results = [ll.kfold_cv(fit, k, rng=rng) for fit in fits]
    squares = np.mean([cv.stderr**2 for cv in results])
    return np.sqrt(squares / np.var([cv.error for cv in results]))


@pytest.mark.parametrize("slopes", [1, 4, 10])
@pytest.mark.parametrize("draw", [Generator.normal, Generator.uniform])
def test_the_standard_error_of_two_folds_falls_short(draw, slopes):
    assert stderr_over_true_sd(draw, 40, slopes, k=2) < 0.9


@pytest.mark.parametrize("k", [5, 10])
@pytest.mark.parametrize("draw", [Generator.normal, Generator.uniform])
def test_the_shortfall_grows_with_the_model_and_fades_with_the_rows(draw, k):
    assert stderr_over_true_sd(draw, 40, 10, k) < 0.85
    assert stderr_over_true_sd(draw, 40, 1, k) > 0.9
    assert stderr_over_true_sd(draw, 400, 10, k) > 0.9


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("draw", [Generator.normal, Generator.exponential])
def test_shared_folds_steady_the_difference_between_similar_models(draw, seed):
    rng = np.random.default_rng(seed)
    X, Y = draw(rng, size=(60, 4)), draw(rng, size=(60, 500))
    small, large = (ll.kfold_cv(ll.ols(X[:, :p], Y), 5, rng=seed) for p in (3, 4))
    paired = np.sqrt(5) * np.std(
        np.asarray(large.fold_errors - small.fold_errors), 0, ddof=1
    )
    assert np.median(paired / np.hypot(small.stderr, large.stderr)) < 0.3


@pytest.mark.parametrize("horizon", [5, 10])
@pytest.mark.parametrize("draw", [Generator.normal, Generator.exponential])
def test_only_training_on_the_past_finds_the_error_of_a_forecast(draw, horizon):
    steps = draw(np.random.default_rng(horizon), size=(60, 4000))
    t, walks = np.arange(60), np.cumsum(steps - steps.mean(), axis=0)

    def nearest(t, y):
        return lambda new: y[abs(new[:, None] - t).argmin(axis=1)]

    pairs = [(t[:start], t[start : start + horizon]) for start in (30, 40, 50)]
    forward = ll.cross_validate(nearest, t, walks, folds=pairs)
    assert_mean(forward.error / (3 * horizon), (horizon + 1) / 2)
    assert ll.cross_validate(nearest, t, walks, 5, rng=0).error.mean() / 60 < 1.5


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("draw", [Generator.normal, Generator.uniform])
def test_the_standard_error_of_a_difference_errs_either_way(draw, seed):
    rng, n = np.random.default_rng(seed), 200
    X, Y = draw(rng, size=(n, 2)), rng.normal(size=(n, 2000))

    def share_of_true_sd(k):
        small, large = (ll.kfold_cv(ll.ols(X[:, :p], Y), k, rng=seed) for p in (1, 2))
        gaps = np.asarray(large.fold_errors - small.fold_errors)
        return np.sqrt(k * gaps.var(axis=0, ddof=1).mean() / gaps.sum(axis=0).var())

    assert share_of_true_sd(2) < 0.9 and share_of_true_sd(10) > 1.1


@pytest.mark.parametrize("degree", [9, 12, 16])
def test_the_last_reading_supplies_most_of_err_in_most_splits(degree):
    fit = polynomial(ll.load_data("motor"), degree)
    splits = [ll.kfold_cv(fit, 5, rng=seed) for seed in range(30)]
    assert np.median([cv.residuals[-1] ** 2 / cv.error for cv in splits]) > 0.5
