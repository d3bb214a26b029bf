"""The data appendix, which ships in the package, describes the data that ship."""

import re
from importlib.resources import files

import pytest

import lectures_lib as ll

FOLDER = files("lectures_lib.datasets")
NAMES = ["engel", "motor", "nuclear", "penguins"]  # an instructor may add others


@pytest.mark.parametrize("name", NAMES)
def test_each_data_set_has_its_size_columns_and_credit(name):
    data = ll.load_data(name)
    text = (FOLDER / "SOURCES.md").read_text(encoding="utf-8")
    overview, *sections = text.split("\n## ")
    by_title = {section.splitlines()[0].lower(): section for section in sections}
    assert f"| `{name}` | {len(data):,} |" in overview
    assert re.findall(r"(?m)^\| `(.+?)` \|", by_title[name]) == list(data.columns)
    assert "**Credit.**" in by_title[name]
    assert not data.isna().any(axis=None)


def test_the_penguins_are_as_described():
    penguins = ll.load_data("penguins")
    text = (FOLDER / "SOURCES.md").read_text(encoding="utf-8")
    for species, count in penguins["species"].value_counts().items():
        assert f"{species} ({count}" in text
    islands = penguins.groupby("species")["island"].nunique()
    assert list(islands.index[islands == 3]) == ["Adelie"]

    def aic_gap(birds):
        flat = ll.ols("body_mass_g ~ 1", birds)
        sloping = ll.ols("body_mass_g ~ flipper_length_mm", birds)
        return abs(ll.aic(flat) - ll.aic(sloping))

    groups = dict(iter(penguins.groupby(["species", "sex"])))
    borderline = [name for name, birds in groups.items() if aic_gap(birds) < 1]
    assert len(groups) == 6 and borderline == [("Chinstrap", "female")]
    assert len(groups["Chinstrap", "female"]) == 34


def test_the_motor_readings_are_in_order_of_time():
    motor = ll.load_data("motor")
    assert motor["times"].is_unique and motor["times"].is_monotonic_increasing
    assert motor["strata"].is_monotonic_increasing
