"""The translation tables, as printed."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn import linear_model, metrics, model_selection

import lectures_lib as ll

PROSE = (Path(__file__).parents[2] / "book/other-programs.md").read_text("utf-8")
PEERS = ["statsmodels", "scikit-learn"]


def section(title):
    """The page's text from this heading to the next."""
    return PROSE.split(f"# {title}\n")[1].split("\n#")[0]


def table_rows(peer):
    """Each expression of ours in a peer's table, with the peer's own."""
    lines = [line for line in section(f"In {peer}").splitlines() if line[:1] == "|"]
    assert len(lines) > 2, f"The page has no table for {peer}."
    rows = [re.findall(r"`(.+?)`", line) for line in lines[2:]]
    return [(ours, row[-1]) for row in rows for ours in row[:-1]]


@pytest.fixture(scope="module")
def birds():
    names = {"flipper_length_mm": "x", "bill_depth_mm": "z", "body_mass_g": "y"}
    return ll.load_data("penguins").rename(columns=names).iloc[::9]


@pytest.fixture(scope="module")
def names(birds):
    """Everything that the tables may mention before the page's own definitions."""
    return {
        **vars(linear_model),
        **vars(metrics),
        **vars(model_selection),
        "ll": ll,
        "np": np,
        "smf": smf,
        "data": birds,
        "formula0": "y ~ x",
        "formula": "y ~ x + z + species",
        "X": pd.get_dummies(birds[["x", "z", "species"]], drop_first=True, dtype=float),
        "y": birds["y"],
        "new": birds.iloc[:3],
        "s2": 90_000,
        "lam": 5,
        "folds": np.arange(len(birds)) ** 2 % 5,  # of unequal sizes
    }


@pytest.mark.parametrize(
    ("peer", "ours", "theirs"),
    [(peer, *row) for peer in PEERS for row in table_rows(peer)],
)
def test_both_expressions_in_a_row_give_the_same_number(names, peer, ours, theirs):
    scope = dict(names)
    text = section("The same numbers in other programs") + section(f"In {peer}")
    for definition in re.findall(r"`(\w+ = .+?)`", text):
        exec(definition, scope)
    assert_allclose(eval(theirs, scope), eval(ours, scope), rtol=1e-8)


def test_scikit_learn_does_not_shuffle_and_averages_within_folds(names):
    X, y, model = names["X"], names["y"], linear_model.Ridge(alpha=5)
    scores = model_selection.cross_val_score(
        model, X, y, cv=10, scoring="neg_mean_squared_error"
    )
    sizes = [len(block) for block in np.array_split(np.arange(len(y)), 10)]
    ours = ll.kfold_cv(ll.ridge(X, y, 5), folds=np.repeat(range(10), sizes))
    assert_allclose(-scores * sizes, ours.fold_errors)
    assert abs(-scores.mean() * len(y) / ours.error - 1) > 1e-3


def test_scikit_learn_discards_a_predictor_on_a_small_scale(birds):
    X, y = birds[["x", "z"]] * [1e8, 1], birds["y"]
    standardised, fit = (X - X.mean()) / X.std(), ll.ols(X, y)
    model = linear_model.LinearRegression()
    assert_allclose(model.fit(X, y).predict(X), ll.ols(X["x"], y).fitted)
    assert_allclose(model.fit(standardised, y).predict(standardised), fit.fitted)
