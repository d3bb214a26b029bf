"""Rows of leverage near 1 get the right residual, mostly without a refit."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib import _safeguards
from tests.support import exact_held_out_residuals, refitted_residuals


@pytest.fixture
def refits():
    with patch.object(_safeguards, "refit", wraps=_safeguards.refit) as spy:
        yield spy


@pytest.mark.parametrize("n", [12, 3000])  # by reflections, and by Cholesky
@pytest.mark.parametrize("far", 10.0 ** np.arange(3, 11))
def test_each_way_of_leaving_out_a_far_row_keeps_eight_digits(n, far):
    x, y = np.random.default_rng(0).normal(size=(2, n))
    X = np.column_stack([np.ones(n), np.append(x[1:], far)])
    expected = y[-1] - np.polyval(np.polyfit(x[1:], y[:-1], 1), far)
    assert_allclose(ll.loo_residuals(ll.ols(X, y))[-1], expected, rtol=1e-8)


@pytest.mark.parametrize("penalty", [0, 1e-6, 1])
def test_several_far_rows_and_responses(penalty):
    rng = np.random.default_rng(1)
    X, Y = rng.normal(size=(12, 4)), rng.normal(size=(12, 2))
    X[[1, 5, 6], [0, 1, 2]] = 1e4, 1e5, 1e9
    full = np.column_stack([np.ones(12), X])
    expected = [exact_held_out_residuals(full, y, range(12), penalty) for y in Y.T]
    assert_allclose(ll.loo_residuals(ll.ridge(X, Y, penalty)).T, expected, rtol=1e-8)


def test_a_thousand_rows_of_high_leverage_need_no_refit(refits):
    """Each has a column that is nearly its own, which the other rows just determine."""
    rng = np.random.default_rng(2)
    X, y = 1e-5 * rng.normal(size=(1500, 1000)), rng.normal(size=1500)
    X[:1000] += np.eye(1000)
    fit = ll.ols(X, y)
    loo = ll.loo_residuals(fit)
    assert np.sum(fit.leverage > 1 - 1e-6) == 1000
    assert not refits.called
    rest = ll.ols(X[1:], y[1:])
    assert_allclose(loo[0], y[0] - rest.predict(X[:1]))


def test_ridge_on_more_columns_than_rows_needs_no_refit(refits):
    X, y = np.split(np.random.default_rng(3).normal(size=(40, 201)), [200], axis=1)
    path = ll.ridge_path(X, y[:, 0], [1e-6, 1])
    assert not refits.called
    full = np.column_stack([np.ones(40), X])
    for penalty, loo in zip(path.penalty, path.loo, strict=True):
        expected = refitted_residuals(full, y[:, 0], range(40), penalty)
        assert_allclose(loo, expected @ expected)


def test_leverage_one_is_refused_however_ill_conditioned_the_design():
    u, v, y = np.random.default_rng(4).normal(size=(3, 30))
    for gap in 10.0 ** -np.arange(13):
        lone = u + gap * (np.arange(30) == 17)
        with pytest.raises(ValueError, match="row 17.*leverage 1"):
            ll.loo_cv(ll.ols(np.column_stack([u, v, lone]), y))
