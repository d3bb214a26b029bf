"""Every form of input gives the same numbers, or a message that names the cause."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lectures_lib as ll

RSS, LOO = 1.62684584, 4.51912599  # of y ~ x + z
FORMS = {
    **{
        dtype: lambda frame, dtype=dtype: frame.astype(dtype)
        for dtype in (
            "uint8",
            "float32",
            "Int64",
            "Float32",
            "Float64",
            "object",
            "Sparse[float]",
        )
    },
    "decimal": lambda frame: frame.map(Decimal),
    "repeated labels": lambda frame: frame.set_axis([0] * 8),
    "dates": lambda frame: frame.set_axis(pd.date_range("2020", periods=8)),
    "two levels": lambda frame: frame.set_axis(
        pd.MultiIndex.from_product([["a", "b"], range(4)])
    ),
    "reversed": lambda frame: frame[::-1],
}
# Every public way in, as a function of a table with the columns x, z and y.
ENTRANCES = {
    "formula": lambda d: ll.loo_cv(ll.ols("y ~ x + z", d)),
    "dict": lambda d: ll.loo_cv(ll.ols("y ~ x + z", data=dict(d))),
    "pandas": lambda d: ll.loo_cv(ll.ols(d[["x", "z"]], d.y)),
    "ridge": lambda d: ll.loo_cv(ll.ridge(d[["x", "z"]], d.y, 0)),
    "path": lambda d: ll.ridge_path(d[["x", "z"]], d.y, [0]).loo[0],
    "subsets": lambda d: ll.all_subsets("y ~ x + z", d).loo[3],
    "learner": lambda d: (
        ll.cross_validate(
            lambda X, y: ll.ols(X, y).predict, d[["x", "z"]], d.y, folds=range(8)
        ).error
    ),
}
entrances = pytest.mark.parametrize("enter", ENTRANCES.values(), ids=ENTRANCES)


@entrances
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_dtype_and_index_do_not_matter_and_input_is_untouched(data, enter, form):
    table = form(data[["x", "z", "y"]])
    before = table.copy(deep=True)
    assert enter(table) == pytest.approx(LOO)
    pd.testing.assert_frame_equal(table, before)


@entrances
@pytest.mark.parametrize("column", ["z", "y"])
@pytest.mark.parametrize(
    ("dtype", "value", "message"),
    [
        ("float64", np.nan, "missing.*row 'r2'.*dropna"),
        ("Int64", pd.NA, "missing.*row 'r2'.*dropna"),
        ("object", None, "missing.*row 'r2'.*dropna"),
        ("float32", -np.inf, "infinite.*row 'r2'.*dropna"),
        ("float64", 1e200, "too large.*row 'r2'"),
        ("object", "?", "text: row 'r2' holds '\\?'"),
        ("string", "1,5", "text: row 'r2' holds '1,5'"),
    ],
)
def test_a_bad_value_is_named(data, enter, column, dtype, value, message):
    data[column] = data[column].astype(dtype)
    data.loc["r2", column] = value
    with pytest.raises(ValueError, match=f"'{column}'.*{message}"):
        enter(data)


@entrances
def test_unused_columns_do_not_matter_and_empty_data_are_refused(data, enter):
    assert enter(data.assign(w=np.nan, A="?")) == pytest.approx(LOO)
    with pytest.raises(ValueError, match="0 rows"):
        enter(data[:0])


@pytest.mark.parametrize(
    "convert",
    [np.ndarray.tolist, np.asfortranarray, np.float32, np.int8, np.ma.array],
)
def test_arrays_and_lists(data, convert):
    X, y = data[["x", "z"]].to_numpy(), data.y.to_numpy()
    fit = ll.ols(convert(X), convert(y))
    assert fit.rss == pytest.approx(RSS)
    assert list(fit.coef.index) == ["Intercept", "x1", "x2"]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, np.nan, 3], [1, 2, 4], "'x1' has a missing.*row 1"),
        ([1, None, 3], [1, 2, 4], "'x1' has a missing.*row 1"),
        (np.ma.masked_equal([1, 0, 3], 0), [1, 2, 4], "missing.*row 1"),
        ([1, 2, 3], [[1, 1], [2, 2], [3, np.inf]], "Column 1 of y is infinite.*row 2"),
        ([1, 2, 3], [1, 2], "3 and 2"),
        (["a", "b", "a"], [1, 2, 4], "labels such as 'a'"),
        ([1j, 2, 3], [1, 2, 4], "complex"),
        (np.arange(3).astype("datetime64[D]"), [1, 2, 4], "dates"),
        (np.ones((3, 1, 1)), [1, 2, 4], r"shape \(3, 1, 1\)"),
        ([1, 2, 3], np.ones((3, 0)), "no columns"),
        (pd.DataFrame(np.eye(3)[:, :2], columns=["a", "a"]), [1, 2, 4], "named 'a'"),
        (pd.Series([1, 2, 3]), pd.Series([1, 2, 4])[::-1], "different row indexes"),
        ([1, 2, 3], None, "Call ols"),
        ([1, 2, 3], "y ~ x", "Call ols"),
    ],
)
def test_bad_arrays(X, y, message):
    with pytest.raises(ValueError, match=message):
        ll.ols(X, y)


@pytest.mark.parametrize("dtype", ["bool", "boolean", "object"])
def test_booleans_count_as_0_and_1(data, dtype):
    data["flag"] = (data.A == "b").astype(dtype)
    assert ll.ols(data.flag, data.y).coef["flag"] == pytest.approx(6)
    assert ll.ols("y ~ flag", data).coef["flag[T.True]"] == pytest.approx(6)


def test_the_response_is_no_predictor(data):
    with pytest.raises(ValueError, match="'y' is also among the predictors"):
        ll.ridge(data[["x", "y"]], data.y, 1)
    assert ll.ols(data[["x"]], data.x**2).p == 2  # arithmetic keeps a Series' name


def test_intercept_rules(data):
    x, y = data.x.to_numpy(), data.y.to_numpy()
    assert ll.ols(np.empty((8, 0)), y).coef.to_dict() == {"Intercept": y.mean()}
    assert_allclose(ll.ols(x, y, intercept=False).coef, [x @ y / (x @ x)])
    assert ll.ols(np.empty((8, 0)), y, intercept=False).rss == y @ y
    own = np.column_stack([x, np.full(8, 5)])
    fit = ll.ols(own, y)
    assert_allclose(own @ fit.coef, ll.ols(x, y).fitted)
    assert_allclose(fit.stderr * [1, 5], ll.ols(x, y).stderr[::-1])
    with pytest.raises(ValueError, match="'x2' is constant"):
        fit.predict([[1, 6]])
    with pytest.warns(UserWarning, match="'x1'"):
        assert ll.ols(np.zeros(8), y).coef["Intercept"] == y.mean()


def test_later_edits_do_not_reach_a_fit(data):
    X, y = data[["x", "z"]].to_numpy(float, copy=True), np.float64(data.y)
    table = pd.DataFrame({"x": X[:, 0], "z": X[:, 1], "y": y}, copy=False)
    own_ones = np.column_stack([np.ones(8), X])
    fits = [ll.ols(X, y), ll.ols(own_ones, y), ll.ols("y ~ x + z", table)]
    fits.append(ll.ridge(X, y, 0))
    X[0], y[0], own_ones[0] = 99, 99, 99
    for fit in fits:
        fit.residuals[:] = fit.leverage[:] = fit.fitted[:] = 0
        assert ll.loo_cv(fit) == pytest.approx(LOO)


def test_later_edits_do_not_reach_predict(data):
    data["x"] = data.x.astype(float)
    new, fit = data.copy(), ll.ols("y ~ np.log(x) + A", data)
    data.loc["r0", ["x", "A"]] = [np.nan, "c"]
    assert_allclose(fit.predict(new), fit.fitted)


def test_predict_matches_columns_by_name(data):
    fit = ll.ols(data[["x", "z"]], data.y)
    assert_allclose(fit.predict(data[["w", "z", "x"]]), fit.fitted)
    assert_allclose(fit.predict(data[["z", "x"]].iloc[0]), fit.fitted[:1])
    assert_allclose(fit.predict([1, 2]), fit.fitted[:1])
    with pytest.raises(ValueError, match="no column 'z'"):
        fit.predict(data[["x", "w"]])
    with pytest.raises(ValueError, match=r"2 columns.*\(8, 3\)"):
        fit.predict(np.ones((8, 3)))
    with pytest.raises(ValueError, match="'z' has a missing.*row 0"):
        fit.predict([[1, np.nan]])


def test_a_bad_value_far_down_a_tall_matrix_is_named():
    X = np.ones((50_000, 2)).cumsum(axis=0)
    X[49_998, 1] = np.nan
    with pytest.raises(ValueError, match="'x2' has a missing.*row 49998"):
        ll.ols(X, X[:, 0])
