"""Names mean what their writer meant, in a fit and in its predictions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll

degree = 1


def bend(x):
    return x**2


def test_a_nested_function_does_not_take_a_global_for_its_makers_value(d):
    def by_name(degree):
        return lambda X: ll.ols("y ~ poly(x, degree)", X)

    def by_value(degree):
        return lambda X: ll.ols(f"y ~ poly(x, {degree})", X)

    def by_argument(degree):
        return lambda X, degree=degree: ll.ols("y ~ poly(x, degree)", X)

    with pytest.raises(ValueError, match="'degree'.*f-string"):
        by_name(3)(d)
    with pytest.raises(ValueError, match="'degree'.*f-string"):
        next(ll.ols("y ~ poly(x, degree)", d) for _ in range(1))
    assert by_value(3)(d).p == by_argument(3)(d).p == 4


def test_a_nested_function_sees_global_functions_unless_they_are_hidden(d):
    assert (lambda: ll.ols("y ~ bend(x)", d))().rss == ll.ols(d.x**2, d.y).rss
    with pytest.raises(ValueError, match="'bend'"):
        learner_of(np.log)(d)


def learner_of(bend):
    return lambda X: ll.ols("y ~ bend(x)", X)


def test_the_label_shows_the_values_used(d):
    knots = [4, 8]  # noqa: F841
    fit = ll.ols("y ~ bs(x, knots=knots, degree=degree)", d)
    assert "(knots = [4, 8], degree = 1)\n" in repr(fit)


@pytest.mark.parametrize("terms", ["Z", "I(Z[:, 0] * x)", "I(held['z'])", "w"])
def test_predict_never_reuses_the_fitted_rows_of_a_callers_array(d, terms):
    Z, held, w = d[["z"]].values, {"z": d.z.values}, d.z.values  # noqa: F841
    fit = ll.ols(f"y ~ x + {terms}", d)
    with pytest.raises(
        ValueError, match="not in the data|the data alone|no column 'w'"
    ):
        fit.predict(d[::-1])


@pytest.mark.parametrize("by_formula", [False, True])
def test_predict_reads_a_series_by_its_names(d, by_formula):
    fit = ll.ols("y ~ x", d) if by_formula else ll.ols(d[["x"]], d.y)
    for row in (d[["x", "z"]].iloc[0], d.iloc[0], pd.Series([1]), {"x": 1}):
        assert_allclose(fit.predict(row), [2.141], atol=1e-3)
    assert_allclose(fit.predict(d.x), fit.fitted)
    for wrong in (d.z, d[["z", "y"]].iloc[0], pd.Series({"z": 1})):
        with pytest.raises(ValueError, match="no column 'x'"):
            fit.predict(wrong)


def test_predict_takes_0_and_1_for_a_boolean(d):
    fit = ll.ols("y ~ flag", d)
    assert_allclose(fit.predict({"flag": [1, 0]}), fit.fitted[:2])
    with pytest.raises(ValueError, match="True or False"):
        fit.predict({"flag": 0.5})
