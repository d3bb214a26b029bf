"""Where a formula would lose digits, get the same number in a slower, safer way."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import linalg

from ._arrays import ROUNDING, Floats, Integers
from ._inputs import checks
from ._numerics.blocks import column_squares, threads_for
from ._numerics.projection import project
from ._refusals import contains

if TYPE_CHECKING:
    from .least_squares import Fit, LinearFit


def redo_where_cancelled(difference: Any, small: Fit, large: Fit) -> Any:
    """RSS₀ - RSS_A as given, or ‖e₀ - e_A‖² where the subtraction cancelled."""
    extra = np.atleast_1d(difference)
    if (cancelled := extra < 1e-3 * small.rss).any():
        e0, eA = (fit._solution.errors(cancelled) for fit in (small, large))
        extra[cancelled] = column_squares(e0 - eA)
    return large._per_response(extra)


def in_echelon_form(fit: Fit, C: Floats, c: Floats) -> tuple[Floats, Floats]:
    """The same restrictions, recombined so that no column's units swamp another's."""
    units = np.abs(fit.coef_factor).max(axis=1)
    Q, R, order = linalg.qr(C * units, mode="economic", pivoting=True)
    return R[:, order.argsort()] / np.where(units, units, 1), Q.T @ c


def quadratic_form(gap: Floats, root: Floats) -> Any:
    """gap' (root root')⁻¹ gap, without forming a product that squares the errors."""
    R = np.linalg.qr(root.T, mode="r")
    return column_squares(linalg.solve_triangular(R, gap, trans="T"))


def effects_by_term(fit: Fit) -> dict[str, Floats]:
    """Q'y, by term: y's coordinates along what each term adds to those before it."""
    solution, terms = fit._solution, fit._design.terms
    if not terms and len(fit.names) > (fit._design.constant is not None):
        raise ValueError(
            "anova of one fit needs a formula, to know the terms. For arrays, call "
            "anova(fit1, fit2, ...) with two or more nested fits."
        )
    if any(fit._design.constant in span for span in terms.values()):
        solution = project(replace(fit._design, constant=None))  # no shift
    Qy, kept = solution.coordinates[:, 0], solution.kept
    ends = {term: kept.searchsorted([s.start, s.stop]) for term, s in terms.items()}
    return {":".join(term): Qy[start:stop] for term, (start, stop) in ends.items()}


def total_sum_of_squares(fit: Fit) -> Any:
    """TSS: about the mean if the model can fit one, and otherwise about 0."""
    problem, ones = fit._design, np.ones((fit.n, 1))
    tss = column_squares(problem.Y)
    if problem.constant is not None or contains(fit, ones, ROUNDING).all():
        tss = project(replace(problem, X=ones, constant=0, rounding=np.zeros(1))).rss
    if not tss.all():
        raise ValueError("R² is undefined: y is constant, with nothing to explain.")
    return fit._per_response(tss)


def is_unstable(fit: LinearFit, h: Floats) -> Any:
    """Whether dividing by 1 - h would lose digits."""
    return h > 1 - fit._solution.least_slack


def redo_where_unstable(fit: LinearFit, loo: Floats, h: Floats, first: int = 0) -> Any:
    """Mend the leave-one-out residuals, from row `first` on, where h is too near 1."""
    if len(rows := is_unstable(fit, h).nonzero()[0]):
        slack, e, sound = fit._solution.near_one(first + rows)
        loo.reshape(len(loo), -1)[rows] = e / np.where(sound, slack, 1)
        for row in rows[~sound.all(axis=1)]:
            name = checks.row_name(fit.index, first + row)
            loo[[row]] = refit(fit, np.array([first + row]), name)
    return loo


def solve_if_stable(fit: LinearFit, A: Floats, b: Floats) -> Any:
    """A⁻¹b for A = I - H_GG, or a LinAlgError if that would lose digits."""
    with threads_for(A.size):
        # Cholesky fails if and only if an eigenvalue is below the least slack.
        np.linalg.cholesky(A - fit._solution.least_slack * np.eye(len(A)))
        return np.linalg.solve(A, b)


def refit(fit: LinearFit, rows: Integers, name: str) -> Any:
    """The residuals of these rows from a new fit to all the others."""
    whole, X, Y = fit._solution, fit._design.X, fit._design.Y
    others = replace(fit._design, X=np.delete(X, rows, 0), Y=np.delete(Y, rows, 0))
    rest = whole.solve(others)
    if len(rest.kept) < len(whole.kept):
        lost = (fit.names[j] for j in np.setdiff1d(whole.kept, rest.kept))
        raise ValueError(
            f"Cannot leave out {name}: the other rows do not determine the "
            f"coefficient of {checks.show_some(lost)} (leverage 1). A factor level "
            "that occurs nowhere else does this, as do too few rows. Merge rare "
            "levels, drop the term or use other folds."
        )
    y, Z = Y[rows] - rest.y_shift, X[rows] - rest.shift
    return fit._per_response(y - Z @ rest.weights)
