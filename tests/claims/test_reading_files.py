"""The faults of CSV files, and the options that mend them."""

from io import StringIO
from pathlib import Path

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
