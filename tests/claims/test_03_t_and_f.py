import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lectures_lib as ll
from tests.support import (
    assert_law,
    assert_mean,
    assert_rate,
    exact,
    exact_coefficients,
    exact_rss,
    hat_matrix,
    problems,
)

RUNS = 20_000
lines = problems(extra=1, spare_rows=1).map(lambda case: (case.XA[:, -1], case.y))


def last_t_test(fit):
    return ll.t_test(fit, fit.coef.index[-1])


def against_constant(fit, y):
    return ll.f_test(ll.ols(np.ones(len(y)), y), fit)


@pytest.mark.claim("prop-simple-regression")
@given(lines)
def test_the_line_and_its_gaps_in_exact_arithmetic(line):
    x, y = line
    dx, dy = (exact(v) - exact(v).mean() for v in line)
    beta = (dx @ dy) / (dx @ dx)
    alpha = exact(y).mean() - beta * exact(x).mean()
    fit = ll.ols(x, y)

    assert list(exact_coefficients(np.c_[np.ones(len(x)), x], y)) == [alpha, beta]
    assert list(fit.coef) == pytest.approx([float(alpha), float(beta)])
    gaps = np.sum((fit.fitted - y.mean()) ** 2)
    assert gaps == pytest.approx(float(beta**2 * (dx @ dx)))


@pytest.mark.claim("thm-t-squared-simple")
@given(lines)
def test_t_squared_is_f_for_a_line(line):
    x, y = line
    n, fit, peer = len(y), ll.ols(x, y), stats.linregress(x, y)
    T, F = last_t_test(fit).statistic, against_constant(fit, y).statistic
    r, Sxx = peer.rvalue, n * x.var()

    assert pytest.approx(peer.slope / peer.stderr, rel=1e-4) == T
    assert pytest.approx(F) == T**2
    assert pytest.approx(r * np.sqrt((n - 2) / (1 - r**2)), rel=1e-4) == T
    assert peer.slope**2 * Sxx / (fit.rss / n) == pytest.approx(n * F / (n - 2))


@pytest.mark.claim("lem-tsq-tails")
@given(st.integers(1, 500), st.floats(0.01, 30))
def test_two_t_tails_are_one_f_tail(df, c):
    tails = stats.t.cdf(-c, df) + stats.t.sf(c, df)
    assert tails == pytest.approx(stats.f.sf(c**2, 1, df), rel=1e-8, abs=0)


@pytest.mark.claim("lem-residualise")
@given(problems(extra=1))
def test_one_coefficient_is_a_regression_on_the_residualised_column(problem):
    X0, XA, y = problem
    z = exact(XA[:, -1]) - exact(X0) @ exact_coefficients(X0, XA[:, -1])
    beta, length2 = z @ exact(y) / (z @ z), float(z @ z)
    fit = ll.ols(XA, y)

    assert beta == exact_coefficients(XA, y)[-1]
    assert beta**2 * (z @ z) == exact_rss(X0, y) - exact_rss(XA, y)
    assert np.linalg.inv(XA.T @ XA)[-1, -1] == pytest.approx(1 / length2)
    assert fit.coef.iloc[-1] == pytest.approx(float(beta))
    assert fit.stderr.iloc[-1] == pytest.approx(np.sqrt(fit.sigma2 / length2))


@pytest.mark.claim("thm-t-squared")
@given(problems(extra=1, spare_rows=1))
def test_t_squared_is_f_for_every_column_and_any_response(problem):
    _, XA, y = problem
    y = y**3  # far from normal, and from linear
    large, peer = ll.ols(XA, y), sm.OLS(y, XA).fit()
    for j in range(1, XA.shape[1]):
        t = ll.t_test(large, large.coef.index[j])
        f = ll.f_test(ll.ols(np.delete(XA, j, axis=1), y), large)

        assert t.statistic == pytest.approx(peer.tvalues[j])
        assert t.statistic**2 == pytest.approx(f.statistic)
        assert t.pvalue == pytest.approx(f.pvalue)
        assert f.df == (1, t.df)


@pytest.mark.claim("thm-t-squared")
@pytest.mark.parametrize(("n", "p"), [(4, 2), (12, 5)])
def test_t_has_the_t_distribution_under_the_null(n, p):
    rng = np.random.default_rng(n)
    X = np.column_stack([np.ones(n), rng.lognormal(size=(n, p - 1))])
    Y = X[:, :-1] @ rng.normal(size=(p - 1, 1)) + rng.normal(0, 3, (n, RUNS))
    fit = ll.ols(X, Y)
    z = X[:, -1] - hat_matrix(X[:, :-1]) @ X[:, -1]

    assert_law(last_t_test(fit).statistic, stats.t(n - p))
    assert_rate(last_t_test(fit).pvalue < 0.05, 0.05)
    assert_mean(fit.coef.iloc[-1].to_numpy() ** 2, 9 / (z @ z))


@pytest.mark.claim("prop-tsq-two-slopes")
@given(problems(extra=2), st.floats(-5, 5))
def test_f_for_two_slopes_follows_from_their_t_statistics(problem, lean):
    a, b = problem.XA[:, -2:].T
    X, y = np.column_stack([a, b + lean * a]), problem.y
    fit, r = ll.ols(X, y), np.corrcoef(X.T)[0, 1]
    T1, T2 = (ll.t_test(fit, name).statistic for name in ("x1", "x2"))
    F = (T1**2 + 2 * r * T1 * T2 + T2**2) / (2 * (1 - r**2))
    assert against_constant(fit, y).statistic == pytest.approx(F)


@pytest.mark.claim("cor-tsq-confidence")
@given(problems(extra=1), st.sampled_from([0.5, 0.95, 0.999]))
def test_the_interval_ends_where_the_test_begins_to_reject(problem, level):
    X0, XA, y = problem
    interval = ll.ols(XA, y).confint(level).iloc[-1]
    for b in interval:
        shifted = y - b * XA[:, -1]
        test = ll.f_test(ll.ols(X0, shifted), ll.ols(XA, shifted))
        assert test.pvalue == pytest.approx(1 - level)
    assert list(interval) == pytest.approx(sm.OLS(y, XA).fit().conf_int(1 - level)[-1])


@pytest.mark.claim("prop-tsq-prediction")
@given(problems())
def test_the_intervals_at_a_new_row_are_the_formulas(problem):
    _, X, y = problem
    a, fit = X[:2].sum(axis=0) - X[2], ll.ols(X, y)
    h, t_star = a @ np.linalg.solve(X.T @ X, a), stats.t.ppf(0.975, fit.n - fit.p)
    for kind, variance in [("mean", h), ("observation", 1 + h)]:
        reach = t_star * np.sqrt(fit.sigma2 * variance)
        expected = a @ fit.coef + np.array([0, -reach, reach])
        interval = fit.predict_interval(a[None], kind=kind)
        assert list(interval.iloc[0]) == pytest.approx(expected)


def studentised_misses(X, a, errors, rng):
    """For the last slope, the mean at `a`, and a new response with the last error."""
    beta = rng.normal(scale=5, size=(X.shape[1], 1))
    fit, inverse = ll.ols(X, X @ beta + errors[:-1]), np.linalg.inv(X.T @ X)
    miss, h = fit.coef.to_numpy() - beta, a @ inverse @ a
    misses = np.array([miss[-1], a @ miss, a @ miss - errors[-1]])
    return misses / np.sqrt(np.outer([inverse[-1, -1], h, 1 + h], fit.sigma2))


@pytest.mark.claim("cor-tsq-confidence")
@pytest.mark.claim("prop-tsq-prediction")
@pytest.mark.parametrize(("n", "p"), [(4, 2), (12, 5), (40, 3)])
def test_each_interval_covers_as_often_as_it_promises(n, p):
    rng = np.random.default_rng(n)
    rows = np.column_stack([np.ones(n + 1), rng.lognormal(size=(n + 1, p - 1))])
    errors = rng.normal(0, 3, (n + 1, RUNS))
    for T in studentised_misses(rows[:-1], rows[-1], errors, rng):
        assert_law(T, stats.t(n - p))
        assert_rate(abs(T) < stats.t.ppf(0.975, n - p), 0.95)


@pytest.mark.parametrize("n", [30, 60, 120, 240])
def test_uniform_errors_disturb_only_the_prediction_interval(n):
    rng = np.random.default_rng(n)
    X, a = np.column_stack([np.ones(n), rng.normal(size=n)]), np.array([1, 1])
    misses = studentised_misses(X, a, rng.uniform(-1, 1, (n + 1, RUNS)), rng)
    slope, mean, new = abs(misses) < stats.t.ppf(0.975, n - 2)

    assert_rate(slope, 0.95, slack=0.005)
    assert_rate(mean, 0.95, slack=0.005)
    assert new.mean() > 0.975


@pytest.mark.parametrize("seed", range(3))
def test_skewness_harms_the_interval_for_the_mean_less_as_n_grows(seed):
    rng, coverage = np.random.default_rng(seed), []
    for n in (30, 300):
        X = np.column_stack([np.ones(n), rng.normal(size=n)])
        errors = rng.lognormal(size=(n + 1, RUNS)) - np.exp(0.5)
        misses = studentised_misses(X, np.array([1, 0.5]), errors, rng)
        slope, mean, _ = abs(misses) < stats.t.ppf(0.975, n - 2)
        assert_rate(slope, 0.95, slack=0.01)
        coverage.append(mean.mean())
    assert coverage[0] < 0.92 < 0.93 < coverage[1]


@pytest.mark.parametrize("n", [30, 60, 120, 240])
def test_noise_at_the_ends_of_the_design_spoils_every_interval(n):
    rng = np.random.default_rng(n)
    x = np.append(rng.normal(size=n), 2)
    X = np.column_stack([np.ones(n + 1), x])
    errors = x[:, None] * rng.normal(size=(n + 1, RUNS))
    misses = studentised_misses(X[:-1], X[-1], errors, rng)
    assert np.mean(abs(misses) < stats.t.ppf(0.975, n - 2), axis=1).max() < 0.9


@pytest.fixture(scope="module")
def penguins():
    return ll.load_data("penguins")


def test_the_power_stations():
    nuclear = ll.load_data("nuclear")
    constant, line, bent = (
        ll.ols(f"np.log(cost) ~ {terms}", nuclear)
        for terms in ("1", "np.log(cap)", "np.log(cap) + cap")
    )
    peer = stats.linregress(np.log(nuclear["cap"]), np.log(nuclear["cost"]))
    lower, upper = line.confint().loc["np.log(cap)"]

    assert last_t_test(line).statistic == pytest.approx(peer.slope / peer.stderr)
    assert ll.f_test(constant, line).pvalue == pytest.approx(peer.pvalue)
    assert 0 < lower < peer.slope < 1 < upper
    assert ll.f_test(constant, bent).pvalue < 0.05 < bent.summary()["pvalue"].min()


def test_the_slope_of_bill_depth_changes_sign(penguins):
    slopes = [
        ll.ols(f"bill_depth_mm ~ bill_length_mm{extra}", penguins).coef
        for extra in ("", " + species")
    ]
    assert [coef["bill_length_mm"] for coef in slopes] == pytest.approx(
        [-0.082, 0.200], abs=5e-4
    )
