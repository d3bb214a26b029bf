import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.support import (
    exact_coefficients,
    exact_held_out_residuals,
    problems,
    refitted_residuals,
)


def test_reference_values(data):
    X = data[["x", "z", "w"]]
    fit, path = ll.ridge(X, data.y, 5), ll.ridge_path(X, data.y, [5, 0])
    assert_allclose([ll.loo_cv(fit), path.loo[0]], 10.345969)
    assert_allclose([ll.gcv(fit), path.gcv[0]], 9.015881)
    assert_allclose([ll.gcv(ll.ridge(X, data.y, 0)), path.gcv[1]], 6.315214)
    assert_allclose(path[["penalty", "df"]], [[5, fit.df], [0, 4]])


@given(problems(), st.sampled_from([1e-3, 1, 100]))
def test_agrees_with_the_normal_equations(problem, penalty):
    _, X, y = problem
    prior = penalty * np.diag(np.arange(X.shape[1]) > 0)
    operator = np.linalg.solve(X.T @ X + prior, X.T)
    fit, H = ll.ridge(X[:, 1:], y, penalty), X @ operator
    assert_allclose(fit.coef, operator @ y, rtol=1e-6)
    assert_allclose(fit.predict(X[:, 1:]), H @ y, rtol=1e-6)
    assert_allclose([fit.fitted, fit.residuals], [H @ y, y - H @ y], atol=1e-6)
    assert_allclose(fit.df_resid, len(y) - np.trace(H))
    assert_allclose(fit.leverage, np.diag(H))
    assert_allclose([fit.df, fit.rss], [np.trace(H), np.sum((y - H @ y) ** 2)])
    folds = np.arange(len(y)) % 3
    expected = refitted_residuals(X, y, folds, penalty)
    assert_allclose(ll.kfold_cv(fit, folds=folds).residuals, expected, rtol=1e-6)


def hard_designs():
    x, z = np.arange(1.0, 9), np.array([2.0, 7, 1, 8, 2, 8, 1, 9])
    noise = np.random.default_rng(0).normal(size=(8, 12))
    return {
        "large near twins": np.column_stack([1e8 * x, 1e8 * x + z]),
        "twins to twelve digits": np.column_stack([x, z, x + z + 1e-11 * noise[:, 0]]),
        "large twins": np.column_stack([1e12 * x, 1e12 * x, z]),
        "mixed units": noise[:, :4] * [1e-6, 1e12, 1, 1e6],
        "offset": np.column_stack([1e12 + x, z]),
        "constant and zeros": np.column_stack([x, np.full(8, 3), np.zeros(8)]),
        "a level of one row": np.column_stack([x, x == 3]),
        "wide": noise,
        "no columns": noise[:, :0],
    }


@pytest.mark.parametrize("X", hard_designs().values(), ids=hard_designs())
def test_agrees_with_exact_arithmetic(data, X):
    full, penalties = np.column_stack([np.ones(8), X]), [1e-9, 1, 1e6]
    path = ll.ridge_path(X, data.y, penalties)
    for penalty, from_path in zip(penalties, path.loo, strict=True):
        fit = ll.ridge(X, data.y, penalty)
        deleted = exact_held_out_residuals(full, data.y, np.arange(8), penalty)
        assert_allclose([ll.loo_cv(fit), from_path], deleted @ deleted, rtol=1e-6)
        expected = exact_coefficients(full, data.y, penalty).astype(float)
        assert_allclose(fit.coef, expected, rtol=1e-5, atol=1e-30)


@pytest.mark.parametrize("seed", range(20, 50))
def test_far_rows_near_twins_and_mixed_units_together(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(6, 4)), rng.normal(size=6)
    X[0, 0], penalty = 10 ** rng.uniform(2, 9), 10 ** rng.uniform(-3, 3)
    X[:, 1] = X[:, 2] + 10 ** rng.uniform(-13, 2) * X[:, 1]
    X[:, 3] *= 10 ** rng.uniform(-8, 8)
    full = np.column_stack([np.ones(6), X])
    expected = exact_held_out_residuals(full, y, range(6), penalty)
    assert_allclose(ll.loo_cv(ll.ridge(X, y, penalty)), expected @ expected)


def test_a_long_path_with_a_precarious_row_late_in_it():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(700, 2)), rng.normal(size=700)
    X[600, 0] = 1e9
    expected = [ll.loo_cv(ll.ridge(X, y, penalty)) for penalty in (0, 50)]
    assert_allclose(ll.ridge_path(X, y, [0, 50]).loo, expected)


def test_many_responses(data):
    X, Y = data[["x", "z"]], data[["y", "w"]]
    alone = [ll.ridge(X, Y[name], 2) for name in Y]
    assert_allclose(ll.gcv(ll.ridge(X, Y, 2)), [ll.gcv(fit) for fit in alone])
    assert_allclose(ll.ridge(X, Y, 2).coef.T, [fit.coef for fit in alone])
    with pytest.raises(ValueError, match="one response"):
        ll.ridge_path(X, Y, [1])


@pytest.mark.parametrize("penalty", [-1, np.nan, np.inf, None])
def test_bad_penalties(data, penalty):
    with pytest.raises(ValueError, match=f"not {penalty}"):
        ll.ridge(data.x, data.y, penalty)
    with pytest.raises(ValueError, match=f"not {penalty}"):
        ll.ridge_path(data.x, data.y, [1, penalty])


def test_what_least_squares_refuses_ridge_refuses_at_penalty_zero(data):
    X = np.column_stack([data.x, data.x == 3])
    with pytest.raises(ValueError, match="row 'r2'"):
        ll.ridge_path(X, data.y, [1, 0])
    with pytest.raises(ValueError, match="y is constant"):
        ll.gcv(ll.ridge(X, np.full(8, 0.1), 1))


def test_tests_and_aic_refuse_ridge(data):
    mean, fit = ll.ols("y ~ 1", data), ll.ridge(data.x, data.y, 1)
    for refused in [
        lambda: ll.f_test(mean, fit),
        lambda: ll.lr_test(mean, fit),
        lambda: ll.anova(mean, fit),
        lambda: ll.t_test(fit, "x"),
        lambda: ll.linear_test(fit, "x = 0"),
        lambda: ll.anova(fit),
        lambda: ll.aicc(fit),
        lambda: ll.aic(fit),
        lambda: ll.bic(fit),
        lambda: ll.aic_known_variance(fit, 1),
    ]:
        with pytest.raises(ValueError, match="ridge"):
            refused()
