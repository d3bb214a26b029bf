import numpy as np
import pytest

import lectures_lib as ll

each_test = pytest.mark.parametrize("test", [ll.f_test, ll.lr_test, ll.anova])


@each_test
@pytest.mark.parametrize("column", ["w", "x", "y"])
@pytest.mark.parametrize(("offset", "scale"), [(0, 1e-12), (0, 1e12), (1e12, 1)])
def test_models_that_are_not_nested_are_refused_in_any_units(
    data, test, column, offset, scale
):
    data[column] = offset + scale * data[column]
    with pytest.raises(ValueError, match="not nested: 'w'"):
        test(ll.ols("y ~ w", data), ll.ols("y ~ x + z", data))


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_nesting_is_about_spaces_and_not_names(data, scale):
    small = ll.ols("y ~ I(scale * (x + z))", data)
    assert ll.f_test(small, ll.ols("y ~ x + z", data)).statistic == pytest.approx(
        61.46884
    )
    assert ll.f_test(ll.ols("y ~ 1", data), ll.ols("y ~ 0 + B", data)).df == (3, 4)
    assert ll.f_test(ll.ols("y ~ 0", data), ll.ols("y ~ 1", data)).df == (1, 7)
    with pytest.raises(ValueError, match="not nested: 'x'"):
        ll.f_test(ll.ols("y ~ x", data), ll.ols("y ~ x + z", data.assign(x=data.w)))


@pytest.mark.parametrize(
    ("small", "large"),
    [
        ("x + I(x**2) + I(x**3)", "poly(x, 12)"),
        ("poly(x, 7)", "poly(x / 3 + 5, 8)"),
        ("poly(x, 3)", "bs(x, df=8)"),
        ("poly(x, 2)", "x + I(x**2) + I(x**3)"),
    ],
)
@pytest.mark.parametrize("name", ["motor", "engel"])
def test_other_bases_of_nested_spaces_are_nested(name, small, large):
    table = ll.load_data(name).iloc[:, :2].set_axis(["x", "y"], axis=1)
    first, second = ll.ols(f"y ~ {small}", table), ll.ols(f"y ~ {large}", table)
    assert ll.f_test(first, second).df[0] == second.p - first.p


def test_a_column_that_differs_in_one_row_of_many_is_not_shared():
    X, y = np.split(np.random.default_rng(0).normal(size=(5000, 3)), [2], axis=1)
    edited = X[:, 0] + (np.arange(5000) == 4321)
    with pytest.raises(ValueError, match="not nested"):
        ll.f_test(ll.ols(edited, y), ll.ols(X, y))


@each_test
def test_order_and_equal_spaces(data, test):
    with pytest.raises(ValueError, match="Swap them"):
        test(ll.ols("y ~ x + z", data), ll.ols("y ~ x", data))
    with pytest.raises(ValueError, match="same space"):
        test(ll.ols("y ~ x", data), ll.ols("y ~ I(2 * x)", data))


@pytest.mark.parametrize(
    "test",
    [ll.f_test, ll.lr_test, ll.anova, lambda a, b: ll.compare({1: a, 2: b}, k=2)],
)
def test_fits_must_share_rows_and_response(data, test):
    binary = data.assign(y=[0, 1] * 4)
    for small, large, message in [
        (ll.ols("y ~ x", data[1:]), ll.ols("y ~ x + z", data), "7 and 8"),
        (ll.ols("y ~ 1", binary[:6]), ll.ols("y ~ z", binary[2:]), "'r0'.*'r2'"),
        (ll.ols("y ~ x", data), ll.ols("np.log(y) ~ x + z", data), "responses.*'r0'"),
        (
            ll.ols([1, 2, 4], [1, 2, 3]),
            ll.ols([1, 2, 4], [1, 3, 2]),
            "responses.*row 1",
        ),
        (ll.ols("y ~ x", data), "y ~ x + z", "not a str"),
    ]:
        with pytest.raises(ValueError, match=message):
            test(small, large)
