"""Refuse fits for which a statistic is undefined, and say why."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._arrays import ROUNDING, Booleans, Floats, Integers, Problem
from ._inputs import checks
from ._inputs.design import read_numbers
from ._numerics.projection import project

if TYPE_CHECKING:
    from .least_squares import Fit, LinearFit


class Fitted:
    """The mark of what has been fitted, and so can be scored."""


def require_fit(fit: object) -> None:
    if not isinstance(fit, Fitted):
        kind = type(fit).__name__
        raise ValueError(f"Expected a fit from ols or ridge, not a {kind}.")


def require_least_squares(fit: object, what: str) -> None:
    require_fit(fit)
    if hasattr(fit, "penalty"):
        raise ValueError(
            f"{what} needs a least-squares fit: its theory does not hold for a ridge "
            "fit. Compare ridge fits by loo_cv or gcv."
        )


def require_one_response(fit: LinearFit, what: str) -> None:
    if (responses := fit._design.Y.shape[1]) > 1:
        raise ValueError(f"{what} takes one response, not {responses}. Fit one column.")


def require_imperfect(fit: Any, what: str) -> None:
    if len(perfect := np.flatnonzero(fit.rss == 0)):
        Y = fit._design.Y
        which = f" for response {perfect[0]}" if Y.shape[1] > 1 else ""
        why = "the columns give y exactly"
        if np.min(fit.df_resid) == 0:
            why = f"it has as many parameters as rows (n = p = {fit.n})"
        elif np.ptp(Y[:, perfect[0] if which else 0]) == 0:
            why = "y is constant"
        raise ValueError(
            f"{what} is undefined: {fit.label!r} is a perfect fit{which}, because "
            f"{why}. No residual variation is left to measure; use more rows or fewer "
            "terms."
        )


def require_level(level: Any) -> None:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        shown = checks.show(level)
        raise ValueError(f"level must be between 0 and 1, as 0.95 is, not {shown}.")


def require_coefficient(fit: Fit, name: str) -> None:
    if name not in fit.names:
        raise ValueError(checks.unknown("coefficient", name, fit.names))
    if name in fit.aliased:
        raise ValueError(
            f"Cannot test {name!r}: it is aliased, a combination of the other columns, "
            "so it has no coefficient of its own. Drop it or one of those columns."
        )


def require_testable(fit: Fit, C: Floats, c: Floats) -> None:
    """Refuse restrictions Cβ = c that involve an aliased column, repeat or clash."""
    for j in np.flatnonzero(C.any(axis=0)):
        require_coefficient(fit, fit.names[j])
    sides = project(_problem(C.T, np.empty((C.shape[1], 0))))
    if len(sides.kept) < len(C):
        first = np.setdiff1d(np.arange(len(C)), sides.kept)[0]
        if project(_problem(C[: first + 1], c[: first + 1, None])).rss[0]:
            why = "is impossible: no coefficients meet it and any before it"
        else:
            why = "is redundant: it always holds, or follows from those before it"
        raise ValueError(f"Restriction {first + 1} {why}. Correct it or drop it.")


def _problem(X: Floats, Y: Floats) -> Problem:
    return Problem(X, Y, None, np.full(X.shape[1], ROUNDING), ROUNDING)


def require_same_data(first: LinearFit, second: LinearFit) -> None:
    one, other = first._design, second._design
    names = f"The fits {one.label!r} and {other.label!r}"
    checks.require_same_rows(one.Y, other.Y, names)
    checks.require_same_index(one.index, other.index, names)
    if one.Y.shape != other.Y.shape:
        counts = f"{one.Y.shape[1]} and {other.Y.shape[1]}"
        raise ValueError(f"{names} have different numbers of responses, {counts}.")
    if not np.array_equal(one.Y, other.Y):
        row = checks.row_name(one.index, (one.Y != other.Y).any(axis=1).argmax())
        raise ValueError(
            f"{names} have different responses, first in {row}. Models can be compared "
            "only on the same rows and the same y, on the same scale."
        )


def require_nested(small: Fit, large: Fit, what: str) -> None:
    """Refuse unless condition (G) holds, and the larger fit leaves some residuals."""
    require_least_squares(small, what)
    require_least_squares(large, what)
    require_same_data(small, large)
    first, second = repr(small.label), repr(large.label)
    if small.p > large.p and not _columns_outside(large, small):
        raise ValueError(
            f"The larger model {first} (p = {small.p}) came before the smaller "
            f"{second} (p = {large.p}). Swap them: the smaller model goes first."
        )
    if outside := _columns_outside(small, large):
        raise ValueError(
            f"The models are not nested: {checks.show_some(outside)} in {first} is not "
            f"a combination of the columns of {second}. Use compare() for such models."
        )
    if small.p >= large.p:
        raise ValueError(
            f"{first} and {second} span the same space (p = {large.p}), so they are "
            "the same model and there is nothing to test."
        )
    require_imperfect(large, "The test")


def contains(fit: Fit, vectors: Floats, rounding: Floats | float) -> Booleans:
    """Whether each of these columns lies in the model's column space."""
    problem = replace(fit._design, Y=vectors, y_rounding=rounding)
    return np.equal(project(problem).rss, 0)


def _columns_outside(inner: Fit, outer: Fit) -> list[str]:
    """The names of the columns of `inner` that are not in the space of `outer`."""
    X, other, kept = inner._design.X, outer._design.X, inner._solution.kept
    if np.array_equal(X, other[:, : X.shape[1]]):  # as most pairs are, and quick to see
        return []
    twins = dict(zip(outer.names, other.T, strict=True))
    new = [j for j in kept if not np.all(X[:, j] == twins.get(inner.names[j], np.nan))]
    if not new:
        return []
    inside = contains(outer, X[:, new], inner._design.rounding[new])
    return [inner.names[j] for j in np.array(new)[~inside]]


def predictable_rows(fit: LinearFit, new: Any) -> Floats:
    """New rows of the design, unless they break a relation between its columns."""
    design, solution, X = fit._design, fit._solution, fit._design.encode(new)
    constant, broken = design.constant, list[int]()
    if constant is not None and (X[:, constant] != design.X[0, constant]).any():
        broken = [constant]
    elif len(solution.kept) < len(fit.names):
        both = np.vstack([design.X, X])
        together = project(replace(design, X=both, Y=both[:, :0]))
        broken = list(np.setdiff1d(together.kept, solution.kept))
    if broken:
        names = checks.show_some(fit.names[j] for j in broken)
        raise ValueError(
            f"Cannot predict: in the fit's data {names} is constant or follows from "
            "other columns, and in the new rows it does not, so its effect is unknown. "
            "Drop that column from the model."
        )
    return X


@contextmanager
def naming_the_fold(name: str, index: pd.Index | None) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        counted = " (Rows are counted in what the learner was given.)"
        aside = counted if index is None and "row " in str(error) else ""
        raise ValueError(f"With {name} held out: {error}{aside}") from error


def checked_predictions(
    predict: Any, X: Any, y: Any, test: Integers, index: pd.Index | None
) -> Floats:
    """What a learner's `predict` gives for these rows of X, as a matrix."""
    if not callable(predict):
        raise ValueError(
            "The learner must return a function that predicts, such as fit.predict, "
            f"not a {type(predict).__name__}."
        )
    predicted, shape = predict(X.take(test, axis=0)), (len(test), *y.shape[1:])
    if np.shape(predicted) != shape:
        raise ValueError(
            f"The predictions have shape {np.shape(predicted)}, but they must have "
            f"shape {shape}: one for each held-out y."
        )
    labels, rows = checks.index_of(predicted), None if index is None else index[test]
    if labels is not None and not labels.equals(counted := pd.RangeIndex(len(test))):
        expected = counted if rows is None else rows
        checks.require_same_index(labels, expected, "The predictions and their rows")
    matrix = read_numbers(predicted, "The prediction").matrix.astype(np.float64)
    checks.require_finite(matrix, "The prediction", rows)
    return matrix
