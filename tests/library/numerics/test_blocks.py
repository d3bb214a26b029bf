"""The limit on BLAS's threads, and the memory that working in blocks saves."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

import lectures_lib as ll
from lectures_lib._numerics.blocks import one_thread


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
