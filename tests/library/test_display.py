import numpy as np
import pandas as pd
import pytest

import lectures_lib as ll


def test_results_print_short(data):
    small, large = ll.ols("y ~ x", data), ll.ols("y ~ x + z", data)
    assert repr(large) == "Least-squares fit of y ~ x + z\nn = 8, p = 3, RSS = 1.6268"
    assert repr(ll.f_test(small, large)) == "F(1, 5) = 43.516, p = 0.0012"
    Y = data[["y", "w"]]
    assert (
        repr(ll.t_test(ll.ols(data.x, Y), "x")) == "T(6) = [2 values], p = [2 values]"
    )
    assert "df = 1.5, " in repr(ll.ridge(data.x, data.y, 42))


def test_a_tiny_pvalue_prints_as_a_bound():
    x = np.arange(2000.0)
    small, large = ll.ols(np.empty((2000, 0)), x + x % 2), ll.ols(x, x + x % 2)
    test, ratio = ll.f_test(small, large), ll.lr_test(small, large)
    tables = [ll.anova(small, large), large.summary(), large.summary()[["pvalue"]]]
    for result in [
        test,
        test.pvalue,
        ratio.pvalue_chi2,
        ll.t_test(large, "x1"),
        *tables,
    ]:
        assert "< 1e-300" in repr(result)
        assert "< 1e-300" in f"{result}"
    assert f"{test.pvalue:.3f}" == "< 1e-300"
    assert "&lt; 1e-300" in tables[0]._repr_html_()
    for pvalue in (test.pvalue, tables[0].pvalue.iloc[1], tables[1].pvalue.iloc[1]):
        assert 0 < pvalue < 1e-300
    assert "<" not in repr(tables[0].round(3))


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", "<b>a & b"])
def test_names_stay_text_in_html(data, name):
    table = data.rename(columns={"x": name})
    mean, fit = ll.ols("y ~ 1", table), ll.ols(table[[name]], table.y)
    for result in [
        fit.summary(),
        ll.anova(mean, fit),
        ll.compare({name: fit}, k=2),
        ll.all_subsets(f"y ~ `{name}`", table),
    ]:
        assert name[:3] not in result._repr_html_()
        assert "&lt;" + name[1] in result._repr_html_()


def test_a_long_table_is_cut_short():
    table = ll.all_subsets("cost ~ .", ll.load_data("nuclear"))
    assert len(repr(table).splitlines()) < 16
    assert "1024 rows" in table._repr_html_()


@pytest.mark.filterwarnings("ignore:.*(fill value|incompatible)")  # pandas, on fillna
def test_a_table_prints_whatever_is_made_of_it(data):
    table = ll.ols("y ~ x", data).summary()
    logs = np.log10(table[["pvalue"]])
    assert f"{logs.pvalue.iloc[1]:.5g}" in repr(logs)
    steps = ll.anova(ll.ols("y ~ 1", data), ll.ols("y ~ x", data))
    for made in (
        steps.fillna(""),
        pd.concat([table, table], axis=1),
        pd.concat([table, table], axis=1, keys=["a", "b"]),
        pd.concat([table, steps]),
        table.T,
        table.astype(str),
        table.isna(),
        table[:0],
    ):
        assert "pvalue" in repr(made)
        assert "pvalue" in made._repr_html_()
