"""Real faults in a table are caught, and correct data are fitted."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest

import lectures_lib as ll
from lectures_lib._inputs.design import from_arrays


@pytest.mark.parametrize("first", ["x", "w", "B"])
def test_rows_that_end_in_a_separator_are_refused(data, first):
    header, *rows = data[[first, "y", "z", "A"]].to_csv(index=False).splitlines()
    text = "\n".join([header, *(f"{row}," for row in rows)])
    with pytest.raises(ValueError, match="'A', is empty.*index_col=False"):
        ll.ols("y ~ z", pd.read_csv(StringIO(text)))
    mended = pd.read_csv(StringIO(text), index_col=False).assign(notes=None)
    assert ll.ols("y ~ z", mended).rss == ll.ols("y ~ z", data).rss


def test_a_row_of_totals_is_refused():
    table = ll.load_data("penguins")[["bill_length_mm", "body_mass_g"]].copy()
    table.loc["Total"] = table.sum().round(1)
    for arguments in [
        ("np.log(body_mass_g) ~ np.log(bill_length_mm)", table),
        ("body_mass_g ~ 1", table),
        (table.bill_length_mm, table.body_mass_g),
    ]:
        with pytest.raises(ValueError, match="row 'Total'.*skipfooter"):
            ll.ols(*arguments)
    assert ll.ols(range(8), [1, 1, 2, 4, 8, 16, 32, 64]).n == 8


@pytest.mark.parametrize(
    "first", [range(0, 60, 5), range(0, 24, 2), np.arange(12) ** 2]
)
def test_columns_that_slid_are_refused_although_the_first_starts_at_0(d, first):
    header, *rows = d.assign(x=first).to_csv(index=False).splitlines()
    table = pd.read_csv(StringIO("\n".join([header, *(f"{row}," for row in rows)])))
    with pytest.raises(ValueError, match="index_col=False"):
        ll.ols("z ~ x", table)


def test_an_empty_last_column_is_not_always_a_slide(d):
    rss = ll.ols("y ~ x", d[1:]).rss
    assert ll.ols("y ~ x", d.assign(**{"Unnamed: 5": np.nan})[1:]).rss == rss
    with pytest.raises(ValueError, match="reset_index.*index_col"):
        ll.ols("y ~ x", d.assign(notes=np.nan)[1:])
    assert ll.ols("y ~ x", d.assign(notes=np.nan)[1:].reset_index()).rss == rss


def refitting(formula):
    return lambda rows, _: ll.ols(formula, rows).predict


def test_a_table_that_passes_whole_passes_as_a_fold(d):
    expected = ll.loo_cv(ll.ols("y ~ x", d))
    d["notes"] = [None] * 5 + ["late"] + [None] * 6
    d.index += 1
    result = ll.cross_validate(refitting("y ~ x"), d, d.y, folds=range(12))
    assert result.error == pytest.approx(expected)
    # Without the last two rows, y ends in its sum and half of g's levels are numbers.
    table = pd.DataFrame(
        {"y": [1, 2, 1, 2, 1, 2, 1, 10, 3, 4], "g": list("1a1a1a1abb")}
    )
    for formula in ("y ~ 1", "y ~ g"):
        with pytest.raises(ValueError, match="sum of|as text"):
            ll.ols(formula, table[:8])
        result = ll.cross_validate(
            lambda rows, _, f=formula: lambda new: np.full(len(new), ll.ols(f, rows).n),
            table,
            table.y,
            folds=[0, 1] * 4 + [2, 2],
        )
        assert result.residuals[-1] == 4 - 8


def test_cross_validation_sees_a_row_of_totals(d):
    table = d[["x", "y"]].copy()
    table.loc[12] = table.sum()
    with pytest.raises(ValueError, match="row 12, is the sum"):
        ll.cross_validate(refitting("y ~ x"), table, table.y, rng=1)


@pytest.mark.parametrize("digits", [0, 1, 2])
@pytest.mark.parametrize("n", [12, 30, 300])
def test_totals_are_refused_although_cells_were_rounded_after_summing(n, digits):
    rng = np.random.default_rng(n)
    for _ in range(10):
        table = pd.DataFrame(rng.uniform(5, 50, (n, 2)), columns=["x", "y"])
        table.loc[n] = table.sum()
        with pytest.raises(ValueError, match="skipfooter"):
            ll.ols("y ~ x", table.round(digits))


def classroom_table(rng):
    """Change scores, counts, ratings or measurements, with up to two predictors."""
    n = rng.integers(6, 31)
    draws = [
        lambda: rng.integers(-3, 4, n),
        lambda: np.round(rng.normal(rng.uniform(0, 3), 3, n), rng.integers(2)),
        lambda: rng.poisson(rng.uniform(0.3, 8), n),
        lambda: rng.geometric(rng.uniform(0.15, 0.7), n) - 1,
        lambda: rng.integers(1, rng.choice([6, 8, 11]), n),
        lambda: np.round(rng.lognormal(2, 0.8, n), 1),
    ]
    chosen = rng.integers(len(draws), size=rng.integers(1, 4))
    return np.column_stack([draws[j]() for j in chosen])


def count_refusals(tables, seed):
    rng, refused = np.random.default_rng(seed), 0
    for _ in range(tables):
        table = classroom_table(rng)
        try:
            from_arrays(table[:, 1:], table[:, 0], True)
        except ValueError:
            refused += 1
    return refused


def test_classroom_data_are_fitted():
    assert count_refusals(20_000, seed=1) < 2
    change = [2, -1, 3, -2, 1, -3, 2, 1, -1, 2]
    assert ll.ols("y ~ 1", {"y": change}).coef.iloc[0] == pytest.approx(0.4)
