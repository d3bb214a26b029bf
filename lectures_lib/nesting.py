"""Whether two fits may be compared, and the sum of squares between nested ones."""

import numpy as np

from ._arrays import Floats
from ._inputs import checks
from ._numerics.projection import blocks, column_squares
from .least_squares import Fit, require_least_squares
from .linear_fit import LinearFit


def require_same_data(first: LinearFit, second: LinearFit) -> None:
    """Refuse fits that differ in their rows or in their response."""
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
    """Refuse unless the first column space is a proper subspace of the second."""
    require_least_squares(small, what)
    require_least_squares(large, what)
    require_same_data(small, large)
    first, second = repr(small._design.label), repr(large._design.label)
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


def extra_sum_of_squares(small: Fit, large: Fit) -> Floats:
    """RSS₀ - RSS_A for each response, or ‖ŷ₀ - ŷ_A‖² where subtraction would cancel."""
    extra = small._solution.rss - large._solution.rss
    cancelled = extra < 1e-3 * small._solution.rss
    if cancelled.any():
        first, second = (
            fit._solution.residuals(fit._design.X, fit._design.Y, cancelled)
            for fit in (small, large)
        )
        extra[cancelled] = column_squares(first - second)
    return extra


def _columns_outside(inner: Fit, outer: Fit) -> list[str]:
    """The names of the columns of `inner` that are not in the space of `outer`."""
    X, other = inner._design.X, outer._design.X
    if np.array_equal(X, other[:, : X.shape[1]]):
        return []
    # Columns may be shared in another order. Guess twins from a few rows, and check.
    step = 1 + len(X) // 64
    seen = {column.tobytes(): j for j, column in enumerate(other[::step].T)}
    twins = [seen.get(column.tobytes(), 0) for column in X[::step].T]
    unshared = np.ones(len(twins), dtype=bool)
    if seen:
        differ = [
            (X[rows] != other[rows, twins]).any(axis=0) for rows in blocks(len(X))
        ]
        unshared = np.any(differ, axis=0)
    doubtful = (unshared & ~inner._aliased).nonzero()[0]
    if len(doubtful):
        inside = outer._contains(X[:, doubtful], inner._design.rounding[doubtful])
        doubtful = doubtful[~inside]
    return [inner._design.names[j] for j in doubtful]
