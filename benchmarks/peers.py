"""The same computations as one would write them with other libraries."""

from itertools import combinations
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy.special import fdtrc
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict


def with_ones(X: Any) -> Any:
    return np.column_stack([np.ones(len(X)), X])


def statsmodels_fit(X: Any, y: Any, method: str = "pinv") -> Any:
    return sm.OLS(y, with_ones(X)).fit(method=method)


def statsmodels_loo(fit: Any) -> Any:
    return np.sum(fit.get_influence().resid_press ** 2)


def statsmodels_interval(fit: Any, new: Any) -> Any:
    return fit.get_prediction(with_ones(new)).conf_int(obs=True)


def lstsq(X: Any, y: Any) -> tuple[Any, Any]:
    """Coefficients and RSS."""
    return np.linalg.lstsq(with_ones(X), y)[:2]


def qr(X: Any, y: Any) -> tuple[Any, Any]:
    """Coefficients and RSS."""
    Q, R = np.linalg.qr(with_ones(X))
    coordinates = Q.T @ y
    return np.linalg.solve(R, coordinates), np.sum((y - Q @ coordinates) ** 2, axis=0)


def qr_loo(X: Any, y: Any) -> Any:
    Q = np.linalg.qr(with_ones(X))[0]
    return np.sum(((y - Q @ (Q.T @ y)) / (1 - np.einsum("ij,ij->i", Q, Q))) ** 2)


def f_test(solve: Any, X0: Any, XA: Any, y: Any) -> tuple[Any, Any]:
    """F and its p-value, from `lstsq` or `qr`."""
    small, large = solve(X0, y)[1], solve(XA, y)[1]
    df = XA.shape[1] - X0.shape[1], len(y) - XA.shape[1] - 1
    F = (small - large) / df[0] / (large / df[1])
    return F, fdtrc(*df, F)


def sklearn_kfold(X: Any, y: Any, folds: Any) -> Any:
    predicted = cross_val_predict(LinearRegression(), X, y, cv=PredefinedSplit(folds))
    return np.sum((y - predicted) ** 2)


def sklearn_ridge_path(X: Any, y: Any, penalties: Any) -> Any:
    """The least leave-one-out error, as a sum."""
    return -RidgeCV(alphas=penalties).fit(X, y).best_score_ * len(y)


def statsmodels_subsets(X: Any, y: Any) -> Any:
    """The leave-one-out error of each subset of the columns, sorted."""
    columns = range(X.shape[1])
    subsets = (
        s for size in range(len(columns) + 1) for s in combinations(columns, size)
    )
    return np.sort([statsmodels_loo(statsmodels_fit(X[:, s], y)) for s in subsets])
