import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll

SCORES = ["p", "rss", "loo", "gcv", "aic", "bic"]


def test_compare_gives_each_criterion_on_shared_folds(data):
    fits = {"w": ll.ols("y ~ w", data), "xz": ll.ols("y ~ x + z", data)}
    table = ll.compare(fits | {"again": fits["w"]}, k=4)
    assert table.kfold["w"] == table.kfold["again"]
    assert_allclose(
        table.loc["xz", SCORES].astype(float),
        [3, 1.62684584, 4.51912599, 4.16472534, 17.96062876, 18.27839493],
    )
    seeded = ll.compare(fits, k=4, rng=5).kfold
    assert_allclose(seeded, [ll.kfold_cv(fit, 4, rng=5).error for fit in fits.values()])


def test_compare_keeps_a_model_whose_criterion_is_undefined(data):
    fits = {
        "lone": ll.ols("y ~ I(x == 3)", data),
        "ridge": ll.ridge(data.x, data.y, 42),
        "plain": ll.ols("y ~ x", data),
    }
    table = ll.compare(fits, k=4, rng=0)
    undefined = {name: list(row.index[row.isna()]) for name, row in table.iterrows()}
    assert undefined == {"lone": ["kfold", "loo"], "ridge": ["aic", "bic"], "plain": []}
    assert "row 'r2'" in table.note["lone"]
    assert table.p["ridge"] == pytest.approx(1.5)


@pytest.mark.parametrize(("fits", "message"), [({}, "empty"), ([], "not list")])
def test_compare_takes_a_dict(fits, message):
    with pytest.raises(ValueError, match=message):
        ll.compare(fits)


@pytest.mark.parametrize(
    ("terms", "count"),
    [
        ("1", 1),
        ("x + z + B", 8),
        ("x * A + poly(z, 2)", 10),
        ("x * z * w", 19),
        ("A + B + x + `x twin`", 16),
        ("x + lone + z", 8),
        ("far + z + I(1e12 + w)", 8),
        ("B + poly(x, 3) + z + w + lone", 32),
        ("x + I(y0 - x) + z", 8),
    ],
)
def test_each_subset_scores_as_its_own_fit_does(data, terms, count):
    data = data.assign(lone=data.x == 3, far=data.x.replace(8, 10**9), y0=data.y)
    data["x twin"] = data.x / 3
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Aliased")
        table = ll.all_subsets(f"y ~ {terms}", data)
        fits = {subset: ll.ols(f"y ~ {subset}", data) for subset in table.terms}
    expected = ll.compare(fits, k=8)
    assert len(fits) == len(table) == count
    assert_allclose(table[SCORES], expected[SCORES], rtol=1e-7, atol=1e-12)
    assert list(table.note != "") == list(table[SCORES].isna().any(axis=1))


def test_a_search_too_large_for_one_batch():
    values = np.random.default_rng(0).normal(size=(300, 12))
    table = pd.DataFrame(values).add_prefix("x").rename(columns={"x0": "y"})
    subsets = ll.all_subsets("y ~ .", table)
    assert subsets.terms.nunique() == 2**11
    for row in subsets[::97].itertuples():
        assert row.loo == pytest.approx(ll.loo_cv(ll.ols(f"y ~ {row.terms}", table)))


def test_searches_that_are_refused(data):
    wide = pd.DataFrame(np.eye(22)).add_prefix("x")
    with pytest.raises(ValueError, match="21 terms have 2,097,152 subsets"):
        ll.all_subsets("x0 ~ .", wide)
    with pytest.raises(ValueError, match="keeps the intercept"):
        ll.all_subsets("y ~ 0 + x", data)
    with pytest.raises(ValueError, match="x:z only with its main effects"):
        ll.all_subsets("y ~ x + x:z", data)


def test_compare_takes_grouped_folds(data):
    fits = {"ols": ll.ols("y ~ x", data), "ridge": ll.ridge(data.x, data.y, 3)}
    expected = [ll.kfold_cv(fit, folds=data.B).error for fit in fits.values()]
    assert_allclose(ll.compare(fits, folds=data.B).kfold, expected)
