"""Threads, BLAS's and Python's, and the memory that working in blocks saves."""

import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread, main_thread

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import ThreadpoolController

import lectures_lib as ll
from lectures_lib._numerics import shrinkage
from lectures_lib._numerics.blocks import LARGE, one_thread


@pytest.fixture
def threads():
    """A function that counts the threads of BLAS, which start at two."""
    blas = ThreadpoolController().select(user_api="blas")
    if not blas.info():
        pytest.skip("This BLAS has no limit to set.")
    with blas.limit(limits=2):
        yield lambda: {library["num_threads"] for library in blas.info()}


def test_the_last_to_leave_restores_the_threads_whoever_came_first(threads):
    first, second = one_thread(), one_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert threads() == {1}
    second.__exit__(None, None, None)
    assert threads() == {2}


def test_fits_from_several_python_threads_leave_blas_as_it_was(threads):
    X, y = np.split(np.random.default_rng(0).normal(size=(5000, 5)), [4], axis=1)
    with ThreadPoolExecutor(4) as pool:
        scores = set(pool.map(lambda _: ll.loo_cv(ll.ols(X, y[:, 0])), range(100)))
    assert (len(scores), threads()) == (1, {2})


def test_a_refusal_leaves_blas_as_it_was(threads):
    fit = ll.ols(np.arange(5000) == 7, np.arange(5000) % 3)
    with pytest.raises(ValueError, match="leverage 1"):
        ll.kfold_cv(fit)
    assert threads() == {2}


@pytest.fixture(params=["C", "F"])
def tall(request):
    """Enough rows that half of them are still shared among the cores."""
    rng = np.random.default_rng(0)
    X = np.asarray(rng.normal(5, size=(LARGE // 5 + 7, 10)), order=request.param)
    return X, X.sum(axis=1) + rng.normal(size=len(X))


def results(X, y):
    fit = ll.ols(X, y)
    halves = ll.kfold_cv(fit, folds=np.arange(len(y)) % 2)
    return fit.coef, fit.residuals, fit.leverage, halves.residuals[::2]


def test_blocks_shared_among_the_cores_join_up(tall):
    X, y = tall
    full = np.column_stack([np.ones(len(y)), X])
    beta, from_odd_rows = (np.linalg.lstsq(full[s], y[s])[0] for s in np.s_[:, 1::2])
    h = np.sum(np.linalg.qr(full)[0] ** 2, axis=1)
    expected = beta, y - full @ beta, h, (y - full @ from_odd_rows)[::2]
    for ours, theirs in zip(results(X, y), expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-11 * np.abs(theirs).max())


def test_sharing_the_blocks_changes_no_digit(tall):
    with ThreadPoolExecutor(1) as pool:  # another thread takes its blocks in turn
        alone = pool.submit(results, *tall).result()
    for shared, unshared in zip(results(*tall), alone, strict=True):
        assert_array_equal(shared, unshared)


def test_the_first_missing_value_is_named_whichever_core_finds_one(tall, threads):
    X, y = tall
    X[123_456:, 3] = np.nan
    with pytest.raises(ValueError, match="'x4' has a missing value.*row 123456"):
        ll.ols(X, y)
    assert threads() == {2}


def test_a_ridge_fits_svd_is_taken_once_before_the_cores_share_out(tall, monkeypatch):
    callers, svd = [], shrinkage.singular_values
    monkeypatch.setattr(
        shrinkage,
        "singular_values",
        lambda A: callers.append(current_thread()) or svd(A),
    )
    fit = ll.ridge(*tall, 1e4)
    assert_allclose(fit.leverage.sum(), fit.df)
    assert callers == [main_thread()]


def test_no_rows_make_no_block():
    assert ll.ols([1, 2, 3], [1, 3, 2]).hat_factor([]).shape == (0, 2)


def test_a_thread_that_outlives_the_main_one_can_fit():
    script = f"""
import threading, numpy as np, lectures_lib as ll
def fit():
    threading.main_thread().join()
    print(ll.ols(np.arange({LARGE}), np.arange({LARGE}) % 3).n)
threading.Thread(target=fit).start()
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) == LARGE


@pytest.mark.parametrize("n", [50_000, 500_000])
def test_memory_stays_within_two_and_a_half_times_the_data(n):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n, 5)), rng.normal(size=n)
    tracemalloc.start()
    fit = ll.ols(X, y)
    ll.loo_cv(fit)
    ll.kfold_cv(fit, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * X.nbytes + 300_000  # and a few blocks
