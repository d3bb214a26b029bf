import pandas as pd
import pytest


@pytest.fixture
def d():
    """Twelve rows, for which the tests' reference values come from R 4.2.2."""
    return pd.DataFrame(
        {
            "x": range(1, 13),
            "z": [22, 27, 21, 28, 24, 38, 31, 29, 35, 23, 40, 33],
            "y": [3, 5, 4, 9, 8, 12, 10, 15, 19, 14, 25, 21],
            "g": list("abc") * 4,
            "flag": [True, False] * 6,
        }
    )
