"""Work that could grow faster than it should, at one size and at ten times that."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import lectures_lib as ll

from .cases import simulate

Work = tuple[Any, Callable[[], Any]]  # X, and what to do with it


def fit_and_cross_validate(n: int, columns: int) -> Work:
    X, y = simulate(n, columns)

    def work() -> None:
        fit = ll.ols(X, y)
        ll.loo_cv(fit)
        ll.kfold_cv(fit, rng=0)

    return X, work


def independent(n: int, columns: int) -> Work:
    X, y = simulate(n, columns)
    return X, lambda: ll.ols(X, y)


def aliased(n: int, columns: int) -> Work:
    half, y = simulate(n, columns // 2)
    X = np.repeat(half, 2, axis=1)

    def work() -> None:
        with warnings.catch_warnings(action="ignore"):
            ll.ols(X, y)

    return X, work


def high_leverage(n: int, columns: int) -> Work:
    """Each column is nearly confined to one row, whose 1 - h is below 10⁻⁶."""
    noise, y = simulate(n, columns)
    X = 1e-5 * noise + np.eye(n, columns)
    return X, lambda: ll.loo_cv(ll.ols(X, y))


def wide_ridge(n: int, columns: int) -> Work:
    X, y = simulate(n, columns)
    return X, lambda: ll.ridge_path(X, y, np.geomspace(1e-6, 1e3, 50))


WORK: list[tuple[str, Callable[[int, int], Work], list[tuple[int, int]]]] = [
    (
        "Fit, LOO and 10-fold CV",
        fit_and_cross_validate,
        [(10**5, 20), (10**6, 20), (10**7, 20), (20_000, 300), (10**6, 5)],
    ),
    ("Fit, independent columns", independent, [(1000, 800), (10_000, 800)]),
    ("Fit, half the columns aliased", aliased, [(1000, 800), (10_000, 800)]),
    ("LOO, a far row for each column", high_leverage, [(300, 200), (3000, 2000)]),
    ("Ridge path, more columns than rows", wide_ridge, [(200, 500), (200, 5000)]),
]
