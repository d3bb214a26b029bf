"""Random formulas over awkward names span what patsy's do over plain ones."""

import warnings

import numpy as np
import pandas as pd
import patsy
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import orth

import lectures_lib as ll

NAMES = [
    *("a b", "a_b", "CD4+", "CD4-", "C", "I", "np", "bs", "center", "class", "1", "0"),
    *("x:z", "x.y", ".", "ﬁ", "fi", "größe (g)", "it's", 'a"b', "a\\", "~", "{0}", "%"),
]
ATOMS = [
    *("{x}", "{z}", "{f}", "{e}", "{g}", "{h}", "C({k})", "C({g}, Sum)", "I(~{f})"),
    *("center({x})", "center({z})", "np.log({z})", "I({x} * {z})", "I({x} > 0)"),
    *("bs({z}, df=4)", "I({e} & ({z} > 2))", "I(center({x}) * center({x}))"),
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(ATOMS)
    left, right = (expression(rng, depth - 1) for _ in range(2))
    forms = [
        "A + B",
        "A + B",
        "A:B",
        "A*B",
        "(A):(B)",
        "(A + B)**2",
        "A*B - B",
        "({g}/B)",
    ]
    parts = {"A": left, "B": right}
    return "".join(parts.get(letter, letter) for letter in rng.choice(forms))


def compare_with_patsy(seed):
    """Whether the formula of this seed was fitted. If so, it agrees with patsy."""
    rng, n = np.random.default_rng(seed), 400
    plain = pd.DataFrame(
        {
            "x": rng.normal(size=n),
            "z": rng.uniform(1, 3, n),
            "f": rng.random(n) < 0.5,
            "e": rng.random(n) < 0.5,
            "g": rng.choice(["p", "q", "r"], n),
            "h": pd.Categorical(rng.choice(["u", "v"], n), ["v", "u"]),
            "k": rng.integers(3, size=n),
        }
    )
    names = dict(zip(plain, rng.choice(NAMES, 7, replace=False).tolist(), strict=True))
    terms = rng.choice(["", "0 + ", "1 + "]) + expression(rng, 2)
    odd = plain.rename(columns=names).assign(y=rng.normal(size=n))
    quoted = {key: f"`{name}`" for key, name in names.items()}
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # aliasing
            fit = ll.ols("y ~ " + terms.format(**quoted), odd)
    except ValueError as refusal:
        assert "does not change the model" in str(refusal) or "not there" in str(
            refusal
        )
        return False
    X = np.asarray(patsy.dmatrix(terms.format(**{key: key for key in plain}), plain))
    # A random y has the same projection on two spaces only if they are the same.
    basis = orth(X)
    assert_allclose(fit.fitted, basis @ (basis.T @ odd.y), atol=1e-5)
    assert len(fit.coef) == X.shape[1]
    assert_allclose(fit.predict(odd[9:2:-1]), fit.fitted[9:2:-1], atol=1e-5)
    return True


@pytest.mark.parametrize("start", range(0, 120, 40))
def test_random_formulas_agree_with_patsy(start):
    assert sum(map(compare_with_patsy, range(start, start + 40))) >= 30
