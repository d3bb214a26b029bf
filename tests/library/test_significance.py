import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import stats

import lectures_lib as ll
from tests.support import assert_law, exact_rss, problems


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
    with pytest.raises(ValueError, match="Call anova"):
        ll.anova()


def test_anova_by_term_from_r(dozen):
    table = ll.anova(ll.ols("y ~ g + x + z", dozen))
    assert list(table.index) == ["g", "x", "z", "Residuals"]
    assert list(table.df) == [2, 1, 1, 7]
    assert_allclose(table.F, [7.82745, 113.40165, 7.91029, np.nan], rtol=1e-6)


@pytest.mark.filterwarnings("ignore:Aliased")
@pytest.mark.parametrize(
    ("start", "terms"),
    [
        ("1", []),
        ("1", ["g", "poly(x, 2)", "z", "g:z"]),
        ("1", ["x", "twin", "z"]),
        ("1", ["x", "C(one)", "z"]),
        ("0", ["x", "g"]),
        ("0", ["one", "x"]),
        ("0", ["x", "one", "z"]),
    ],
)
def test_anova_by_term_is_the_chain_of_fits(dozen, start, terms):
    dozen = dozen.assign(one=1, twin=dozen.x / 3)
    formulas = [" + ".join([start, *terms[:i]]) for i in range(len(terms) + 1)]
    fits = [ll.ols(f"y ~ {formula}", dozen) for formula in formulas]
    table, last = ll.anova(fits[-1]), fits[-1]
    df = np.append(np.diff([fit.p for fit in fits]), last.df_resid)
    sum_sq = np.append(-np.diff([fit.rss for fit in fits]), last.rss)
    assert_allclose(table[["df", "sum_sq"]].T, [df, sum_sq], atol=1e-10)
    mean_sq = sum_sq / np.where(df, df, np.nan)
    assert_allclose(table.mean_sq, mean_sq)
    pvalue = stats.f.sf(mean_sq / last.sigma2, df, last.df_resid)
    assert_allclose(table.pvalue[:-1], pvalue[:-1])


def test_linear_tests_from_r(dozen):
    fit = ll.ols("y ~ x + z", dozen)
    one, two = ll.linear_test(fit, "x = z"), ll.linear_test(fit, "x = 1.5, z = 0")
    assert (one.df, two.df) == ((1, 9), (2, 9))
    assert_allclose([one.statistic, two.statistic], [15.70262, 7.31065], rtol=1e-6)


def test_a_true_linear_hypothesis_gives_the_f_law(data):
    X = data[["x", "z", "w"]].to_numpy()
    Y = (X @ [2, 2, -1.5])[:, None] + np.random.default_rng(0).normal(size=(8, 20_000))
    test = ll.linear_test(ll.ols(X, Y), "x1 = x2, x3 = -1.5")
    assert_law(test.statistic, stats.f(2, 4))
    assert_law(test.pvalue, stats.uniform())


@pytest.mark.parametrize("restrictions", ["x = z, z = 0", "x + z = 0, x - z = 0"])
@pytest.mark.parametrize(("x_unit", "z_unit"), [(1, 1), (1e12, 1e-9), (1e-9, 1e12)])
def test_a_linear_test_is_the_f_test_in_any_units(data, restrictions, x_unit, z_unit):
    expected = ll.f_test(ll.ols("y ~ w", data), ll.ols("y ~ x + z + w", data))
    fit = ll.ols("y ~ x + z + w", data.assign(x=data.x * x_unit, z=data.z * z_unit))
    assert_allclose(ll.linear_test(fit, restrictions).statistic, expected.statistic)


def test_a_linear_test_keeps_its_digits_on_nearly_dependent_columns(dozen):
    X = (2000.0 + dozen.x.to_numpy())[:, None] ** np.arange(4)
    expected = (exact_rss(X[:, :1], dozen.y) / exact_rss(X, dozen.y) - 1) * 8 / 3
    test = ll.linear_test(ll.ols(X, dozen.y), "x2 = 0, x3 = 0, x4 = 0")
    assert_allclose(test.statistic, float(expected), rtol=1e-6)


@pytest.mark.parametrize(
    ("restrictions", "message"),
    [
        ("x = z, 2*x = 2*z", "2 is redundant"),
        ("x = 0.1, z = 0.2, x + z = 0.3", "3 is redundant"),
        ("x = x", "1 is redundant"),
        ("x = 1, z = 0, x = 2", "3 is impossible"),
        ("x = x + 1", "1 is impossible"),
        ("Intercept = 1, x = 1, z = 1, x = z, x = 0", "4 is redundant"),
        ("x = twin", "'twin': it is aliased"),
        ("w = 0", "no coefficient 'w'"),
    ],
)
def test_restrictions_that_cannot_be_tested(data, restrictions, message):
    with pytest.warns(UserWarning, match="twin"):
        fit = ll.ols("y ~ x + twin + z", data.assign(twin=data.x))
    with pytest.raises(ValueError, match=message):
        ll.linear_test(fit, restrictions)
    assert ll.linear_test(fit, "z = 0").statistic == pytest.approx(43.51632)
