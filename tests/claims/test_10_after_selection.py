from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Lasso

import lectures_lib as ll
from tests.book.reading import ROOT, Chapter
from tests.support import (
    assert_law,
    assert_mean,
    assert_rate,
    hat_matrix,
    refitted_residuals,
    seeds,
)


def pvalues(X, Y):
    return np.array([ll.t_test(ll.ols(x, Y), "x1").pvalue for x in X.T])


def search(formula, data, criterion="loo"):
    table = ll.all_subsets(formula, data)
    return table.loc[table[criterion].idxmin(), "terms"]


def nested_cv(formula, data, folds):
    response = formula.split(" ~ ")[0]

    def learner(rows, _):
        return ll.ols(f"{response} ~ {search(formula, rows)}", rows).predict

    return ll.cross_validate(learner, data, data[response], folds=folds)


@pytest.mark.claim("prop-winner-optimistic")
@given(seeds)
def test_the_winner_is_optimistic_over_every_pattern_of_signs(seed):
    rng, n = np.random.default_rng(seed), 8
    X, mean = rng.normal(size=(n, 4)), rng.normal(0, 0.3, n)
    Y = mean[:, None] + np.array(list(product([-1, 1], repeat=n))).T
    scores = np.array([ll.loo_cv(ll.ols(x, Y)) for x in X.T])
    expected = []
    for x in X.T:
        rest = np.eye(n) - hat_matrix(np.column_stack([np.ones(n), x]))
        slack = np.diag(rest)
        expected.append(np.sum(((rest @ mean) ** 2 + slack) / slack**2))
    np.testing.assert_allclose(scores.mean(axis=1), expected)
    chosen = scores.argmin(axis=0)
    assert len(set(chosen)) > 1
    assert scores.min(axis=0).mean() < min(expected) < np.take(expected, chosen).mean()


@pytest.mark.claim("prop-selection-pvalue")
@given(seeds, st.integers(3, 30))
def test_the_p_value_depends_only_on_the_correlation(seed, n):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, 4)), rng.normal(size=n)
    forward = pvalues(X, y)
    np.testing.assert_allclose(forward, ll.t_test(ll.ols(y, X), "x1").pvalue)
    r = np.corrcoef(y, X.T)[0, 1:]
    np.testing.assert_allclose(
        forward, stats.f.sf((n - 2) * r**2 / (1 - r**2), 1, n - 2), rtol=1e-6
    )
    assert forward.argmin() == np.argmin([ll.ols(x, y).rss for x in X.T])


@pytest.mark.claim("prop-selection-pvalue")
@pytest.mark.parametrize("n", [3, 50])
def test_the_best_of_ten_is_significant_two_times_in_five(n):
    rng, runs = np.random.default_rng(n), 8000
    # By the symmetry above, one fit can test fresh predictors in every run.
    fit = ll.ols(rng.normal(size=n), rng.normal(size=(n, 10 * runs)))
    smallest = ll.t_test(fit, "x1").pvalue.reshape(10, runs).min(axis=0)
    assert_law(smallest, stats.beta(1, 10))
    assert_rate(smallest <= 0.05, 1 - 0.95**10)


@pytest.mark.claim("thm-sample-splitting")
def test_splitting_restores_the_level_and_peeking_does_not():
    rng, runs = np.random.default_rng(0), 20_000
    X, Y = rng.normal(size=(50, 10)), rng.normal(size=(50, runs))
    second_half, run = pvalues(X[25:], Y[25:]), np.arange(runs)
    split = second_half[pvalues(X[:25], Y[:25]).argmin(axis=0), run]
    assert_law(split, stats.uniform())
    assert_rate(split <= 0.05, 0.05)
    assert np.mean(second_half[pvalues(X, Y).argmin(axis=0), run] <= 0.05) > 0.15


@pytest.mark.claim("thm-sample-splitting")
def test_f_has_its_distribution_given_each_choice_of_the_first_part():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(24, 4))
    Y = 3 + 2 * X[:, [0]] + rng.normal(size=(24, 20_000))
    candidates = [[0, 1], [0, 2, 3], [0, 1, 2, 3]]
    chosen = np.argmin([ll.aic(ll.ols(X[:14, c], Y[:14])) for c in candidates], axis=0)
    for j, columns in enumerate(candidates):
        sealed, p = Y[14:, chosen == j], len(columns) + 1
        test = ll.f_test(ll.ols(X[14:, 0], sealed), ll.ols(X[14:, columns], sealed))
        assert_law(test.statistic, stats.f(p - 2, 10 - p))


@pytest.mark.claim("thm-sample-splitting")
def test_false_rejections_are_rarer_when_the_chosen_null_may_be_false():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(24, 2))
    Y = 0.6 * X[:, [0]] + rng.normal(size=(24, 20_000))
    # The null is true only in the runs where the first part keeps the real predictor.
    kept = pvalues(X[:12, :1], Y[:12])[0] <= 0.05
    assert 0.2 < kept.mean() < 0.8
    test = ll.f_test(ll.ols(X[12:, 0], Y[12:]), ll.ols(X[12:], Y[12:]))
    assert_rate(kept & (test.pvalue <= 0.05), 0.05 * kept.mean())


@pytest.mark.claim("alg-selection-nested")
@settings(max_examples=8)
@given(seeds)
def test_nested_cross_validation_against_brute_force(seed):
    n = 9
    values = np.random.default_rng(seed).normal(size=(n, 4))
    X, y = np.column_stack([np.ones(n), values[:, :3]]), values[:, 3]
    subsets = [[0, *c] for size in range(4) for c in combinations([1, 2, 3], size)]
    expected = []
    for i in range(n):
        A, b = np.delete(X, i, axis=0), np.delete(y, i)
        inner = [refitted_residuals(A[:, s], b, np.arange(n - 1)) for s in subsets]
        best = subsets[np.linalg.norm(inner, axis=1).argmin()]
        expected.append(y[i] - X[i, best] @ np.linalg.lstsq(A[:, best], b)[0])
    data = pd.DataFrame(values, columns=list("abcy"))
    cv = nested_cv("y ~ a + b + c", data, range(n))
    np.testing.assert_allclose(cv.residuals, expected)


@pytest.mark.claim("alg-selection-nested")
def test_nested_cross_validation_is_unbiased_for_the_search():
    rng = np.random.default_rng(2)

    def best_line(X, Y):
        lines = [ll.ols(x, Y) for x in X.T]
        scores = np.array([ll.loo_cv(line) for line in lines])
        chosen, run = scores.argmin(axis=0), np.arange(Y.shape[1])
        coef = np.array([line.coef for line in lines])[chosen, :, run].T
        return chosen, coef, scores.min(axis=0) / len(Y)

    def learner(X, Y):
        chosen, (intercept, slope), _ = best_line(X, Y)
        return lambda new: intercept + slope * new[:, chosen]

    nested, own, truth = [], [], []
    for _ in range(60):
        X, Y = rng.normal(size=(20, 5)), rng.normal(size=(20, 100))
        nested.append(ll.cross_validate(learner, X, Y, 4, rng=rng).error.mean() / 20)
        _, coef, score = best_line(X[:15], Y[:15])
        own.append(score.mean())
        truth.append(1 + np.sum(coef**2, axis=0).mean())
    assert_mean(np.subtract(nested, truth), 0)
    assert np.mean(own) < 1 < np.mean(truth)


@pytest.fixture(scope="module")
def reactors():
    nuclear = ll.load_data("nuclear")
    logged = ["cost", "t1", "t2", "cap", "cum_n"]
    nuclear[logged] = np.log(nuclear[logged])
    return "cost ~ " + " + ".join(nuclear.columns[1:]), nuclear


@pytest.mark.parametrize("seed", range(8))
def test_the_search_loses_to_the_full_model_on_other_folds_too(reactors, seed):
    formula, nuclear = reactors
    folds = np.random.default_rng(seed).permutation(32) % 8
    full = ll.kfold_cv(ll.ols(formula, nuclear), folds=folds)
    assert nested_cv(formula, nuclear, folds).error > full.error


def test_on_nuclear_the_search_does_worse_than_the_full_model(reactors):
    formula, nuclear = reactors
    terms = search(formula, nuclear)
    assert terms == "date + cap + ne + ct + pt"
    for criterion in ("gcv", "aic"):
        assert (
            search(formula, nuclear, criterion) == "date + cap + ne + ct + cum_n + pt"
        )
    errors = [
        ll.loo_cv(ll.ols(f"cost ~ {terms}", nuclear)),
        ll.loo_cv(ll.ols(formula, nuclear)),
        nested_cv(formula, nuclear, range(32)).error,
    ]
    assert np.divide(errors, 32) == pytest.approx([0.035, 0.044, 0.064], abs=0.0005)


@pytest.mark.parametrize("seed", range(3))
def test_the_power_of_each_honest_test_over_designs(seed):
    rng, rates = np.random.default_rng(seed), []
    for _ in range(60):
        X = rng.normal(size=(50, 10))
        Y = 0.5 * X[:, [0]] + rng.normal(size=(50, 50))
        found = pvalues(X[:25], Y[:25]).argmin(axis=0) == 0
        on_all, on_half = pvalues(X[:, :1], Y)[0], pvalues(X[25:, :1], Y[25:])[0]
        wins = on_all <= 0.05, on_half <= 0.05, found & (on_half <= 0.05)
        rates.append(np.mean([*wins, on_all <= 0.005], axis=1))
    for draws, power in zip(np.transpose(rates), [0.92, 0.64, 0.42, 0.69], strict=True):
        assert_mean(draws, power, slack=0.005)


@pytest.fixture(scope="module")
def forward():
    """The chapter's own stepwise search."""
    chapter = Chapter(ROOT / "book/10-after-selection.ipynb")
    if "alg-selection-stepwise" not in chapter.result_labels:
        pytest.skip("this version of the chapter has no stepwise search")
    source = next(c.source for c in chapter.cells if "def forward" in c.source)
    names = {"ll": ll}
    exec(source.partition("\n\n\n")[0], names)
    return names["forward"]


@pytest.mark.claim("alg-selection-stepwise")
@pytest.mark.parametrize("seed", range(5))
def test_each_forward_step_adds_the_column_nearest_to_the_residual(forward, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(40, 6)), columns=list("abcdef"))
    y = X @ [0, 0.4, 0, 1, 0.2, 0] + rng.normal(size=40)
    kept = []
    while True:
        rest = np.eye(40) - hat_matrix(np.column_stack([np.ones(40), X[kept]]))
        share = (rest @ X.drop(columns=kept)).corrwith(pd.Series(rest @ y)) ** 2
        if not -40 * np.log(1 - share.max()) > 2:
            break
        kept.append(share.idxmax())
    assert forward(X, y) == kept != []


@pytest.mark.claim("alg-selection-stepwise")
def test_forward_search_misses_the_difference_of_two_near_twins(forward):
    rng, stopped = np.random.default_rng(0), []
    for _ in range(40):
        a, gap, noise = rng.normal(size=(3, 50))
        X, y = pd.DataFrame({"a": a, "b": a + 0.01 * gap}), gap + 0.3 * noise
        assert search("y ~ a + b", X.assign(y=y), "aic") == "a + b"
        stopped.append(forward(X, y) == [])
    assert np.mean(stopped) > 0.6


@given(seeds)
def test_a_lasso_slope_stays_at_zero_until_the_rss_falls_faster_than_the_penalty(seed):
    rng = np.random.default_rng(seed)
    X, y = stats.zscore(rng.normal(size=(30, 4))), rng.normal(size=30)
    steepest = 2 * abs(X.T @ y).max()
    for penalty, moves in (1.01 * steepest, False), (0.99 * steepest, True):
        fit = Lasso(alpha=penalty / (2 * 30), tol=1e-10).fit(X, y)
        assert fit.coef_.any() == moves
