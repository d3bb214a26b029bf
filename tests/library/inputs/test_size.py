"""A design that is too large is refused before it is built."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import lectures_lib as ll


@pytest.mark.parametrize(
    ("rows", "terms", "blamed"),
    [
        (200, "a*b*c*d*e*f", "a:b:c:d:e:f makes 4,096"),
        (200, "a:b:c:d:e:(x0 + x1 + x2 + x3)", "With others, a:b:c:d:e:x0 makes 4,097"),
        (100_000, "x0 + C(pair)", r"C\(pair\) makes 50,000"),
        (200_000, "C(pair % 3000)", "3,000 columns of 200,000 rows"),
        (200, "*".join(f"x{j}" for j in range(20)), "such as x[0-9]+:x"),
        (
            200,
            f"({'+'.join(f'x{j}' for j in range(20))})**20",
            "such as x[0-9]+:x",
        ),
        (200, "bs(x0, df=1000000)", "df must be.*4000"),
        (200, "poly(x0, 1000000, raw=True)", "degree must be.*4000"),
    ],
)
def test_the_term_to_blame_is_named_in_little_memory(rows, terms, blamed):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"y": rng.normal(size=rows), "pair": np.arange(rows) // 2})
    table[[f"x{j}" for j in range(20)]] = rng.normal(size=(rows, 20))
    table[list("abcdef")] = rng.choice(list("pqrs"), (rows, 6))
    ll.ols("y ~ x0", table[:9])  # formulaic's import is not to be counted
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=blamed):
            ll.ols(f"y ~ {terms}", table)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
