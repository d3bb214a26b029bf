"""Leave-one-out and K-fold cross-validation. Errors are sums over rows, not means.

`cross_validate` refits any model. The others get the same numbers from one linear fit,
and so hold its design matrix fixed: knots, terms and scalings are not chosen anew.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from . import _refusals as refusals
from ._arrays import Floats, Statistic, labelled, per_response, plain
from ._display import format_number
from ._inputs import checks
from ._inputs.design import read_response
from ._inputs.folds import Partition, Seed, partition
from ._inputs.guesses import judged_whole
from ._numerics.blocks import column_squares, threads_for
from ._safeguards import redo_where_unstable, refit, solve_if_stable
from .least_squares import LinearFit

Learner = Callable[[Any, Any], Callable[[Any], Any]]
PROGRESS_DELAY = 2  # seconds of work before a progress bar appears


def loo_residuals(fit: LinearFit) -> Any:
    r"""Each y minus its prediction from all the other rows, without refitting.

    .. math:: y_i - \hat y_i^{(-i)} = \frac{e_i}{1 - h_i}

    The fit is by least squares or ridge. A row of leverage 1 is refused, since the
    others cannot predict it.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.loo_residuals(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])).round(3)
    array([-0.333,  1.143, -1.857,  2.   ])
    """
    refusals.require_fit(fit)
    e, h = fit.residuals.T, fit.leverage  # fresh arrays; e has a row for each response
    with np.errstate(divide="ignore", invalid="ignore"):
        e /= 1 - h
    return redo_where_unstable(fit, e.T, h)


def loo_cv(fit: LinearFit) -> Statistic:
    """The leave-one-out error, CV = Σ (e / (1 - h))²: the `loo_residuals`, squared.

    Divide by n for the mean that most software reports.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.loo_cv(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    8.866
    """
    return plain((loo_residuals(fit) ** 2).sum(axis=0))


def kfold_cv(
    fit: LinearFit, k: int = 10, *, rng: Seed = None, folds: Any = None
) -> "CrossValidation":
    r"""Cross-validate a least-squares or ridge fit without refitting it.

    .. math:: y_G - \hat y_G^{(-G)} = (I - H_{GG})^{-1} e_G

    A fold G is refused if the other rows do not determine the model. The design matrix
    is held fixed. `k`, `rng`, `folds` and the result are as for `cross_validate`, and
    the same seed gives the same folds.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols([1, 2, 3, 4, 5, 6], [1, 3, 2, 5, 4, 6])
    >>> ll.kfold_cv(fit, folds=[0, 1, 2, 0, 1, 2])
    3-fold cross-validation: Err = 5.8582 (a sum over 6 rows)
    """
    refusals.require_fit(fit)
    split = partition(fit.n, fit.index, k, rng, folds)
    return _result(held_out_residuals(fit, split), split)


def held_out_residuals(fit: LinearFit, split: Partition) -> Any:
    """The block shortcut for each fold G, or a refit where it would lose digits."""
    if len(split.rows) == fit.n:
        return loo_residuals(fit)

    def shortcut(Q_G: Floats, e_G: Floats) -> Any:
        """(I - H_GG)⁻¹ e_G, where H_GG = Q_G Q_G', by the smaller of two systems."""
        rows, columns = Q_G.shape
        if rows <= columns:
            return solve_if_stable(fit, np.eye(rows) - Q_G @ Q_G.T, e_G)
        small = np.eye(columns) - Q_G.T @ Q_G  # by the Woodbury identity
        return e_G + Q_G @ solve_if_stable(fit, small, Q_G.T @ e_G)

    e = fit.residuals  # a fresh array, replaced fold by fold
    with threads_for(fit.n * len(fit.names), len(fit.names)):
        for fold, G in enumerate(split.rows):
            try:
                e[G] = shortcut(fit.hat_factor(G), e[G])
            except np.linalg.LinAlgError:
                e[G] = refit(fit, G, split.name(fold))
    return e


def cross_validate(
    learner: Learner,
    X: Any,
    y: Any,
    k: int = 10,
    *,
    rng: Seed = None,
    folds: Any = None,
) -> "CrossValidation":
    """Cross-validate any model, by fitting it anew without each fold.

    It gives a `CrossValidation`. A progress bar appears after two seconds, unless the
    environment variable ``TQDM_DISABLE=1`` was set before Python started.

    Parameters
    ----------
    learner : callable
        ``learner(X, y)`` fits the training rows and returns a function that predicts
        from new rows. Every step that looks at the data belongs inside it.
    X, y : DataFrame or array_like
        The predictors and the response, handed to the learner in the same form.
    k : int, default 10
        The number of random folds, from 2 to n.
    rng : int or numpy.random.Generator, optional
        The seed of the split. Without one, each call draws fresh folds.
    folds : array_like, optional
        Instead of `k` and `rng`, a label for each row: rows that share one are held
        out together. Or pairs ``(train, test)`` of row positions, as scikit-learn's
        splitters give, to train on the past alone. No row may be tested twice.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> def line(X, y):
    ...     return ll.ols(X, y).predict
    >>> x, y = [1, 2, 3, 4, 5, 6], [1, 3, 2, 5, 4, 6]
    >>> ll.cross_validate(line, x, y, folds=[0, 1, 2, 0, 1, 2])
    3-fold cross-validation: Err = 5.8582 (a sum over 6 rows)
    """
    if not callable(learner) or np.ndim(X) == 0:
        raise ValueError(
            "cross_validate takes a function learner(X, y), then a table or array X, "
            f"not a {type(learner).__name__} and a {type(X).__name__}."
        )
    response = read_response(y)
    X, y = (v if checks.index_of(v) is not None else np.asanyarray(v) for v in (X, y))
    index = checks.shared_index(X, y)
    split = partition(len(y), index, k, rng, folds, refits=True)
    residuals = np.full_like(response.matrix, np.nan)
    with judged_whole(X, y):
        progress = tqdm(split.rows, unit="fold", delay=PROGRESS_DELAY)
        for fold, test in enumerate(progress):
            train = split.training(fold)
            with refusals.naming_the_fold(split.name(fold), index):
                predict = learner(X.take(train, axis=0), y.take(train, axis=0))
                predicted = refusals.checked_predictions(predict, X, y, test, index)
            residuals[test] = response.matrix[test] - predicted
    return _result(per_response(residuals, response.was_vector), split)


def _result(residuals: Floats, split: Partition) -> "CrossValidation":
    errors = np.array([column_squares(residuals[G]) for G in split.rows])
    return CrossValidation(
        error=plain(errors.sum(axis=0)),
        fold_errors=labelled(errors, split.labels),
        fold_sizes=np.array([len(G) for G in split.rows]),
        residuals=residuals,
        folds=split.row_labels,
    )


@dataclass(frozen=True)
class CrossValidation:
    """The result of `cross_validate` or `kfold_cv`."""

    error: Statistic  #: Err, the sum of all squared held-out residuals.
    fold_errors: Any  #: The sum within each fold, err(k), labelled by fold.
    residuals: Floats  #: Each y minus its held-out prediction; NaN if never tested.
    folds: Any  #: The fold of each row, or the pairs. Pass it on to reuse the split.
    fold_sizes: Any  #: The number of rows tested in each fold.

    @property
    def stderr(self) -> Statistic:
        """The usual standard error of Err, √K times the standard deviation of err(k).

        Each err(k) is measured from its share of Err, by the fold's size. The formula
        treats folds as independent, but they share their training rows, so it is a
        rough guide, and often too small.
        """
        K, share = len(self.fold_sizes), self.fold_sizes / self.fold_sizes.sum()
        if K < 2:
            raise ValueError("A standard error needs two folds or more, not 1.")
        deviations = self.fold_errors.values - np.multiply.outer(share, self.error)
        return plain(np.sqrt(K / (K - 1) * np.sum(deviations**2, axis=0)))

    def __repr__(self) -> str:
        return (
            f"{len(self.fold_errors)}-fold cross-validation: Err = "
            f"{format_number(self.error)} (a sum over {self.fold_sizes.sum()} rows)"
        )
