"""Accuracy on both sides of the switch from Cholesky to reflections."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib._numerics import factorisation
from tests.support import exact, exact_coefficients

N = 2100  # more than one block, and enough for Cholesky to be tried


def fit_and_method(X, y):
    spy = patch.object(
        factorisation, "by_reflections", wraps=factorisation.by_reflections
    )
    with spy as reflections:
        return ll.ols(X, y), "reflections" if reflections.called else "Cholesky"


@pytest.mark.parametrize("noise", [1e-5, 1])
@pytest.mark.parametrize(
    ("gap", "method", "rtol"),
    [
        (1, "Cholesky", 1e-13),
        (0.042, "Cholesky", 1e-11),  # κ = 48
        (0.038, "reflections", 1e-12),  # κ = 53
        (1e-6, "reflections", 1e-8),
    ],
)
def test_agrees_with_exact_arithmetic(gap, method, rtol, noise):
    u, v, e = np.random.default_rng(0).normal(size=(3, N))
    X = np.column_stack([np.ones(N), 100 + u, 1e-6 * (u + gap * v)])
    y = 2 * u + v + noise * e
    fit, used = fit_and_method(X, y)
    assert used == method

    beta, A = exact_coefficients(X, y), exact(X)
    residuals = (exact(y) - A @ beta).astype(float)
    assert_allclose(fit.coef, beta.astype(float), rtol=rtol)
    assert_allclose(fit.residuals, residuals, atol=2e-15 / gap * np.abs(y).max())
    assert_allclose(fit.rss, residuals @ residuals, rtol=rtol + 1e-15 / noise / gap)
    columns = [exact_coefficients(X, np.arange(N) == row) for row in (0, N - 1)]
    leverage = np.sum(A[[0, -1]] * columns, axis=1).astype(float)
    assert_allclose(fit.leverage[[0, -1]], leverage, rtol=rtol)


def test_a_perfect_fit_is_seen_through_cholesky():
    X = np.random.default_rng(0).normal(size=(N, 2)) @ [[1, 1], [0, 0.05]]
    fit, method = fit_and_method(X, X @ [0.1, 0.7] + 0.3)
    assert (method, fit.rss) == ("Cholesky", 0)


def test_a_column_of_rounding_noise_is_aliased_though_well_conditioned():
    x, y = np.random.default_rng(0).normal(size=(2, N))
    with pytest.warns(UserWarning, match="'x1'"):
        fit = ll.ols(np.column_stack([0.1 * x / x, x]), y)
    assert_allclose(fit.residuals, ll.ols(x, y).residuals)


@pytest.mark.parametrize("unit", [1e-170, 1e-160, 1e-130, 1e130])
def test_squares_that_underflow_are_not_used(unit):
    x, z, y = np.random.default_rng(0).normal(size=(3, N))
    fit, plain = (ll.ols(np.column_stack([u * x, z]), y) for u in (unit, 1))
    assert_allclose(fit.stderr * [1, unit, 1], plain.stderr, rtol=1e-12)


@pytest.mark.parametrize(
    ("row", "size", "method"),
    [(0, 1, "Cholesky"), (1, 1, "reflections"), (1, 1e5, "reflections")],
)
def test_a_sample_that_misleads_changes_only_the_method(row, size, method):
    """Row 0 is in the sample and row 1 is not: it hides a rare level, or a far row."""
    x, z, y = np.random.default_rng(0).normal(size=(3, 5 * factorisation.SAMPLE))
    X = np.column_stack([np.ones_like(x), x, z if size > 1 else 0 * z])
    X[row, 1:] += size
    fit, used = fit_and_method(X, y)
    assert used == method
    assert_allclose(fit.coef, exact_coefficients(X, y).astype(float), rtol=1e-10)


@pytest.mark.parametrize(("n", "method"), [(122, "reflections"), (123, "Cholesky")])
def test_a_nearly_square_design_goes_straight_to_reflections(n, method):
    X, y = np.split(np.random.default_rng(0).normal(size=(n, 61)), [60], axis=1)
    fit, used = fit_and_method(X, y[:, 0])
    assert used == method
    expected = np.linalg.lstsq(np.column_stack([np.ones(n), X]), y[:, 0])[0]
    assert_allclose(fit.coef, expected, atol=1e-13)
