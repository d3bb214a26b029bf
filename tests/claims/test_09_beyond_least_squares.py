"""Ridge regression, the smoothing spline, and their leave-one-out shortcut."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline, CubicSpline, make_smoothing_spline

import lectures_lib as ll
from tests.support import assert_mean, exact_coefficients, problems, refitted_residuals

penalties = st.sampled_from([0.01, 0.5, 5.0, 300.0])
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def curves(draw):
    """Distinct, increasing x with a response."""
    n, rng = draw(st.integers(6, 12)), draw(generators)
    return rng.uniform(0.2, 2, n).cumsum(), rng.normal(size=n)


def centred(X):
    return X[:, 1:] - X[:, 1:].mean(axis=0)


def roughness_root(function, breaks):
    """C with C'C = ∫ f'' f''ᵀ, exact when f is a cubic between the breaks."""
    nodes, weights = np.polynomial.legendre.leggauss(2)
    half = np.diff(breaks)[:, None] / 2
    points = breaks[:-1, None] + half * (1 + nodes)
    return (function(points.ravel(), nu=2).T * np.sqrt(half * weights).ravel()).T


def spline_hat(x, penalty):
    C = roughness_root(CubicSpline(x, np.eye(len(x)), bc_type="natural"), x)
    return np.linalg.inv(np.eye(len(x)) + penalty * C.T @ C)


def penalised_fit(B, y, root):
    """Minimise ‖y - Bθ‖² + ‖root θ‖², without the normal equations."""
    return np.linalg.lstsq(np.vstack([B, root]), np.append(y, np.zeros(len(root))))[0]


def scipy_deleted_residual(x, y, penalty, i, *, straight_ends):
    rest = np.delete(x, i)
    g = make_smoothing_spline(rest, np.delete(y, i), lam=penalty)
    at = np.clip(x[i], rest[0], rest[-1]) if straight_ends else x[i]
    return y[i] - g(at) - g(at, nu=1) * (x[i] - at)


@pytest.fixture(scope="module")
def plants():
    nuclear = ll.load_data("nuclear")
    logged = ["cost", "t1", "t2", "cap", "cum_n"]
    nuclear[logged] = np.log(nuclear[logged])
    X = nuclear.drop(columns="cost").to_numpy()
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), nuclear["cost"].to_numpy()


@pytest.mark.claim("lem-penalised-fit")
@given(problems(), penalties, generators)
def test_the_penalised_loss_is_a_bowl_about_the_stated_minimiser(problem, penalty, rng):
    _, B, y = problem
    root = np.sqrt(penalty) * rng.normal(size=(2, B.shape[1]))
    A = B.T @ B + root.T @ root
    best, step = np.linalg.solve(A, B.T @ y), rng.normal(size=len(A))

    def loss(theta):
        return np.sum((y - B @ theta) ** 2) + np.sum((root @ theta) ** 2)

    assert_allclose(best, penalised_fit(B, y, root), atol=1e-7)
    assert_allclose(loss(best + step) - loss(best), step @ A @ step)


@pytest.mark.claim("thm-ridge")
@given(problems(), penalties, st.booleans())
def test_the_ridge_formula_agrees_with_exact_arithmetic(problem, penalty, repeat):
    Z, y = centred(problem.XA), problem.y
    Z = np.column_stack([Z, Z[:, 0]]) if repeat else Z
    shrinker = np.linalg.solve(Z.T @ Z + penalty * np.eye(Z.shape[1]), Z.T)
    exact = exact_coefficients(np.column_stack([np.ones(len(y)), Z]), y, penalty)
    fit = ll.ridge(Z, y, penalty)
    assert_allclose([y.mean(), *shrinker @ y], exact.astype(float), atol=1e-8)
    assert_allclose(fit.coef, exact.astype(float), atol=1e-8)
    assert_allclose(fit.fitted, (1 / len(y) + Z @ shrinker) @ y, atol=1e-8)


@given(problems(), penalties)
def test_shifting_the_columns_changes_only_the_intercept(problem, penalty):
    Z, y = centred(problem.XA), problem.y
    fit, shifted = ll.ridge(Z, y, penalty), ll.ridge(Z + 7, y, penalty)
    assert_allclose(shifted.coef.iloc[1:], fit.coef.iloc[1:], atol=1e-8)
    assert_allclose(shifted.fitted, fit.fitted, atol=1e-8)


@pytest.mark.claim("prop-ridge-df")
@given(problems(), penalties)
def test_ridge_keeps_a_share_of_each_singular_direction(problem, penalty):
    Z, (n, p) = centred(problem.XA), problem.XA.shape
    U, s, _ = np.linalg.svd(Z, full_matrices=False)
    shares = s**2 / (s**2 + penalty)
    fit = ll.ridge(Z, np.eye(n), penalty)  # its fitted values are H itself
    assert_allclose(fit.fitted, 1 / n + U * shares @ U.T, atol=1e-10)
    assert_allclose([fit.df, np.trace(fit.fitted)], 1 + shares.sum())
    df = ll.ridge_path(Z, problem.y, [1e-12, penalty, 2 * penalty, 1e14])["df"]
    assert np.all(np.diff(df) < 0)
    assert_allclose(df.iloc[[0, -1]], [p, 1], rtol=1e-6)


@pytest.mark.claim("thm-penalised-loo")
@given(problems(), penalties)
def test_the_ridge_shortcut_agrees_with_refitting(problem, penalty):
    _, X, y = problem
    fit = ll.ridge(X[:, 1:], y, penalty)
    refitted = refitted_residuals(X, y, np.arange(len(y)), penalty)
    assert fit.leverage.max() < 1
    assert_allclose(fit.residuals / (1 - fit.leverage), refitted, atol=1e-8)
    assert_allclose(ll.loo_residuals(fit), refitted, atol=1e-8)


@pytest.mark.claim("thm-penalised-loo")
@given(problems(), generators)
def test_the_shortcut_holds_for_any_fixed_quadratic_penalty(problem, rng):
    _, B, y = problem
    root = rng.normal(size=(2, B.shape[1]))
    H = B @ np.linalg.solve(B.T @ B + root.T @ root, B.T)
    refitted = [
        y[i] - B[i] @ penalised_fit(np.delete(B, i, axis=0), np.delete(y, i), root)
        for i in range(len(y))
    ]
    assert_allclose((y - H @ y) / (1 - np.diag(H)), refitted, atol=1e-7)


def test_new_scales_in_each_fold_break_the_shortcut_and_new_centres_do_not(plants):
    Z, y = plants

    def gap(rescale):
        def learner(X, y):
            centre, scale = X.mean(axis=0), X.std(axis=0, ddof=1) if rescale else 1
            fit = ll.ridge((X - centre) / scale, y, 5)
            return lambda new: fit.predict((new - centre) / scale)

        refitted = ll.cross_validate(learner, Z, y, folds=np.arange(len(y)))
        return abs(refitted.residuals - ll.loo_residuals(ll.ridge(Z, y, 5))).max()

    assert gap(rescale=False) < 1e-12
    assert gap(rescale=True) > 1e-3


def test_new_scales_matter_greatly_when_one_row_supplies_most_of_the_variance():
    x, y = np.array([1, 2, 3, 4, 5, 100.0]), np.array([1, 3, 2, 5, 4, 6.0])
    shortcut = ll.loo_residuals(ll.ridge(x / x.std(ddof=1), y, 5))[-1]
    scale = x[:-1].std(ddof=1)
    refit = ll.ridge(x[:-1] / scale, y[:-1], 5)
    assert abs(y[-1] - refit.predict(x[-1:] / scale)[0]) > 5 * abs(shortcut)


def test_the_trace_measures_the_optimism_of_ridge(plants):
    Z, y = plants
    Y, Y_new = y[:, None] + np.random.default_rng(0).normal(size=(2, len(y), 20_000))
    fit = ll.ridge(Z, Y, 20)
    assert_mean(np.sum((Y_new - fit.fitted) ** 2, axis=0) - fit.rss, 2 * fit.df)


def test_the_risk_of_ridge_and_the_range_in_which_it_surely_helps(plants):
    Z, y = plants
    truth = ll.ols(Z, y)
    mu, sigma2 = truth.fitted, truth.sigma2
    U, s, _ = np.linalg.svd(Z, full_matrices=False)
    m = U.T @ mu

    def risk(penalty):
        H = ll.ridge(Z, np.eye(len(y)), penalty).fitted
        return np.sum((H @ mu - mu) ** 2) + sigma2 * np.sum(H**2)

    terms = (5**2 * m**2 + s**4 * sigma2) / (s**2 + 5) ** 2
    assert_allclose(risk(5), sigma2 + terms.sum())
    assert risk(np.min(s**2 * sigma2 / m**2)) < risk(0)


@pytest.mark.claim("lem-spline-smoothest")
@given(curves(), generators)
def test_any_other_interpolant_is_rougher_by_the_roughness_of_the_gap(curve, rng):
    x, y = curve
    n = len(x)
    powers = np.maximum(x[:, None] - x, 0) ** 3
    line = np.column_stack([np.ones(n), x])
    system = np.block([[line, powers], [np.zeros((2, 2)), line.T]])
    a, b, *c = np.linalg.solve(system, np.append(y, [0, 0]))
    natural, middles = CubicSpline(x, y, bc_type="natural"), (x[1:] + x[:-1]) / 2
    values = a + b * middles + np.maximum(middles[:, None] - x, 0) ** 3 @ c
    assert_allclose(values, natural(middles), atol=1e-7)

    finer = np.sort(np.append(x, middles))
    detour = np.where(np.isin(finer, x), 0, rng.normal(size=len(finer)))
    other = CubicSpline(finer, natural(finer) + detour)
    g, f = roughness_root(natural, finer), roughness_root(other, finer)
    assert_allclose(f @ f, g @ g + (f - g) @ (f - g))


@pytest.mark.claim("thm-smoothing-spline")
@given(curves(), penalties)
def test_no_spline_with_more_knots_does_better(curve, penalty):
    x, y = curve
    finer = np.sort(np.append(x, (x[1:] + x[:-1]) / 2))
    knots = np.pad(finer, 3, mode="edge")
    basis = BSpline(knots, np.eye(len(knots) - 4), 3)
    theta = penalised_fit(basis(x), y, np.sqrt(penalty) * roughness_root(basis, finer))
    natural = CubicSpline(x, spline_hat(x, penalty) @ y, bc_type="natural")
    assert_allclose(basis(finer) @ theta, natural(finer), atol=1e-7)


@pytest.mark.claim("thm-smoothing-spline")
@given(curves(), penalties, st.sampled_from([0, 2, -1]))
def test_the_spline_shortcut_agrees_with_refitting(curve, penalty, i):
    x, y = curve
    H = spline_hat(x, penalty)
    refitted = scipy_deleted_residual(x, y, penalty, i, straight_ends=True)
    assert_allclose((y - H @ y)[i] / (1 - H[i, i]), refitted, atol=1e-7)


def test_the_motor_spline_and_its_trap_at_the_ends():
    motor = ll.load_data("motor")
    x, y = motor["times"].to_numpy(), motor["accel"].to_numpy()
    H = spline_hat(x, 15.8)
    shortcut = (y - H @ y) / (1 - np.diag(H))
    assert (round(np.trace(H)), round(np.mean(shortcut**2))) == (12, 540)
    for i, is_end in [(0, True), (40, False), (-1, True)]:
        naive = scipy_deleted_residual(x, y, 15.8, i, straight_ends=False)
        assert (abs(naive - shortcut[i]) > 1e-6) == is_end


def test_a_tuned_score_is_optimistic_and_retuning_in_each_round_is_not():
    rng, n, penalties = np.random.default_rng(0), 16, np.logspace(-1, 2, 7)
    slopes, own_gaps, retuned_gaps = np.full(8, 0.3), [], []

    def tuned(X, y):
        path = ll.ridge_path(X, y, penalties)
        return ll.ridge(X, y, penalties[path["loo"].argmin()])

    for _ in range(150):
        X = rng.normal(size=(n, 8))
        y = X @ slopes + rng.normal(size=n)
        truth = 1 + np.sum((tuned(X[4:], y[4:]).coef - np.r_[0, slopes]) ** 2)
        own_gaps.append(ll.loo_cv(tuned(X[4:], y[4:])) / (n - 4) - truth)
        nested = ll.cross_validate(lambda *rows: tuned(*rows).predict, X, y, 4, rng=rng)
        retuned_gaps.append(nested.error / n - truth)
    assert np.mean(own_gaps) < -4 * np.std(own_gaps) / np.sqrt(150)
    assert_mean(retuned_gaps, 0)


@pytest.mark.parametrize("slope", [0, 0.3])
@pytest.mark.parametrize("seed", range(3))
def test_the_trace_understates_the_optimism_of_a_tuned_penalty(seed, slope):
    rng, n, runs = np.random.default_rng(seed), 25, np.arange(10_000)
    Z = rng.normal(size=(n, 8)) + 0.5 * seed * rng.normal(size=(n, 1))
    noise = rng.normal(size=(n, len(runs)))
    mu = slope * Z.sum(axis=1, keepdims=True)
    fits = [ll.ridge(Z, mu + noise, penalty) for penalty in np.logspace(-1, 3, 9)]
    # With σ = 1, half the optimism is the covariance of the fit with the noise.
    excess = np.array([np.sum((f.fitted - mu) * noise, axis=0) - f.df for f in fits])
    tuned = excess[np.argmin([ll.gcv(fit) for fit in fits], axis=0), runs]
    assert tuned.mean() > 4 * tuned.std() / np.sqrt(len(runs))
