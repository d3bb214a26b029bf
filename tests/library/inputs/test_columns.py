"""A CSV file saved in another ordinary way gives the same number, or a message."""

from io import StringIO

import pandas as pd
import pytest

import lectures_lib as ll

FORMULA = "body_mass_g ~ bill_length_mm + species + sex"


@pytest.fixture(scope="module")
def penguins():
    return ll.load_data("penguins")


def read(text, **options):
    return pd.read_csv(StringIO(text), **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sep": ";"}, "one column.*sep="),
        ({"sep": "\t"}, "one column.*sep="),
        ({"sep": ";", "decimal": ","}, "one column.*sep="),
        ({"decimal": ","}, "'bill_length_mm'.*'39,1'.*decimal="),
    ],
)
def test_a_forgotten_option_is_named(penguins, options, message):
    text = penguins.to_csv(index=False, **options)
    with pytest.raises(ValueError, match=message):
        ll.ols(FORMULA, read(text))
    assert ll.ols(FORMULA, read(text, **options)).rss == ll.ols(FORMULA, penguins).rss


@pytest.mark.parametrize("column", ["bill_length_mm", "sex", "body_mass_g"])
@pytest.mark.parametrize("mark", ["?", ".", "-", "--", " ", " NA", "n.a.", "#DIV/0!"])
def test_a_missing_mark_never_becomes_a_level(penguins, column, mark):
    table = penguins.astype(object)
    table.loc[7, column] = mark
    with pytest.raises(ValueError, match=f"'{column}'.*row 7.*na_values"):
        ll.ols(FORMULA, read(table.to_csv()))


@pytest.mark.parametrize(
    "spelling", ["{:,.0f}", "${}", "{}%", "{} g", "{}g", "EUR {}", "({})", "'{}", "−{}"]
)
def test_decorated_numbers_never_become_a_factor(penguins, spelling):
    table = penguins.assign(mass=penguins.body_mass_g.map(spelling.format))
    with pytest.raises(ValueError, match="'mass' looks like numbers.*C\\("):
        ll.ols("bill_length_mm ~ mass", read(table.to_csv()))


@pytest.mark.parametrize(
    "spelling", ["male ", " male", "MALE", "male\xa0", "male.", "ｍale"]
)
def test_a_level_is_not_split_by_its_spelling(penguins, spelling):
    table = penguins.copy()
    table.loc[7, "sex"] = spelling
    with pytest.raises(ValueError, match="'sex' holds"):
        ll.ols(FORMULA, read(table.to_csv()))


def test_a_declared_factor_is_taken_at_its_word(data):
    expected = ll.ols("y ~ B", data).rss
    data["code"] = data.B.map({"p": "1", "q": "2", "r": "3", "s": "?"})
    assert ll.ols("y ~ C(code)", data).rss == pytest.approx(expected)
    data["code"] = data.code.astype("category")
    assert ll.ols("y ~ code", data).rss == pytest.approx(expected)


@pytest.mark.parametrize(
    "levels",
    [("g1", "g2"), ("18-25", "26-35"), ("5 mg", "10 mg"), ("none", "some"), ("+", "-")],
)
def test_ordinary_labels_are_factors(data, levels):
    data["group"] = [levels[0]] * 4 + [levels[1]] * 4
    assert ll.ols("y ~ group", data).rss == pytest.approx(ll.ols("y ~ A", data).rss)


def test_a_missing_mark_is_blamed_before_decimal_commas():
    table = read("x;y\n1,5;1\n?;2\n2,5;4\n", sep=";", decimal=",")
    with pytest.raises(ValueError, match="row 1 holds '\\?'"):
        ll.ols("y ~ x", table)


def test_dates_are_refused_with_advice(data):
    data["day"] = pd.date_range("2020", periods=8)
    with pytest.raises(ValueError, match="'day' holds dates.*total_seconds"):
        ll.ols("y ~ day", data)
    with pytest.raises(ValueError, match="'day'.*'2020-01-01'"):
        ll.ols("y ~ day", read(data.to_csv()))


def test_many_numbered_labels_are_a_factor(penguins):
    table = penguins.assign(site=[f"Lab {i % 15}" for i in range(len(penguins))])
    assert ll.ols("body_mass_g ~ site", table).p == 15


def test_a_repeated_header_is_refused(penguins):
    text = penguins.to_csv(index=False)
    with pytest.raises(ValueError, match="row 333 holds 'body_mass_g'"):
        ll.ols(FORMULA, read(text + text))


@pytest.mark.parametrize(
    "levels",
    [
        ["control", "treatment"],
        ["<30", "30-59", "60+"],
        ["<30", ">30"],
        [f"{2020 + i // 4}Q{i % 4 + 1}" for i in range(16)],
        [f"{age}-{age + 4}" for age in range(0, 90, 5)],
        [f"S{i}" for i in range(20)],
        ["Na", "K", "Ca"],
        ["+", "-", "unclear"],
        ["*", "**", "***"],
        ["--", "-", "+", "++"],
    ],
)
def test_real_levels_are_fitted(levels):
    table = pd.DataFrame({"treatment": levels * 2, "y": range(2 * len(levels))})
    assert ll.ols("y ~ treatment", table).p == len(levels)


@pytest.mark.parametrize(
    "levels", [["AA", "Aa", "aa"], ["4", "6", "8", "rotary"], ["NA", "EU", "AS"]]
)
def test_ambiguous_levels_are_asked_about_and_can_be_declared(d, levels):
    d["g"] = levels * (12 // len(levels))
    with pytest.raises(ValueError, match=r"\. If it is a [\w ]+, say so with C\("):
        ll.ols("y ~ g", d)
    assert ll.ols("y ~ C(g)", d).p == len(levels)
    assert ll.ols("y ~ g", d.astype({"g": "category"})).p == len(levels)


@pytest.mark.parametrize(
    "spelling", ["kr {}", "R$ {}", "Jan {}, 2024", "{} Jan 2024", "{} kg", "ca. {}"]
)
def test_nearly_distinct_text_with_numbers_is_no_factor(d, spelling):
    d["price"] = d.x.clip(upper=11).map(spelling.format)
    with pytest.raises(ValueError, match="'price' looks like numbers"):
        ll.ols("y ~ price", d)


@pytest.mark.parametrize(
    "text", ["Penguins\nx,y,z\n1,2,3\n", "Penguins,,\nx,y,z\n1,2,3\n"]
)
def test_a_title_above_the_header_is_named(text):
    with pytest.raises(ValueError, match="skiprows"):
        ll.ols("y ~ .", read(text))
