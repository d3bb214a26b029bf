import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import lectures_lib as ll
from tests.support import exact_rss


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ x * A",
        "y ~ (x + z)**2",
        "y ~ x * z - x:z",
        "y ~ x - 1",
        "y ~ A/x",
        "y ~ np.where(z > 4, 'high', 'low')",
        "y ~ 0 + B + x",
        "np.log(y) ~ x + I(x**2)",
        "I(y - x) ~ x + z",
        "y ~ C(x > 3) + bs(z, df=3)",
    ],
)
def test_agrees_with_statsmodels(data, formula):
    fit, peer = ll.ols(formula, data), smf.ols(formula, data).fit()
    assert_allclose(fit.fitted, peer.fittedvalues)
    assert_allclose(fit.predict(data[2:5]), peer.fittedvalues[2:5])
    assert fit.r_squared == pytest.approx(peer.rsquared, abs=1e-12)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        *(
            (f"y ~ {terms}", r"I\(x\*\*2\).*poly\(x, 2\)")
            for terms in (
                "x + x**2",
                "x + x^2",
                "I(x^2)",
                "(x)**2",
                "np.log(x)**2",
                "x*x",
                "x + x:x",
                "z:x**2",
                "np.log(x^2)",
            )
        ),
        *(
            (formula, "left side")
            for formula in (
                "y - x ~ z",
                "y**2 ~ x",
                "y/x ~ z",
                "y + w ~ x",
                "C(z) ~ x",
                "poly(y, 2) ~ x",
                "x + z",
                "~ x",
            )
        ),
        ("A ~ x", "must be numeric.*belongs on the right"),
        ("y ~ x | A", "cannot join"),
        ("y ~ x + y", "'y' is also among the predictors"),
        ("np.log(y) ~ poly(y, 2)", "'y' is also among the predictors"),
        ("y ~ x - z", "'- z' removes a term that is not there"),
        ("y ~ x/z", r"I\(x/z\)"),
        ("y ~ (x + z)/w", "does not divide"),
        ("y ~ 2:x", r"number 2.*arithmetic in I\(\)"),
        ("y ~ np.log(x - 3.5)", "log or root of a negative"),
        ("y ~ 1/x", r"I\(1/x\)"),
        ("y ~ np.log(x)/z", "does not divide"),
        ("y ~ I(data.x**30)", "the table 'data'"),
        ("y ~ xx", "no column 'xx'. Did you mean 'x'"),
        ("y ~ poly(height, 2)", "no column 'height'"),
        ("y ~ scale", "no column 'scale'"),
        ("y ~ sqrt(x)", "sqrt"),
        ("y ~ body mass", "backticks"),
        ("y ~ (x", "Cannot read"),
        ("y ~ np.log(x - 1)", r"'np.log\(x - 1\)' is infinite.*row 'r0'.*dropna"),
        ("np.sqrt(y - 4) ~ x", "missing.*row 'r0'"),
        ("y ~ poly(np.log(x - 1), 2)", "infinite.*row 'r0'"),
        ("y ~ bs(np.log(x - 2), df=4)", "row 'r0'"),
        ("y ~ C(pd.cut(x, [1, 4, 8]))", "missing.*row 'r0'"),
        ("y ~ poly(z, 5)", "from 0 to 4.*not 5"),
        ("y ~ I(x.mean())", "a value for each row"),
        ("y ~ C(B, levels=['p', 'q', 'r'])", "'s'"),
    ],
)
def test_a_formula_that_would_mislead_is_refused(data, formula, message):
    with pytest.raises(ValueError, match=message):
        ll.ols(formula, data)


def test_names_come_from_the_data_and_then_the_caller(data):
    x, I, extra = "ignored", np.eye(2), data.z  # noqa: E741, F841
    ranks = []
    for degree in range(4):  # noqa: B007
        ranks.append(ll.ols("y ~ poly(x, degree)", data).p)
    assert ranks == [1, 2, 3, 4]
    assert [ll.ols("y ~ poly(x, k)", data).p for k in range(3)] == [1, 2, 3]
    assert ll.ols("y ~ I(x) + extra", data).rss == pytest.approx(1.62684584)
    extra = data.z[::-1]  # noqa: F841
    with pytest.raises(ValueError, match="different row indexes"):
        ll.ols("y ~ extra", data)


def test_predict_remembers_the_callers_variables(data):
    power = np.array(2)
    fit = ll.ols("y ~ I(x**power)", data)
    power += 1
    assert_allclose(fit.predict(data), fit.fitted)


def test_names_with_spaces_accents_and_dots(data):
    names = {"x": "größe", "z": "body mass (g)", "y": "net.pay"}
    table = data[list(names)].rename(columns=names)
    for terms in [
        "größe + `body mass (g)`",
        "I(größe) + I(`body mass (g)`)",
        "größe + Q('body mass (g)')",
        ".",
    ]:
        fit = ll.ols(f"`net.pay` ~ {terms}", table)
        assert fit.rss == pytest.approx(1.62684584)
        assert_allclose(fit.predict(table[:2]), fit.fitted[:2])


def test_integers_do_not_overflow():
    table = pd.DataFrame({"k": [10_000, 20_000, 30_000], "y": [1, 32, 243]})
    assert ll.ols("y ~ 0 + I(k**5)", table).coef.iloc[0] * 1e20 == pytest.approx(1)
    table = table.assign(k=table.k * 10**6, j=10**10, y=[1, 2, 3])
    assert ll.ols("y ~ 0 + k:j", table).coef.iloc[0] * 1e20 == pytest.approx(1)


@pytest.mark.parametrize("dtype", ["str", "string", "object", "category"])
@pytest.mark.parametrize("term", ["B", "C(B)"])
def test_factors(data, dtype, term):
    data["B"] = data.B.astype(dtype)
    fit = ll.ols(f"y ~ {term}", data[:6])  # no row has level s
    assert_allclose(fit.coef, [4, 2.5, 6])
    assert_allclose(fit.predict({"B": ["r", "p"]}), [10, 4])
    with pytest.raises(ValueError, match="B.*not seen: 's'"):
        fit.predict(data)
    data.loc["r3", "B"] = None
    with pytest.raises(ValueError, match="'B' has a missing.*'r3'"):
        ll.ols(f"y ~ {term}", data)


@pytest.mark.parametrize(
    "term", ["I(x - x.mean())", "I(x / x.max())", "np.cumsum(x)", "x.rank()"]
)
def test_predict_refuses_a_term_that_depends_on_other_rows(data, term):
    with pytest.raises(ValueError, match=r"other rows.*center\(x\)"):
        ll.ols(f"y ~ {term}", data).predict(data[1:3])


@pytest.mark.parametrize("term", ["center(x)", "scale(x)", "poly(x, 1)"])
def test_predict_keeps_the_state_of_a_transform(data, term):
    expected = ll.ols("y ~ x", data).predict({"x": 20})
    assert_allclose(ll.ols(f"y ~ {term}", data).predict({"x": [20]}), expected)


@pytest.mark.parametrize(
    ("name", "x", "y", "degree"),
    [("motor", "times", "accel", 20), ("engel", "income", "foodexp", 10)],
)
def test_poly_is_accurate_at_high_degree_in_any_units(name, x, y, degree):
    table = ll.load_data(name).rename(columns={x: "x", y: "y"})
    table["x"] = (10 * table.x).round()
    powers = np.vander(table.x.astype(int).astype(object), degree + 1)
    expected = float(exact_rss(powers, table.y))
    for x in (table.x, 1e12 * table.x, 1e12 + table.x):
        fit = ll.ols("y ~ poly(x, degree)", table.assign(x=x))
        assert fit.rss == pytest.approx(expected, rel=1e-9)


def test_data_of_the_wrong_kind(data):
    with pytest.raises(ValueError, match="not as a ndarray"):
        ll.ols("y ~ x", data.to_numpy())
    with pytest.raises(ValueError, match="Two columns are named 'x'"):
        ll.ols("y ~ x", data.rename(columns={"z": "x"}))
    with pytest.raises(ValueError, match="named 'Intercept'"):
        ll.ols("y ~ Intercept", data.rename(columns={"z": "Intercept"}))
    with pytest.raises(ValueError, match="different row indexes"):
        ll.ols("y ~ x", {"x": data.x[::-1], "y": data.y})
    with pytest.raises(ValueError, match="y ~ 0 \\+ x"):
        ll.ols("y ~ x", data, intercept=False)


def test_a_lambdas_argument_is_not_a_column(data):
    assert ll.ols("y ~ x.map(lambda v: v)", data).rss == ll.ols("y ~ x", data).rss


def test_a_column_named_1_is_not_the_intercept(data):
    table = data[["x", "z", "y"]].rename(columns={"z": 1})
    assert ll.ols("y ~ .", table).rss == pytest.approx(1.62684584)


def test_predict_takes_one_row_of_a_table(data):
    fit = ll.ols("y ~ x + A", data)
    assert_allclose(fit.predict(data.iloc[5]), fit.fitted[5:6])


def test_exp10_is_a_power_of_ten(data):
    assert_allclose(
        ll.ols("y ~ exp10(x)", data).coef, ll.ols(10.0**data.x, data.y).coef
    )


def test_a_callers_matrix_of_integers_does_not_overflow(data):
    M = 10_000 * data[["x", "z"]].to_numpy()
    assert_allclose(ll.ols("y ~ I(M**5)", data).rss, ll.ols(M**5.0, data.y).rss)


def test_a_fit_survives_pickling(data):
    fit = ll.ols("y ~ np.log(z) + poly(x, 2) + A", data)
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(data), fit.fitted)
