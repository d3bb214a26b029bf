import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import lectures_lib as ll
from lectures_lib._inputs.folds import partition


def test_folds_declared_as_categorical_are_not_questioned(d):
    fit, labels = ll.ols("y ~ x", d), ["NA", "EU", "AS"] * 4
    with pytest.raises(ValueError, match=r"'NA'.*pd.Categorical\(folds\)"):
        ll.kfold_cv(fit, folds=labels)
    declared = ll.kfold_cv(fit, folds=pd.Categorical(labels))
    assert declared.error == pytest.approx(ll.kfold_cv(fit, folds=d.g).error)


def test_pairs_may_come_from_a_generator():
    pairs = ((range(i), [i, i + 1]) for i in (2, 4))
    split = partition(6, None, 10, None, pairs, refits=True)
    assert_array_equal(split.training(1), [0, 1, 2, 3])
    assert_array_equal(split.rows, [[2, 3], [4, 5]])


def test_a_shortcut_takes_only_pairs_that_divide_the_rows(d):
    fit, odd = ll.ols("y ~ x", d), np.arange(1, 12, 2)
    paired = ll.kfold_cv(fit, folds=[(odd, odd - 1), (odd - 1, odd)])
    assert paired.error == pytest.approx(ll.kfold_cv(fit, folds=d.flag).error)
    with pytest.raises(ValueError, match="use cross_validate"):
        ll.kfold_cv(fit, folds=[(odd, odd - 1)])


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([([0, 1, 2], [2, 3])], "trains on row 2 and tests on it"),
        ([([0], [2]), ([1], [2])], "tests row 2 again"),
        ([([0], [1], [2])], "must be a pair"),
        ([([0], [1]), 3], "must be a pair"),
        *(
            ([([0], test)], "positions from 0 to 3")
            for test in ([], [4], [-1], [1, 1], [1.5], [False, True, True, True], 2)
        ),
    ],
)
def test_bad_pairs(pairs, message):
    with pytest.raises(ValueError, match=message):
        partition(4, None, 10, None, pairs, refits=True)
