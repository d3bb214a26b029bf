import pytest
from numpy.testing import assert_allclose

from lectures_lib._inputs.restrictions import read_restrictions

NAMES = ["x", "z", "x:z"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x = z", [[1, -1, 0, 0]]),
        ("x = -1.5, x:z", [[1, 0, 0, -1.5], [0, 0, 1, 0]]),
        ("x = z = 1e-3", [[1, -1, 0, 0], [0, 1, 0, 0.001]]),
        ("-x + 2 * -z = x:z / -4 + 1", [[-1, -2, 0.25, 1]]),
        ("(x + `z`)/2 - -x = .5", [[1.5, 0.5, 0, 0.5]]),
    ],
)
def test_equations(text, rows):
    A, c = read_restrictions(text, NAMES)
    assert_allclose([[*a, value] for a, value in zip(A, c, strict=True)], rows)


@pytest.mark.parametrize(
    "name",
    ["g[T.<=30]", "poly(x, 2)[1]", "I(x ** 2)", "x z", "x-z", "center(`CD4+`)", "b0"],
)
def test_a_name_is_written_as_it_prints(name):
    for written in (name, f"`{name}`"):
        A, c = read_restrictions(f"2*{written} = x + 1", [*NAMES, name])
        assert_allclose([*A[0], *c], [-1, 0, 0, 2, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("xx = 0", "no coefficient 'xx'. Did you mean 'x'"),
        ("2x = 0", "no coefficient '2x'"),
        *(
            (text, "linear equations")
            for text in ["x*z = 0", "1/x = 2", "x/0", "x**2", "x == z", "x =", "", None]
        ),
        *((text, "linear equations") for text in ["x > 0", "x, ", "(x, z) = 0", "x z"]),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        read_restrictions(text, NAMES)
