"""Chapter 11: influence, and what spoils a test."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import stats

import lectures_lib as ll
from tests.support import assert_rate, problems


@pytest.mark.claim("prop-own-influence")
@given(problems())
def test_cooks_distance_is_the_move_made_by_deleting_a_row(problem):
    _, X, y = problem
    fit = ll.ols(X, y)
    h = fit.leverage
    r = fit.residuals / np.sqrt(fit.sigma2 * (1 - h))
    deleted = [
        np.linalg.lstsq(np.delete(X, i, axis=0), np.delete(y, i))[0]
        for i in range(len(y))
    ]
    moved = np.sum((fit.fitted - deleted @ X.T) ** 2, axis=1)
    assert_allclose(moved / (fit.p * fit.sigma2), r**2 / fit.p * h / (1 - h), atol=1e-8)


@given(problems())
def test_the_leverage_of_a_row_of_totals(problem):
    x, y = problem.XA[:, 1] + 3, problem.y
    n = len(x)
    c = 1 / n + (n - 1) ** 2 * x.mean() ** 2 / (n * x.var())
    fit = ll.ols(np.append(x, x.sum()), np.append(y, 0))  # leverage ignores y
    assert_allclose(1 - fit.leverage[-1], 1 / (1 + c), rtol=1e-6)


def test_entering_every_row_twice_inflates_the_size_of_the_f_test():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(60, 4)), rng.normal(size=(60, 10_000))
    X, Y = np.repeat(X, 2, axis=0), np.repeat(Y, 2, axis=0)
    test = ll.f_test(ll.ols(X[:, :2], Y), ll.ols(X, Y))
    # Both sums of squares double, so F is its honest value times 115/55.
    honest_cut_off = stats.f(2, 115).isf(0.05) * 55 / 115
    assert_rate(test.pvalue < 0.05, stats.f(2, 55).sf(honest_cut_off))


@pytest.mark.parametrize(("n", "p"), [(40, 3), (328, 9)])
def test_most_normal_samples_leave_a_pointwise_band_and_few_a_simultaneous_one(n, p):
    rng = np.random.default_rng(n)
    fit = ll.ols(rng.normal(size=(n, p - 1)), rng.normal(size=(n, 12_000)))
    r = fit.residuals / np.sqrt(np.outer(1 - fit.leverage, fit.sigma2))
    past, fresh = np.split(np.sort(r, axis=0).T, [10_000])
    low, high = np.quantile(past, [0.025, 0.975], axis=0)
    assert np.mean(((fresh < low) | (fresh > high)).any(axis=1)) > 0.5
    furthest_past, furthest_fresh = (
        np.max(abs(draws - past.mean(axis=0)) / past.std(axis=0), axis=1)
        for draws in (past, fresh)
    )
    assert_rate(furthest_fresh > np.quantile(furthest_past, 0.95), 0.05)
