"""The results of Chapter 0, least squares as projection."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lectures_lib as ll
from tests.support import (
    assert_law,
    assert_mean,
    exact,
    exact_coefficients,
    hat_matrix,
    problems,
)

RUNS = 20_000
INCOME = np.append(ll.load_data("engel")["income"][:12], 2000)[:, None] / 1000
N = len(INCOME)


def library_hat_matrix(X):
    """Column j of H is the fit to the jth unit vector."""
    return ll.ols(X, np.eye(len(X))).fitted


@pytest.mark.claim("thm-projection")
@given(problems())
def test_fit_is_the_point_whose_residual_is_exactly_orthogonal(problem):
    _, X, y = problem
    fitted = exact(X) @ exact_coefficients(X, y)
    assert not (exact(X).T @ (exact(y) - fitted)).any()
    assert ll.ols(X, y).fitted == pytest.approx(fitted.astype(float), abs=1e-9)


@pytest.mark.claim("thm-projection")
@given(problems(), st.sampled_from([1e-3, 1, 100]))
def test_every_other_point_is_further_by_pythagoras(problem, step):
    _, X, y = problem
    fit = ll.ols(X, y)
    rival = X @ (fit.coef.to_numpy() + step)
    excess = np.sum((y - rival) ** 2) - fit.rss
    assert excess > 0
    assert excess == pytest.approx(np.sum((fit.fitted - rival) ** 2), rel=1e-5)


@pytest.mark.claim("thm-projection")
@given(problems())
def test_fit_depends_only_on_the_column_space(problem):
    _, X, y = problem
    with pytest.warns(UserWarning, match="Aliased"):
        padded = ll.ols(np.column_stack([X, X[:, 0] + X[:, -1]]), y)
    assert padded.p == X.shape[1]
    assert padded.fitted == pytest.approx(hat_matrix(X) @ y, abs=1e-8)


@pytest.mark.claim("thm-hat-matrix")
@given(problems())
def test_hat_matrix_has_both_formulas_and_is_a_projection(problem):
    X = problem.XA
    n, p = X.shape
    H, Q = library_hat_matrix(X), np.linalg.qr(X).Q
    for same in (Q @ Q.T, X @ np.linalg.solve(X.T @ X, X.T), H.T, H @ H):
        np.testing.assert_allclose(H, same, atol=1e-8)
    for P, rank in [(H, p), (np.eye(n) - H, n - p)]:
        assert np.trace(P) == pytest.approx(rank)
        assert np.linalg.matrix_rank(P, tol=1e-8) == rank
        np.testing.assert_allclose(P, P @ np.linalg.pinv(P, 1e-8), atol=1e-8)


@pytest.mark.claim("prop-leverage")
@given(problems())
def test_leverage_is_the_diagonal_of_h_within_its_bounds(problem):
    _, X, y = problem
    n, p = X.shape
    h = ll.ols(X, y).leverage
    assert h == pytest.approx(np.diag(hat_matrix(X)))
    assert h.sum() == pytest.approx(p)
    assert h.min() >= 1 / n - 1e-12
    assert h.max() < 1


@pytest.mark.claim("prop-leverage")
@given(problems())
def test_leverage_in_simple_regression(problem):
    x = exact(problem.XA[:, -1])
    squares = (x - x.sum() / len(x)) ** 2
    expected = 1 / len(x) + (squares / squares.sum()).astype(float)
    assert ll.ols(problem.XA[:, -1], problem.y).leverage == pytest.approx(expected)


@pytest.mark.claim("prop-leverage")
@given(problems(), st.integers(1, 2))
def test_leverage_is_one_exactly_for_rows_that_hold_up_the_rank(problem, group_size):
    n = len(problem.y)
    X = np.column_stack([problem.XA, np.arange(n) < group_size])
    fit = ll.ols(X, problem.y)
    needed = [np.linalg.matrix_rank(np.delete(X, i, axis=0)) < fit.p for i in range(n)]
    assert sum(needed) == (group_size == 1)
    assert list(fit.leverage > 1 - 1e-10) == needed


@pytest.mark.claim("prop-expected-rss")
@given(problems())
def test_expected_sums_of_squares_exactly(problem):
    # The 2n equally likely errors ±σ√n uᵢ have mean 0 and covariance σ²I.
    X, mu, sigma = problem.X0, problem.y, 1.5
    n, p = X.shape
    H = hat_matrix(X)
    errors = sigma * np.sqrt(n) * np.hstack([np.eye(n), -np.eye(n)])
    fit = ll.ols(X, mu[:, None] + errors)
    explained, missed = np.sum((H @ mu) ** 2), np.sum((mu - H @ mu) ** 2)
    squared_fits = np.sum(fit.fitted**2, axis=0)
    assert squared_fits.mean() == pytest.approx(explained + p * sigma**2)
    assert fit.rss.mean() == pytest.approx(missed + (n - p) * sigma**2)
    assert fit.fitted.var(axis=1) == pytest.approx(sigma**2 * fit.leverage)
    assert fit.residuals.var(axis=1) == pytest.approx(sigma**2 * (1 - fit.leverage))


@pytest.mark.claim("prop-expected-rss")
@pytest.mark.parametrize("law", [stats.norm(), stats.expon(loc=-1)])
def test_estimated_variance_is_unbiased_whatever_the_shape_of_the_errors(law):
    errors = law.rvs((N, RUNS), random_state=np.random.default_rng(0))
    assert_mean(ll.ols(INCOME, 1 + 5 * INCOME + errors).sigma2, 1)


@pytest.mark.parametrize("seed", range(5))
def test_unequal_variances_bias_the_estimate_according_to_leverage(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(size=8 + 4 * seed)
    h = ll.ols(x, rng.normal(size=len(x))).leverage
    for variances, direction in [(h / h.mean(), -1), ((1 / h) / np.mean(1 / h), 1)]:
        errors = np.sqrt(variances)[:, None] * rng.normal(size=(len(x), RUNS))
        expected = (1 - h) @ variances / (len(x) - 2)
        assert_mean(ll.ols(x, errors).sigma2, expected)
        assert np.sign(expected - 1) == direction


def test_a_shock_common_to_all_rows_hides_from_the_residuals():
    rng = np.random.default_rng(1)
    errors = (rng.normal(size=(N, RUNS)) + rng.normal(size=RUNS)) / np.sqrt(2)
    assert_mean(ll.ols(INCOME, errors).sigma2, 0.5)


def test_the_constructions_give_the_named_distributions():
    z = np.random.default_rng(2).normal(size=(8, RUNS))
    U, V = np.sum(z[:3] ** 2, axis=0), np.sum(z[3:] ** 2, axis=0)
    assert_law(U, stats.chi2(3))
    assert_law(z[0] / np.sqrt(V / 5), stats.t(5))
    assert_law((U / 3) / (V / 5), stats.f(3, 5))


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_leverage_of_the_richest_household(degree):
    engel = ll.load_data("engel")
    richest = engel["income"].argmax()
    powers = np.vander(engel["income"] / 1000, degree + 1)
    fit = ll.ols("foodexp ~ poly(income, degree)", engel)
    assert fit.leverage.argmax() == richest
    assert fit.leverage[richest] == pytest.approx(hat_matrix(powers)[richest, richest])
