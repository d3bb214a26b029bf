import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import lectures_lib as ll
from tests.support import exact_held_out_residuals, problems, refitted_residuals


def least_squares(X, y):
    return ll.ols(X, y).predict


def by_shortcut(data, **split):
    return ll.kfold_cv(ll.ols("y ~ x", data), **split)


def by_refitting(data, **split):
    return ll.cross_validate(least_squares, data.x, data.y, **split)


both = pytest.mark.parametrize("validate", [by_shortcut, by_refitting])


@given(problems(spare_rows=10), st.integers(2, 10))
def test_shortcuts_agree_with_refitting(problem, k):
    _, X, y = problem
    fit = ll.ols(X, y)
    result = ll.kfold_cv(fit, k, rng=1)
    expected = refitted_residuals(X, y, result.folds)
    assert_allclose(result.residuals, expected, rtol=1e-7)
    assert_allclose(result.fold_errors, np.bincount(result.folds, expected**2))
    assert_allclose(
        ll.cross_validate(least_squares, X, y, k, rng=1).residuals, expected
    )
    assert np.ptp(np.bincount(result.folds)) <= 1
    deleted = refitted_residuals(X, y, np.arange(len(y)))
    assert_allclose(ll.loo_residuals(fit), deleted)
    assert_allclose(ll.loo_cv(fit), deleted @ deleted)


@both
@pytest.mark.parametrize("labels", [[0, 1, 2], ["c", "a", "b"], [0.5, -1, 1e9]])
def test_the_error_is_a_pooled_sum(data, validate, labels):
    folds = np.repeat(labels, [4, 2, 2])
    result = validate(data, folds=list(folds))
    assert result.error == pytest.approx(27.7796581)
    assert result.fold_errors[labels[0]] == pytest.approx(
        sum(result.residuals[:4] ** 2)
    )
    assert_array_equal(result.folds, folds)


@both
def test_folds_are_fresh_unless_seeded(validate):
    table = pd.DataFrame({"x": range(60), "y": np.arange(60) % 7})
    assert validate(table, rng=3).error == validate(table, rng=3).error
    assert (validate(table).folds != validate(table).folds).any()


@both
@pytest.mark.parametrize(
    ("split", "message"),
    [
        *(({"k": k}, f"from 2 to 8.*not {k}") for k in (1, 9, 2.5, True, None)),
        ({"folds": [0, 1]}, r"8 rows.*\(2,\)"),
        ({"folds": ["a", "a ", "b", "b"] * 2}, "'a '.*'r1'.*typed"),
        ({"folds": 5}, "use k"),
        ({"folds": [3] * 8}, "all are 3"),
        ({"folds": [0, 1, None, 1, 0, 1, 0, 1]}, "missing.*'r2'"),
        ({"folds": pd.Series([0, 1] * 4)}, "different row indexes"),
        ({"k": 2, "rng": "one"}, "rng.*'one'"),
    ],
)
def test_bad_splits(data, validate, split, message):
    with pytest.raises(ValueError, match=message):
        validate(data, **split)


def test_a_level_with_one_row_cannot_be_held_out(data):
    data.loc["r5", "A"] = "c"
    fit, folds = ll.ols("y ~ x + A", data), list("uvuvuwuv")
    with pytest.raises(ValueError, match=r"row 'r5'.*A\[T.c\]"):
        ll.loo_cv(fit)
    with pytest.raises(ValueError, match=r"fold 'w'.*A\[T.c\]"):
        ll.kfold_cv(fit, folds=folds)
    with pytest.raises(ValueError, match="fold 'w'.*'c'"):
        ll.cross_validate(
            lambda rows, _: ll.ols("y ~ A", rows).predict, data, data.y, folds=folds
        )


@pytest.mark.parametrize("far", [1e3, 1e4, 1e6, 1e9, 1e12])
def test_leverage_near_one_gives_what_a_refit_gives(data, far):
    X = np.column_stack([np.ones(8), np.append(data.x[:7] / 3, far)])
    expected = exact_held_out_residuals(X, data.y, np.arange(8))
    fit = ll.ols(X, data.y)
    assert_allclose(ll.loo_residuals(fit), expected, rtol=1e-8)
    assert_allclose(ll.kfold_cv(fit, folds=range(8)).residuals, expected, rtol=1e-8)


@pytest.mark.parametrize("degree", [14, 16])
def test_extrapolating_folds_give_what_refitting_gives(degree):
    motor = ll.load_data("motor")
    motor["times"] = (10 * motor.times).round().astype(int)
    folds = np.arange(94) * 5 // 94
    powers = np.vander(motor.times.astype(object), degree + 1)
    expected = exact_held_out_residuals(powers, motor.accel, folds)
    result = ll.kfold_cv(ll.ols("accel ~ poly(times, degree)", motor), folds=folds)
    assert result.error == pytest.approx(expected @ expected, rel=1e-5)


@pytest.mark.parametrize(
    ("predict", "message"),
    [
        (lambda X: np.zeros((len(X), 1)), r"shape \(4, 1\).*\(4,\)"),
        (lambda X: 0.0, r"shape \(\)"),
        (lambda X: np.full(len(X), np.nan), "fold 'a'.*missing.*'r0'"),
        (lambda X: X.x[::-1], "different row indexes"),
        (3.0, "function that predicts"),
    ],
)
def test_bad_predictions(data, predict, message):
    with pytest.raises(ValueError, match=message):
        ll.cross_validate(lambda X, y: predict, data, data.y, folds=data.A)


def test_a_learner_cannot_edit_the_callers_data():
    def vandal(X, y):
        X[:], y[:] = 0, 0
        return lambda new: new

    x, y = np.arange(6.0), np.arange(6.0) + 1
    assert ll.cross_validate(vandal, x, y, 3).error == 6
    assert_array_equal([x, y - 1], [range(6)] * 2)


@pytest.mark.parametrize("disabled", [False, True])
def test_long_work_shows_progress_unless_it_is_switched_off(disabled):
    script = """
import sys, tqdm.std, itertools, lectures_lib as ll
tqdm.std.time = itertools.count().__next__  # each look at the clock takes a second
ll.cross_validate(lambda X, y: lambda new: new, range(9), range(9), 9)
ll.all_subsets("cost ~ .", ll.load_data("nuclear"))
"""
    environment = {**os.environ, "TQDM_DISABLE": "1" if disabled else ""}
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, check=True
    )
    assert (b"9/9" in run.stderr, b"/1024" in run.stderr) == (not disabled,) * 2


@both
def test_the_standard_error_from_equal_folds(data, validate):
    result = validate(data, folds=data.B)
    assert_allclose(result.stderr, 4**0.5 * np.std(result.fold_errors, ddof=1))


def test_unequal_folds_do_not_count_as_noise():
    y, folds = [1, -1] * 4, np.repeat([0, 1, 2], [4, 2, 2])
    result = ll.cross_validate(lambda X, y: np.zeros_like, range(8), y, folds=folds)
    assert (list(result.fold_errors), result.stderr) == ([4, 2, 2], 0)


def test_training_on_the_past(dozen):
    def past(*starts):
        pairs = [(range(start), [start, start + 1]) for start in starts]
        return ll.cross_validate(least_squares, dozen[["x", "z"]], dozen.y, folds=pairs)

    result = past(6, 8, 10)
    assert result.error == pytest.approx(41.2641303)  # from R
    assert list(np.isnan(result.residuals)) == [True] * 6 + [False] * 6
    assert "over 6 rows" in repr(result)
    assert_allclose(result.stderr, 3**0.5 * np.std(result.fold_errors, ddof=1))
    with pytest.raises(ValueError, match="two folds or more"):
        _ = past(6).stderr
