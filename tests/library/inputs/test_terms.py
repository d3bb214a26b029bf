"""A formula means what it would in R, or is refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll


@pytest.mark.parametrize(
    ("terms", "p", "rss"),
    [
        ("bs(x, knots=[8, 4])", 6, 62.6761395),
        ("flag + flag:x", 4, 41.5047619),
        ("0 + flag", 2, 530.833333),
        ("flag:x", 3, 56.5402051),
        ("x:g", 4, 35.127054),
        ('g.map({"a": 1, "b": 2, "c": 5})', 2, 498.903846),
        ("I(flag & (x > 5))", 2, 394.888889),
        ("I(~flag)", 2, 530.833333),
    ],
)
@pytest.mark.parametrize(
    "dtypes", [{}, {"g": "category", "flag": "boolean"}, {"g": object, "flag": object}]
)
def test_values_from_r(d, terms, p, rss, dtypes):
    fit = ll.ols(f"y ~ {terms}", d.astype(dtypes))
    assert (fit.p, fit.rss) == (p, pytest.approx(rss))
    assert_allclose(fit.predict(d[:1]), fit.fitted[:1])


@pytest.mark.parametrize(
    ("terms", "same"),
    [
        ("I(flag + (x > 5))", "I(np.where(flag, 1, 0) + np.where(x > 5, 1, 0))"),
        ("0 + I(-flag)", "0 + np.where(flag, -1, 0)"),
        ("0 + np.exp(flag)", "0 + np.where(flag, np.e, 1)"),
        ("I(x.astype(int) ** 20)", "I(x ** 20)"),
        ("cr(x, knots=[8, 4]) - 1", "0 + cr(x, knots=[4, 8])"),
        ("-1 + x", "x + -1"),
        ("flag/x", "flag + flag:x"),
        ("(x + z + flag)^2", "x*z + x*flag + z*flag"),
        (". - g - flag", "x + z + x"),
        ("{x + z}", "I(x + z)"),
        ("I(center(x) * center(x))", "I((x - 6.5)**2)"),
    ],
)
def test_two_spellings_of_one_model(d, terms, same):
    fit, other = ll.ols(f"y ~ {terms}", d), ll.ols(f"y ~ {same}", d)
    assert_allclose(fit.coef, other.coef)
    assert_allclose(fit.predict(d[3:5]), other.fitted[3:5])


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("x %in% g", "g:x"),
        ("x + (x - 5)**2", r"number 5.*I\(\(x - 5\)\*\*2\)"),
        *((t, "number . does not") for t in ["x - 5", "x*1", "g*(x - 1)", "x - 0"]),
        *((t, "number . does not") for t in ["0 + x + 1", "x/2", "z + (x + 1)"]),
        *((t, r"I\(x\*\*2\)") for t in ["(x + z)**3", "(x + z)**1", "x**0.5", "x**z"]),
        *((t, r"I\(x\*\*2\)") for t in ["x*z + (x + z)**2", "(x + z)**2 - x:z"]),
        *((t, r"I\(x\*\*2\)") for t in ["x:z:x", "x*z*x", "(x + x)^2"]),
        (". - G", "'- G' removes a term that is not there.*'g'"),
        *((t, "not there") for t in ["-x", "x:z - x", "x + z - x:z", "x - (x + z)"]),
        ("z + (x - z)**2", "not there"),
        *((t, "cannot join") for t in ["x * -z", "x*--z", "x %*% z", "x %/% z"]),
        *((t, "do not suit") for t in ["C(g, ['b', 'a', 'c'])", "C(x, z)"]),
        ("I(x > 5 & flag)", "parentheses"),
        ("I(x > 5 and flag)", "with & or"),
        ("I(2 * g)", "'g' must be numeric"),
        ("np.log(x, z)", "too many arguments"),
        ("np.log(type)", "no column 'type'"),
        ("bs(x, knots=[4, 80])", "knots extend beyond its bounds, 1 to 12"),
        ("factor(g)", r"C\(g\)"),
        ("as.factor(g)", r"C\(g\)"),
        ("x + offset(z)", r"I\(y - z\)"),
        ("x ~ z", "one ~"),
    ],
)
def test_refusals(d, terms, message):
    with pytest.raises(ValueError, match=message):
        ll.ols(f"y ~ {terms}", d)


@pytest.mark.parametrize(
    "call",
    ["center({})", "scale({})", "poly({}, 2)", "cr({}, df=2, constraints='center')"],
)
@pytest.mark.parametrize(
    "names",
    [
        *[("CD4+", "CD4-"), ("a b", "a_b"), ("ﬁ", "fi"), ("class", "np")],
        *[("1", "center"), ("e\u0301", "é"), ("कीमत", "x²")],
    ],
)
def test_a_name_never_changes_a_fit(d, call, names):
    def fit(x, z):
        terms = f"{call.format(x)}:center({z}) + I({x} * np.log({z})) + {z}"
        return ll.ols(f"y ~ {terms}", table)

    table = d.assign(**dict(zip(names, (d.x, d.z), strict=True)))
    odd = fit(*(f"`{name}`" for name in names))
    assert_allclose(odd.coef, fit("x", "z").coef)
    assert_allclose(odd.predict(table[:2]), odd.fitted[:2])


def test_awkward_names_give_the_values_from_r(d):
    table = d.rename(columns={"x": "CD4+", "z": "CD4-"})
    fit = ll.ols("y ~ center(`CD4+`) * center(`CD4-`)", table)
    assert fit.coef["center(`CD4+`)"] == pytest.approx(1.5314676)
    table = d.rename(columns={"x": "a b", "z": "a_b"})
    assert ll.ols("y ~ I(`a b` * a_b)", table).rss == pytest.approx(18.6410789)
    assert ll.ols("y ~ poly(Q('a b'), 2)", table).rss == pytest.approx(65.0786713)
    table = d.rename(columns={"x": "C"})
    assert ll.ols("y ~ C + C(g)", table).rss == ll.ols("y ~ x + g", d).rss


def test_a_dotted_name_in_a_call_needs_backticks(d):
    table = d.assign(**{"Sepal.Length": d.x, "z.real": d.x})
    for name in ("Sepal.Length", "z.real"):
        with pytest.raises(ValueError, match=f"`{name}` in backticks"):
            ll.ols(f"y ~ np.log({name})", table)
        assert ll.ols(f"y ~ {name}", table).rss == ll.ols("y ~ x", d).rss


def test_a_dot_can_lose_a_saved_row_number(d):
    table = d.assign(**{"Unnamed: 0": range(12)})
    with pytest.raises(ValueError, match="- `Unnamed: 0`"):
        ll.ols("y ~ .", table)
    assert ll.ols("y ~ . - `Unnamed: 0`", table).rss == ll.ols("y ~ .", d).rss


def test_contrasts_and_their_names(d):
    means = d.groupby("g").y.mean()
    d["h"] = d.g.map({"a": "(0, 5]", "b": "__b", "c": "c)"})
    fit = ll.ols("y ~ C(h, Treatment('c)'))", d)
    assert fit.coef["C(h, Treatment('c)'))[T.__b]"] == pytest.approx(means.b - means.c)
    fit = ll.ols("y ~ C(g, contr.sum)", d)
    assert fit.coef["C(g, contr.sum)[S.a]"] == pytest.approx(means.a - means.mean())
    assert list(ll.ols("y ~ x * flag", d).coef.index) == [
        *("Intercept", "x", "flag[T.True]", "x:flag[T.True]")
    ]
    assert_allclose(ll.ols("flag ~ x", d).coef, ll.ols(d.x, d.flag * 1).coef)


def test_the_advice_about_dates_and_text_works(d):
    d["t"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(d.x, unit="D")
    d["price"], rss = "$" + d.x.astype(str), ll.ols("y ~ x", d).rss
    with pytest.raises(ValueError, match="dates") as refusal:
        ll.ols("y ~ t", d)
    advice = str(refusal.value).partition("as in ")[2].partition(", or")[0]
    for term in (advice, "I(price.str.strip('$').astype(float))"):
        assert ll.ols(f"y ~ {term}", d).predict(d[:1]) == pytest.approx(2.141, abs=1e-3)
    fit = ll.ols("y ~ I((t - t.min()).dt.total_seconds() / 86400)", d)
    assert fit.rss == pytest.approx(rss)


def test_a_spline_in_cross_validation_needs_its_bounds(d):
    def error(term):
        def learner(rows, _):
            return ll.ols(f"y ~ {term}", rows).predict

        return ll.cross_validate(learner, d, d.y, folds=d.g).error

    with pytest.raises(ValueError, match="bounds.*fitted rows.*lower_bound="):
        error("bs(x, df=5)")
    assert np.isfinite(error("bs(x, df=5, lower_bound=1, upper_bound=12)"))
