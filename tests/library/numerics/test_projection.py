"""Accuracy and rank, on designs that are hard for floating point."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib._numerics.blocks import BLOCK
from tests.support import exact_coefficients, exact_held_out_residuals, exact_rss


def hard_designs():
    rng = np.random.default_rng(1)
    x, noise = rng.uniform(2, 9, 25), rng.normal(size=(25, 4))
    return {
        "raw powers": (x[:, None] ** np.arange(1, 10), 1e-6),
        "years": ((2000 + np.arange(25.0))[:, None] ** [1, 2, 3], 1e-8),
        "near twins": (noise[:, :1] + 1e-7 * noise, 1e-7),
        "mixed units": (noise * [1e-12, 1, 1e6, 1e12], 1e-12),
        "offsets": (noise + [1e3, 1e6, 1e9, 1e11], 1e-12),
    }


@pytest.mark.parametrize(("X", "rtol"), hard_designs().values(), ids=hard_designs())
def test_agrees_with_exact_arithmetic(X, rtol):
    y = np.random.default_rng(2).normal(size=len(X))
    fit, full = ll.ols(X, y), np.column_stack([np.ones(len(X)), X])
    assert_allclose(fit.coef, exact_coefficients(full, y).astype(float), rtol=rtol)
    assert_allclose(fit.rss, float(exact_rss(full, y)), rtol=rtol)
    folds = np.arange(len(X)) // 9
    held_out = exact_held_out_residuals(full, y, folds)
    assert_allclose(ll.kfold_cv(fit, folds=folds).error, held_out @ held_out, rtol=rtol)


@pytest.mark.parametrize("shape", [(2 * BLOCK + 7, 2), (12, BLOCK + 5)])
def test_blocks_of_rows_and_of_responses_join_up(shape):
    rng = np.random.default_rng(3)
    X, Y = rng.normal(size=(shape[0], 3)), rng.normal(size=shape)
    full = np.column_stack([np.ones(len(X)), X])
    coefficients, rss, *_ = np.linalg.lstsq(full, Y)
    fit = ll.ols(X, Y)
    assert_allclose(fit.coef, coefficients, atol=1e-12)
    assert_allclose(fit.rss, rss)
    assert_allclose(fit.residuals, Y - full @ coefficients, atol=1e-12)
    assert_allclose(fit.leverage, (np.linalg.qr(full)[0] ** 2).sum(axis=1))


@pytest.mark.parametrize(
    ("offset", "scale"),
    [(1.7e9, 1), (1e12, 1), (-1e12, 1), (0, 1e-12), (0, 1e12), (0, 1e-170)],
)
def test_offset_and_scale_of_a_column_do_not_matter(data, offset, scale):
    data["t"] = offset + scale * data.x
    assert ll.ols("y ~ t", data).coef["t"] * scale == pytest.approx(11 / 7, rel=1e-12)
    moved, plain = ll.ols("y ~ t + z", data), ll.ols("y ~ x + z", data)
    assert_allclose(moved.residuals, plain.residuals, rtol=1e-11)
    assert_allclose(moved.leverage, plain.leverage, rtol=1e-12)
    assert_allclose(moved.predict(data), plain.fitted, rtol=1e-12)
    assert_allclose(moved.stderr["t"] * scale, plain.stderr["x"], rtol=1e-12)
    assert ll.f_test(ll.ols("y ~ x", data), moved).statistic == pytest.approx(43.51632)
