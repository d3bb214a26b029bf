import numpy as np
import pandas as pd
import pytest

from lectures_lib.exercises import check, check_function
from publishing.notebooks.trials import make_key


@pytest.fixture
def verdict(capsys):
    def run(*args, **kwargs):
        check(*args, **kwargs)
        return capsys.readouterr().out.strip()

    return run


@pytest.mark.parametrize("answer", [None, ..., (..., ...), [1.0, None]])
def test_an_unfilled_starter_is_not_attempted(verdict, answer):
    assert verdict(answer, [1, 2], hint="unseen") == "Not attempted yet."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (0.1 + 0.2, 0.3),
        (1e-17, 0),
        ((1, 2), [1.0, 2.0]),
        (pd.Series([1e-17, 2]), np.array([0, 2])),
        (True, np.True_),
        ("loo", "loo"),
        (["a", "b"], pd.Index(["a", "b"])),
    ],
)
def test_a_right_answer_is_correct(verdict, answer, expected):
    assert verdict(answer, expected, hint="unseen") == "Correct."


@pytest.mark.parametrize(
    ("answer", "expected", "fault"),
    [
        (1.01, 1, "1.01 is too large"),
        (1e-30, 2e-30, "1e-30 is too small"),
        (0, 1e-9, "0 is too small"),
        ([1, 5, 0], [1, 2, 3], "2 of 3 values differ; at [1], 5 is too large"),
        ([1, 1], 1, "expected a single number, but got an array of shape (2,)"),
        ([[1], [2]], [1, 2], "expected an array of shape (2,), but got an array"),
        (np.nan, 1, "the answer contains NaN"),
        (np.inf, 1, "inf is too large"),
        (len, 1, "expected a single number, but got a builtin_function"),
        ("gcv", "loo", "'gcv' is not the answer"),
    ],
)
def test_a_wrong_answer_is_explained(verdict, answer, expected, fault):
    message = verdict(answer, expected, hint="Look again.")
    assert message.startswith(f"Not quite: {fault}")
    assert message.endswith("Look again.")


def test_the_tolerance_can_be_widened(verdict):
    assert verdict(1.01, 1, rtol=0.02) == "Correct."


@pytest.mark.parametrize("small", [9e-4, 2e-9, 0])
def test_a_large_value_does_not_excuse_a_small_one(verdict, small):
    assert verdict([1000, small], [1000, 1e-9]).startswith("Not quite: 1 of 2 values")


def test_an_infinite_value_excuses_no_other(verdict):
    assert verdict([np.inf, 1], [np.inf, 1]) == "Correct."
    assert verdict([np.inf, 2], [np.inf, 1]).startswith("Not quite")
    assert verdict(5, np.inf) == "Not quite: 5 is too small."


def test_an_expected_nan_is_the_authors_error():
    with pytest.raises(ValueError, match="expected value contains NaN"):
        check(123, np.nan)


def inputs(rng):
    return {"y": rng.normal(size=rng.integers(3, 9)), "c": rng.uniform(-1, 1)}


def solution(y, c):
    return np.abs(y) * abs(c)


def starter(y, c):
    """The sizes of c * y."""
    ...


@pytest.fixture
def trial(capsys):
    def run(function, key=None, inputs=inputs):
        key = make_key(solution, inputs) if key is None else key
        check_function(function, inputs, key=key, hint="Look again.")
        return capsys.readouterr().out.strip()

    return run


def test_a_starter_is_not_attempted_and_another_route_is_correct(trial):
    assert trial(starter) == trial(starter, key="") == "Not attempted yet."
    assert trial(lambda y, c: pd.Series(np.sqrt((c * y) ** 2))) == "Correct."


@pytest.mark.parametrize(
    ("function", "fault"),
    [
        (lambda y, c: 64, "expected an array of shape"),
        (lambda y, c: solution(**inputs(np.random.default_rng(0))), "expected an"),
        (lambda y, c: c * np.abs(y), "is too small"),
        (lambda y, c: y[100], "your function raised IndexError: index 100"),
        (lambda y, c: y.sort(), "your function returned nothing"),
        (lambda y: y, "unexpected keyword argument 'c'"),
    ],
)
def test_a_wrong_function_is_shown_the_input_that_it_failed(trial, function, fault):
    heading, which, *shown = trial(function).splitlines()
    assert heading.startswith("Not quite: ") and heading.endswith(". Look again.")
    assert fault in heading
    failed = inputs(np.random.default_rng(int(which.split()[4]) - 1))
    with np.printoptions(precision=4):
        assert shown == [f"  y = {failed['y']}", f"  c = {failed['c']}"]


def test_a_function_that_changes_its_arguments_is_judged_by_its_result(trial):
    def in_place(y, c):
        y *= c
        return np.abs(y)

    assert trial(in_place).startswith("Correct. But your function changes its")


@pytest.mark.parametrize(
    "changed",
    [
        lambda rng: inputs(rng) | {"c": 0.5},
        lambda rng: {name: -value for name, value in inputs(rng).items()},
    ],
)
def test_a_key_for_other_inputs_gives_no_verdict(trial, changed):
    with pytest.raises(ValueError, match="out of date"):
        trial(solution, make_key(solution, inputs), changed)


@pytest.mark.parametrize("key", ["", "cut shor"])
def test_an_empty_or_damaged_key_gives_no_verdict(trial, key):
    with pytest.raises(ValueError, match="out of date"):
        trial(solution, key)


def test_a_key_survives_rounding_but_not_a_new_solution():
    key = make_key(solution, inputs)
    assert make_key(lambda y, c: solution(y, c) * (1 + 1e-8), inputs, key) == key
    assert make_key(lambda y, c: solution(y, c) * 1.001, inputs, key) != key


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda y, c: 3, "A constant would pass"),
        (lambda y, c: np.nan, "gives NaN"),
        (lambda y, c: np.random.default_rng().normal(), "different results"),
    ],
)
def test_a_check_that_cannot_judge_gets_no_key(function, cause):
    with pytest.raises(ValueError, match=cause):
        make_key(function, inputs)


def test_a_table_with_a_column_of_text_is_told_so(capsys):
    check(pd.DataFrame({"plot": ["A"], "rain": [4.5]}), [[4.5]])
    assert "should hold numbers only" in capsys.readouterr().out
