"""Which columns are aliased, and what finding them costs."""

import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

import lectures_lib as ll
from lectures_lib._numerics import factorisation
from tests.support import seeds


@pytest.mark.parametrize(
    ("formula", "aliased", "same_as"),
    [
        ("x + z + twin", "twin", "x + z"),
        ("x + zeros + z", "zeros", "x + z"),
        ("x + tenth + z", "tenth", "x + z"),
        ("start + end + duration + w", "duration", "start + end + w"),
        ("left + right + total + w", "total", "left + right + w"),
    ],
)
def test_a_dependent_column_is_aliased_and_the_rest_is_right(
    data, formula, aliased, same_as
):
    data = data.assign(twin=data.x, zeros=0, tenth=0.1, start=1.7e9 + 1000.1 * data.x)
    data = data.assign(duration=data.z / 7, end=data.start + data.z / 7)
    data = data.assign(left=np.float32(data.x / 7), right=np.float32(data.z / 3))
    data["total"] = data.left + data.right  # rounded to float32
    expected = ll.ols(f"y ~ {same_as}", data)
    for arguments in [(f"y ~ {formula}", data), (data[formula.split(" + ")], data.y)]:
        if aliased == "tenth" and not isinstance(arguments[0], str):
            continue  # through arrays, a constant column is the intercept
        with pytest.warns(UserWarning, match=aliased) as warned:
            fit = ll.ols(*arguments)
        assert len(warned) == 1
        assert list(fit.coef.index[fit.coef.isna()]) == [aliased]
        assert fit.p == expected.p
        assert_allclose(fit.rss, expected.rss)
        assert_allclose(ll.loo_cv(fit), ll.loo_cv(expected))
        assert_allclose(fit.stderr.dropna(), expected.stderr)


def test_whole_numbers_in_float32_are_exact():
    years = np.float32([2007, 2008, 2009, 2007, 2008, 2009])
    assert ll.ols(np.column_stack([years, years**2]), [1, 5, 2, 2, 4, 1]).p == 3


def test_more_columns_than_rows():
    X = np.random.default_rng(4).normal(size=(5, 300))
    with pytest.warns(UserWarning, match="'x5'"):
        fit = ll.ols(X, np.arange(5))
    assert (fit.p, fit.rss) == (5, 0)
    assert_allclose(fit.fitted, np.arange(5), atol=1e-12)


def test_a_very_wide_design_takes_memory_in_proportion_to_its_size():
    X = np.random.default_rng(4).normal(size=(50, 5000))
    tracemalloc.start()
    with pytest.warns(UserWarning, match="'x50'"):
        fits = ll.ols(X, np.arange(50)), ll.ridge(X, np.arange(50), 1e-9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * X.nbytes  # X'X alone is 100 times X
    assert_allclose([fit.fitted for fit in fits], [range(50)] * 2, atol=1e-8)


@given(seeds)
def test_planted_dependencies_are_found_among_many_columns(seed):
    rng = np.random.default_rng(seed)
    n, columns, planted = rng.choice([60, 400]), [], []
    for j in range(rng.integers(40, 140)):
        if j > 2 and rng.random() < 0.4:
            columns.append(rng.integers(-3, 4, 3) @ rng.choice(columns, 3))
            planted.append(j)
        else:  # a few are nearly dependent, but not quite
            near = 10**6 * columns[0] if j and rng.random() < 0.05 else 0
            columns.append(near + rng.integers(-9, 10, n) + 10**4 * rng.integers(2))
    X = np.transpose(columns) * 10.0 ** rng.integers(-6, 7, len(columns))
    kept = np.setdiff1d(range(len(columns)), planted)[: n - 1]
    with pytest.warns(UserWarning, match="Aliased"):
        fit = ll.ols(X, rng.normal(size=n))
    assert list(np.flatnonzero(fit.coef.notna())[1:] - 1) == list(kept)


def test_a_column_is_not_hidden_by_an_aliased_one_before_it():
    cells = np.random.default_rng(0).integers(0, 2, size=(40, 6))
    codes = cells @ 2 ** np.arange(6)
    X = np.hstack([codes[:, None] % 2**k == np.arange(2**k) for k in range(1, 7)])
    with pytest.warns(UserWarning, match="Aliased"):
        assert ll.ols(X, np.arange(40)).p == len(set(codes))


@pytest.mark.parametrize("twins", [1, 200])
def test_any_number_of_aliased_columns_costs_one_more_factorisation(twins):
    X, y = np.split(np.random.default_rng(0).normal(size=(500, 201)), [200], axis=1)
    spy = patch.object(
        factorisation, "by_reflections", wraps=factorisation.by_reflections
    )
    with spy as factorise, pytest.warns(UserWarning, match="Aliased"):
        fit = ll.ols(np.hstack([X[:, :twins], X]), y)
    assert [len(call.args[0]) for call in factorise.mock_calls] == [500, 201 + twins]
    assert fit.p == 201
    assert_allclose(fit.rss, ll.ols(X, y).rss)
