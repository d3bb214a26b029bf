"""The faults of CSV files, and the options that mend them."""

from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll

PROSE = (Path(__file__).parents[2] / "book/reading-files.md").read_text("utf-8")


@pytest.fixture(scope="module")
def birds():
    names = {"flipper_length_mm": "x", "bill_depth_mm": "z", "body_mass_g": "y"}
    return ll.load_data("penguins").rename(columns=names).iloc[::9]


@pytest.mark.parametrize("forgotten", ["sep", "decimal", "na_values"])
def test_a_forgotten_option_is_refused_and_named(birds, forgotten):
    sheet = birds[["y", "x", "z"]].astype({"x": "Int64"})
    sheet.iloc[3, 1] = pd.NA
    text = sheet.to_csv(sep=";", decimal=",", na_rep="?", index=False)
    options = {"sep": ";", "decimal": ",", "na_values": ["?"]}

    def rss(options):
        return ll.ols("y ~ x + z", pd.read_csv(StringIO(text), **options).dropna()).rss

    assert_allclose(rss(options), ll.ols("y ~ x + z", sheet.dropna()).rss)
    del options[forgotten]
    with pytest.raises(ValueError, match=f"{forgotten}="):
        rss(options)


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("g\ty\nNord\t3750", r'sep="\t"'),
        ('g,y\nNord,"3750,0"', 'decimal=","'),
        ("g,y\nNord,3.750", 'thousands="."'),
        ('g,y\nNord,"3,750"', 'thousands=","'),
        ("g,y\nNord,3750\nSud,?\nEst,-999", 'na_values=["?", -999]'),
        ("g,y\nNone,3750", "keep_default_na=False"),
        ("Masses,\nin grams,\ng,y\nNord,3750", "skiprows=2"),
        ("g,y\nNord,3750,", "index_col=False"),
    ],
)
def test_each_listed_option_is_needed_and_enough(text, option):
    def masses(**options):
        table = pd.read_csv(StringIO(text), **options).dropna()
        return list(table.get("y", []))

    assert f"`{option}`" in PROSE
    assert masses(**eval(f"dict({option})")) == [3750] != masses()


def table(x, y=None):
    return pd.DataFrame({"x": x, "y": np.sqrt(range(len(x))) if y is None else y})


def with_row(x, y, row):
    return table([*x, row(x)], [*y, row(y)])


def slid(first):
    rows = [f"{value},{i % 3},{i % 5}," for i, value in enumerate(first)]
    return pd.read_csv(StringIO("\n".join(["y,x,z", *rows])))


@pytest.mark.parametrize(
    ("example", "x"),
    [
        ("39,1", ["39,1", "40,2"] * 2),
        ("$5", ["$5", "$6"] * 2),
        ("12 kg", [f"{i} kg" for i in range(13)] * 2),
        ("2024-01-12", [f"2024-01-{i}" for i in range(10, 23)] * 2),
        ("kr 12", [f"kr {i}" for i in [*range(8, 16), 8]]),
        ("Jan 12, 2024", [f"Jan {i}, 2024" for i in [*range(8, 16), 8]]),
        ("?", ["a", "b", "?"] * 2),
        ("n.a.", ["a", "b", "n.a."] * 2),
        ("Male", ["male", "Male"] * 2),
    ],
)
def test_doubtful_text_is_refused_until_it_is_declared(example, x):
    assert f"`{example}`" in PROSE and example in x
    with pytest.raises(ValueError, match=r"C\(\.\.\.\)"):
        ll.ols("y ~ x", table(x))
    assert ll.ols("y ~ C(x)", table(x)).p == len(set(x))
    assert ll.ols("y ~ x", table(pd.Categorical(x))).p == len(set(x))


MEASURED = np.random.default_rng(0).uniform(10, 50, (2, 12))


@pytest.mark.parametrize(
    ("data", "message", "mend"),
    [
        (table([1, 2, None, 4]), "missing", pd.DataFrame.dropna),
        (table([1, 2, np.inf, 4]), "infinite", lambda d: d.drop(index=2)),
        (
            table(pd.date_range("2024", periods=4)),
            "dates",
            lambda d: d.assign(x=(d.x - d.x.min()).dt.days),
        ),
        (with_row(*MEASURED, sum), "totals", lambda d: d[::-1]),
        (with_row(*MEASURED, sum).round(), "totals", lambda d: d[::-1]),
        (slid(range(1, 9)), "index_col", pd.DataFrame.reset_index),
    ],
)
def test_each_other_fault_is_refused_and_has_a_way_through(data, message, mend):
    with pytest.raises(ValueError, match=message):
        ll.ols("y ~ x", data)
    assert ll.ols("y ~ x", mend(data)).p == 2


def test_a_column_without_a_heading_must_be_named():
    data = pd.read_csv(StringIO(table([1, 3, 2, 7]).to_csv()))
    with pytest.raises(ValueError, match="Unnamed: 0"):
        ll.ols("y ~ .", data)
    assert ll.ols("y ~ . + `Unnamed: 0`", data).p == 3


@pytest.mark.parametrize(
    ("data", "p"),
    [
        (table([181, 186, -999, 193]), 2),
        (with_row(*MEASURED, np.mean), 2),
        (with_row(*MEASURED, sum).iloc[[*range(13), 0]], 2),
        (with_row(*MEASURED[:, :6], sum), 2),
        (with_row([2, -1, 3, -2, 1, -3, 2, 1], [1, 2, -3, 1, -1, 2, -1, 1], sum), 2),
        (slid(range(8)), 2),
        (table(["5 mg", "10 mg", "20 mg"] * 2), 3),
        (table(["male", "female", "mael"] * 2), 3),
    ],
)
def test_what_is_said_to_pass_does_pass(data, p):
    assert ll.ols("y ~ x", data).p == p
