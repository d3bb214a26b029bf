import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40
)
settings.load_profile("seeded")


@pytest.fixture
def data():
    """Eight rows, for which the tests' reference values come from R 4.2.2."""
    return pd.DataFrame(
        {
            "x": [1, 2, 3, 4, 5, 6, 7, 8],
            "z": [2, 7, 1, 8, 2, 8, 1, 9],
            "w": [5, 3, 5, 9, 2, 6, 4, 1],
            "y": [3, 5, 4, 9, 8, 12, 10, 15],
            "A": list("aaaabbbb"),
            "B": list("ppqqrrss"),
        }
    ).set_axis([f"r{i}" for i in range(8)])


@pytest.fixture
def dozen():
    """Twelve rows, for which the values of intervals come from R 4.2.2."""
    return pd.DataFrame(
        {
            "x": range(1, 13),
            "z": [22, 27, 21, 28, 24, 38, 31, 29, 35, 23, 40, 33],
            "y": [3, 5, 4, 9, 8, 12, 10, 15, 19, 14, 25, 21],
            "g": list("abc") * 4,
        }
    )
