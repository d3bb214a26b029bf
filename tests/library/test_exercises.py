import numpy as np
import pandas as pd
import pytest

from lectures_lib.exercises import check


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
