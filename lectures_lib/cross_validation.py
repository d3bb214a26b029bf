"""K-fold and leave-one-out cross-validation. Errors are sums, not means."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from ._arrays import Floats, Integers
from ._display import format_number
from ._inputs import checks
from ._inputs.design import read_numbers, read_response
from ._inputs.folds import Partition, Seed, partition
from ._numerics.projection import blocks, column_squares
from ._numerics.threads import one_thread
from .linear_fit import LinearFit, Statistic, labelled, per_response, require_fit

Learner = Callable[[Any, Any], Callable[[Any], Any]]
PROGRESS_DELAY = 2  # seconds of work before a progress bar appears


@dataclass(frozen=True)
class CrossValidation:
    """The result of `cross_validate` or `kfold_cv`."""

    error: Statistic  #: Err, the sum of all squared held-out residuals.
    fold_errors: Any  #: The sum within each fold, labelled by fold.
    residuals: Floats  #: Each y minus its prediction from the other folds.
    folds: NDArray[Any]  #: The fold of each row. Pass it on to reuse the split.

    @property
    def stderr(self) -> Statistic:
        """The usual standard error of Err: √K times the folds' standard deviation."""
        return len(self.fold_errors) ** 0.5 * self.fold_errors.std(ddof=1)

    def __repr__(self) -> str:
        return (
            f"{len(self.fold_errors)}-fold cross-validation: Err = "
            f"{format_number(self.error)} (a sum over {len(self.folds)} rows)"
        )


def cross_validate(
    learner: Learner,
    X: Any,
    y: Any,
    k: int = 10,
    *,
    rng: Seed = None,
    folds: Any = None,
) -> CrossValidation:
    """Cross-validate any model, by fitting it anew without each fold.

    Parameters
    ----------
    learner : callable
        ``learner(X, y)`` fits the training rows and returns a function that predicts
        from new rows. Every step that looks at the data belongs inside it.
    X : DataFrame or array_like
        The predictors, handed to the learner by position and in the same form.
    y : array_like
        The response, of shape (n,) or (n, m).
    k : int, default 10
        The number of random folds, from 2 to n.
    rng : int or numpy.random.Generator, optional
        The seed of the split. Without one, each call draws fresh folds.
    folds : array_like, optional
        A label for each row, used instead of `k` and `rng`. Rows that share a label
        are held out together.

    Returns
    -------
    CrossValidation
        ``error`` (the sum), ``fold_errors``, ``residuals`` and ``folds``.

    Notes
    -----
    A progress bar appears after two seconds. To switch it off, set the environment
    variable ``TQDM_DISABLE=1`` before Python starts.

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
    split = partition(len(y), index, k, rng, folds)
    residuals = response.matrix
    for fold, rows in enumerate(tqdm(split.rows, unit="fold", delay=PROGRESS_DELAY)):
        others = np.delete(np.arange(len(y)), rows)
        try:
            predict = learner(X.take(others, axis=0), y.take(others, axis=0))
            residuals[rows] -= _predictions(predict, X, y, rows, index)
        except ValueError as error:
            counted = " (Rows are counted in what the learner was given.)"
            aside = counted if index is None and "row " in str(error) else ""
            message = f"With {split.name(fold)} held out: {error}{aside}"
            raise ValueError(message) from error
    return _result(residuals, split, response.was_vector)


def _predictions(
    predict: Any, X: Any, y: Any, rows: Integers, index: pd.Index | None
) -> Floats:
    """What `predict` gives for these rows, checked, with a column for each response."""
    if not callable(predict):
        raise ValueError(
            "The learner must return a function that predicts, such as fit.predict, "
            f"not a {type(predict).__name__}."
        )
    predicted, shape = predict(X.take(rows, axis=0)), (len(rows), *y.shape[1:])
    if np.shape(predicted) != shape:
        raise ValueError(
            f"The predictions have shape {np.shape(predicted)}, but they must have "
            f"shape {shape}: one for each held-out y."
        )
    held_out = pd.RangeIndex(len(rows)) if index is None else index[rows]
    labels = checks.index_of(predicted)
    if labels is not None and not labels.equals(pd.RangeIndex(len(rows))):
        checks.require_same_index(labels, held_out, "The predictions and their rows")
    matrix = read_numbers(predicted, "The prediction").matrix.astype(np.float64)
    checks.require_finite(matrix, "The prediction", held_out)
    return matrix


def kfold_cv(
    fit: LinearFit, k: int = 10, *, rng: Seed = None, folds: Any = None
) -> CrossValidation:
    r"""Cross-validate a least-squares or ridge fit without refitting it.

    The design matrix is held fixed. To choose knots, terms or scalings anew in each
    fold, use `cross_validate`.

    Parameters
    ----------
    fit : Fit or RidgeFit
        The model, fitted to all rows.
    k, rng, folds
        As for `cross_validate`. The same seed gives the same folds.

    Returns
    -------
    CrossValidation
        ``error`` (the sum), ``fold_errors``, ``residuals`` and ``folds``.

    Raises
    ------
    ValueError
        If, without some fold, the other rows do not determine the model.

    Notes
    -----
    A held-out block G has residuals :math:`(I - H_{GG})^{-1} e_G`. Where that matrix
    is so near singular that digits would be lost, the fold is refitted.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> fit = ll.ols([1, 2, 3, 4, 5, 6], [1, 3, 2, 5, 4, 6])
    >>> ll.kfold_cv(fit, folds=[0, 1, 2, 0, 1, 2])
    3-fold cross-validation: Err = 5.8582 (a sum over 6 rows)
    """
    require_fit(fit)
    split = partition(fit.n, fit._design.index, k, rng, folds)
    return _result(held_out_residuals(fit, split), split, fit._design.vector_response)


def held_out_residuals(fit: LinearFit, split: Partition) -> Floats:
    residuals = np.empty_like(fit._residuals)
    with one_thread():  # NumPy's and SciPy's threads would take turns and collide
        for fold, rows in enumerate(split.rows):
            try:
                residuals[rows] = _block_shortcut(fit, rows)
            except np.linalg.LinAlgError:
                residuals[rows] = fit._residuals_by_refitting(rows, split.name(fold))
    return residuals


def _block_shortcut(fit: LinearFit, rows: Integers) -> Floats:
    """(I - H_GG)⁻¹ e_G, or a LinAlgError if that would lose digits."""
    solution, e = fit._solution, fit._residuals[rows]
    W = np.empty((len(rows), solution.hat_root.shape[1]))
    for some in blocks(len(rows)):
        W[some] = solution.hat_rows(fit._design.X[rows[some]])
    # H_GG = W W', and (I - W W')⁻¹ = I + W (I - W'W)⁻¹ W'. Solve the smaller.
    few_rows = len(W) <= W.shape[1]
    identity = np.eye(min(W.shape))
    slack = identity - (W @ W.T if few_rows else W.T @ W)
    # Cholesky fails if and only if an eigenvalue is below the least slack.
    np.linalg.cholesky(slack - solution.least_slack * identity)
    solved = np.linalg.solve(slack, e if few_rows else W.T @ e)
    return np.asarray(solved if few_rows else e + W @ solved)


def _result(residuals: Floats, split: Partition, vector: bool) -> CrossValidation:
    errors = np.array([column_squares(residuals[rows]) for rows in split.rows])
    return CrossValidation(
        error=per_response(errors.sum(axis=0), vector),
        fold_errors=labelled(per_response(errors, vector), split.labels),
        residuals=per_response(residuals, vector),
        folds=split.row_labels,
    )


def loo_residuals(fit: LinearFit) -> Floats:
    r"""Each y minus its prediction from all the other rows.

    The design matrix is held fixed, as in `kfold_cv`.

    Parameters
    ----------
    fit : Fit or RidgeFit
        The model, fitted to all rows.

    Returns
    -------
    ndarray
        The leave-one-out residuals, shaped as y is.

    Raises
    ------
    ValueError
        If a row has leverage 1, so that the others cannot predict it.

    Notes
    -----
    .. math:: y_i - \hat y_i^{(-i)} = \frac{y_i - \hat y_i}{1 - H_{ii}}

    A row whose leverage is so near 1 that digits would be lost is refitted.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.loo_residuals(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])).round(3)
    array([-0.333,  1.143, -1.857,  2.   ])
    """
    residuals: Floats = per_response(_loo(fit), fit._design.vector_response)
    return residuals


def _loo(fit: LinearFit) -> Floats:
    require_fit(fit)
    slack, least = 1 - fit._leverage, fit._solution.least_slack
    residuals = fit._residuals / np.maximum(slack, least)[:, None]
    for row in (slack < least).nonzero()[0]:
        name = checks.row_name(fit._design.index, row)
        residuals[row] = fit._residuals_by_refitting(np.array([row]), name)
    return residuals


def loo_cv(fit: LinearFit) -> Statistic:
    """The leave-one-out error: the sum of the squared `loo_residuals`.

    The design matrix is held fixed, as in `kfold_cv`.

    Parameters
    ----------
    fit : Fit or RidgeFit
        The model, fitted to all rows.

    Returns
    -------
    float or ndarray
        A sum over rows. Divide by n for the mean that most software reports.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> round(ll.loo_cv(ll.ols([1, 2, 3, 4], [1, 3, 2, 5])), 3)
    8.866
    """
    return per_response(column_squares(_loo(fit)), fit._design.vector_response)
