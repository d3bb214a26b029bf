from io import StringIO

import pandas as pd
import pytest

import lectures_lib as ll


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
