import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.support import exact_rss, problems


def test_values_from_r(data):
    small, large = ll.ols("y ~ x", data), ll.ols("y ~ x + z", data)
    F, T, ratio = (
        ll.f_test(small, large),
        ll.t_test(large, "z"),
        ll.lr_test(small, large),
    )
    assert (F.df, T.df, ratio.df) == ((1, 5), 5, 1)
    assert_allclose([F.statistic, T.statistic**2], 43.51632, rtol=1e-6)
    assert_allclose([F.pvalue, T.pvalue, ratio.pvalue], 0.001203035, rtol=1e-6)
    assert ratio.statistic == pytest.approx(18.179698)
    assert ratio.pvalue_chi2 == pytest.approx(2.0101e-5, rel=1e-4)


@given(problems())
def test_agrees_with_statsmodels(problem):
    X0, XA, y = problem
    small, large = ll.ols(X0, y), ll.ols(XA, y)
    peer_small, peer = sm.OLS(y, X0).fit(), sm.OLS(y, XA).fit()
    F, ratio = ll.f_test(small, large), ll.lr_test(small, large)
    assert_allclose([F.statistic, F.pvalue, F.df[0]], peer.compare_f_test(peer_small))
    assert_allclose(
        [ratio.statistic, ratio.pvalue_chi2, ratio.df], peer.compare_lr_test(peer_small)
    )


def test_degrees_of_freedom_are_ranks(data):
    with pytest.warns(UserWarning, match="Aliased"):
        large = ll.ols("y ~ A + B", data)
    test = ll.f_test(ll.ols("y ~ A", data), large)
    assert test.df == (2, 4)
    assert test.statistic == pytest.approx(5 / 7)
    with pytest.raises(ValueError, match=r"'B\[T.s\]'.*aliased"):
        ll.t_test(large, "B[T.s]")
    with pytest.raises(ValueError, match="no coefficient 'B'"):
        ll.t_test(large, "B")


@pytest.mark.parametrize("offset", [1e9, 1e12])
def test_an_offset_in_y_changes_nothing(data, offset):
    fits = [ll.ols(X, data.y + offset) for X in (data.x, data[["x", "z"]])]
    assert ll.f_test(*fits).statistic == pytest.approx(43.51632)


def test_a_tiny_f_keeps_its_digits():
    x = np.arange(9.0)
    y = (x - 4) ** 2 + 1e-7 * x
    X = np.column_stack([np.ones(9), x])
    expected = (exact_rss(X[:, :1], y) / exact_rss(X, y) - 1) * 7
    F = ll.f_test(ll.ols(X[:, :1], y), ll.ols(X, y)).statistic
    assert_allclose(F, float(expected), rtol=1e-6)


def test_anova_uses_the_largest_models_variance(data):
    table = ll.anova(*(ll.ols(f"y ~ {terms}", data) for terms in ("1", "x", "x + z")))
    assert list(table.index) == ["y ~ 1", "y ~ x", "y ~ x + z"]
    assert list(table.df_resid) == [7, 6, 5]
    assert_allclose(table.df, [np.nan, 1, 1])
    assert_allclose(table.rss, [119.5, 15.785714, 1.62684584], rtol=1e-6)
    assert_allclose(table.sum_sq, -table.rss.diff())
    assert_allclose(table.F, [np.nan, 318.7588, 43.51632], rtol=1e-6)
    assert_allclose(table.pvalue, [np.nan, 1.011953e-5, 0.001203035], rtol=1e-6)


def test_anova_takes_several_fits_of_one_response(data):
    with pytest.raises(ValueError, match="needs a formula"):
        ll.anova(ll.ols(data.x, data.y))
    Y = data[["y", "w"]]
    with pytest.raises(ValueError, match="one response, not 2"):
        ll.anova(ll.ols(data.x, Y), ll.ols(data[["x", "z"]], Y))
