"""The results of Chapter 1, nested models."""

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import lectures_lib as ll
from tests.support import (
    assert_mean,
    exact,
    exact_coefficients,
    exact_rss,
    hat_matrix,
    problems,
)

RUNS = 4000


@pytest.fixture(scope="module")
def penguins():
    return ll.load_data("penguins")


@pytest.fixture(scope="module")
def designs(penguins):
    """One line, and parallel lines, for every fifth penguin."""
    birds = penguins[::5]
    X0 = np.column_stack([np.ones(len(birds)), birds["flipper_length_mm"]])
    indicators = [birds["species"] == name for name in ("Chinstrap", "Gentoo")]
    return X0, np.column_stack([X0, *indicators])


def disguised(problem):
    """The same two spaces, with no predictor of the smaller among the larger's."""
    XA = problem.XA.copy()
    XA[:, 1:-1] += XA[:, -1:]
    return problem.X0, XA, problem.y


def drops(X0, XA, Y):
    return ll.ols(X0, Y).rss - ll.ols(XA, Y).rss


@pytest.mark.claim("prop-rss-monotone")
@given(problems())
def test_the_larger_model_fits_better(problem):
    X0, XA, y = disguised(problem)
    drop = exact_rss(problem.X0, y) - exact_rss(problem.XA, y)
    assert drop > 0
    assert drops(X0, XA, y) == pytest.approx(float(drop), abs=1e-8)


@pytest.mark.claim("prop-rss-monotone")
@given(problems())
def test_the_rss_is_unchanged_when_the_fits_coincide(problem):
    X0, XA, y = problem
    y = y - (hat_matrix(XA) - hat_matrix(X0)) @ y
    small, large = ll.ols(X0, y), ll.ols(XA, y)
    assert small.fitted == pytest.approx(large.fitted, abs=1e-8)
    assert small.rss == pytest.approx(large.rss)


@pytest.mark.claim("thm-right-triangle")
@given(problems())
def test_the_triangle_is_exact(problem):
    X0, XA, y = problem
    null, large = (exact(X) @ exact_coefficients(X, y) for X in (X0, XA))
    gain, e0, eA = large - null, exact(y) - null, exact(y) - large
    assert gain @ eA == 0
    assert e0 @ e0 - eA @ eA == gain @ gain
    computed = ll.ols(XA, y).fitted - ll.ols(X0, y).fitted
    assert computed == pytest.approx(gain.astype(float), abs=1e-9)


@pytest.mark.claim("thm-right-triangle")
@given(problems())
def test_the_difference_of_the_hat_matrices_is_a_projection_of_rank_d(problem):
    X0, XA, y = disguised(problem)
    H0, HA = (ll.ols(X, np.eye(len(y))).fitted for X in (X0, XA))
    P = HA - H0
    for left, right in [(HA @ H0, H0), (H0 @ HA, H0), (P @ P, P), (P.T, P)]:
        np.testing.assert_allclose(left, right, atol=1e-9)
    assert np.linalg.matrix_rank(P, tol=1e-8) == XA.shape[1] - X0.shape[1]


@pytest.mark.claim("prop-expected-drop")
@given(problems())
def test_the_expected_drop_exactly(problem):
    # The 2n equally likely errors ±σ√n uᵢ have mean 0 and covariance σ²I.
    X0, XA, y = problem
    n, d, sigma = len(y), XA.shape[1] - X0.shape[1], 1.5
    mu = hat_matrix(XA) @ y
    Y = mu[:, None] + sigma * np.sqrt(n) * np.hstack([np.eye(n), -np.eye(n)])
    missed = np.sum((mu - hat_matrix(X0) @ mu) ** 2)
    assert drops(X0, XA, Y).mean() == pytest.approx(d * sigma**2 + missed)
    assert ll.ols(XA, Y).sigma2.mean() == pytest.approx(sigma**2)


@pytest.mark.claim("prop-expected-drop")
@pytest.mark.parametrize("law", [stats.norm(), stats.expon(loc=-1)])
def test_useless_columns_lower_the_rss_by_one_variance_each(designs, law):
    X0, XA = designs
    errors = law.rvs((len(X0), RUNS), random_state=np.random.default_rng(0))
    assert_mean(drops(X0, XA, X0 @ [[-5], [0.05]] + 3 * errors), 2 * 3**2)


@pytest.mark.parametrize("columns", [1, 10, 40])
def test_each_random_column_removes_an_equal_share_of_a_fixed_rss(designs, columns):
    X0, XA = designs
    rng, n = np.random.default_rng(columns), len(X0)
    y = XA @ [0, 1, 2, 3] + rng.exponential(size=n)
    padded = (np.c_[X0, rng.normal(size=(n, columns))] for _ in range(300))
    shares = [1 - ll.ols(X, y).rss / ll.ols(X0, y).rss for X in padded]
    assert_mean(shares, columns / (n - 2))


def test_a_noisy_group_gives_a_larger_drop_than_predicted(designs):
    X0, XA = designs
    sd = 1 + 2 * XA[:, 2]
    Y = sd[:, None] * np.random.default_rng(1).normal(size=(len(sd), RUNS))
    expected = np.diag(hat_matrix(XA) - hat_matrix(X0)) @ sd**2
    assert_mean(drops(X0, XA, Y), expected)
    assert expected > 1.5 * 2 * ll.ols(XA, Y).sigma2.mean()


def test_the_best_of_ten_columns_drops_by_the_largest_of_ten_chi_squares():
    rng = np.random.default_rng(2)
    Q = np.linalg.qr(np.column_stack([np.ones(30), rng.normal(size=(30, 10))])).Q
    Y, ones = rng.normal(size=(30, RUNS)), np.ones((30, 1))
    best = np.max([drops(ones, column, Y) for column in Q.T[1:]], axis=0)
    assert_mean(
        best, stats.chi2(1).expect(lambda x: 10 * x * stats.chi2.cdf(x, 1) ** 9)
    )


def test_dimension_is_rank(penguins):
    terms = ["1", "species", "0 + species", "flipper_length_mm * species"]
    assert [ll.ols(f"body_mass_g ~ {t}", penguins).p for t in terms] == [1, 3, 3, 6]


def test_nesting_is_of_spaces_and_not_of_names_or_sizes(penguins):
    def fit(terms):
        return ll.ols(f"body_mass_g ~ {terms}", penguins)

    both = fit("bill_length_mm + bill_depth_mm")
    assert ll.f_test(fit("I(bill_length_mm + bill_depth_mm)"), both).df == (1, 330)
    for smaller in ("flipper_length_mm", "I(bill_length_mm * bill_depth_mm)"):
        with pytest.raises(ValueError, match="not nested"):
            ll.f_test(fit(smaller), both)
