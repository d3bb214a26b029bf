"""Score many candidate models side by side."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from tqdm import tqdm

from . import criteria
from ._display import Table
from ._inputs import checks
from ._inputs.design import INTERCEPT, Design
from ._inputs.folds import Seed, partition
from ._numerics.projection import column_squares
from ._numerics.subset_sweep import sweep
from .cross_validation import PROGRESS_DELAY, held_out_residuals, loo_cv
from .least_squares import (
    Fit,
    design_from_formula,
    log_likelihood,
    require_one_response,
    warn_if_aliased,
)
from .linear_fit import LinearFit, require_fit
from .nesting import require_same_data

MOST_TERMS = 20


def compare(
    fits: Mapping[Any, LinearFit], *, k: int = 10, rng: Seed = None, folds: Any = None
) -> Table:
    """Tabulate every criterion for candidate models, nested or not.

    Parameters
    ----------
    fits : dict
        A fit for each name, all of the same y on the same rows.
    k : int, default 10
        The number of folds. Every model is scored on the same folds.
    rng : int or numpy.random.Generator, optional
        The seed of the split. Without one, each call draws fresh folds.

    Returns
    -------
    DataFrame
        A row for each model: ``p`` (tr(H) for ridge), ``rss``, ``kfold``, ``loo``,
        ``gcv``, ``aic`` and ``bic``. A criterion that is undefined for a model is
        NaN, with the reason in the ``note`` column.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> motor = ll.load_data("motor")
    >>> fits = {}
    >>> for degree in range(1, 15):
    ...     fits[degree] = ll.ols("accel ~ poly(times, degree)", motor)
    >>> ll.compare(fits, rng=0)[["loo", "gcv", "aic"]].idxmin().to_dict()
    {'loo': 8, 'gcv': 12, 'aic': 12}
    """
    if not isinstance(fits, Mapping) or not fits:
        found = "an empty one" if isinstance(fits, Mapping) else type(fits).__name__
        raise ValueError(f"compare takes a dict of fits by name, not {found}.")
    first = next(iter(fits.values()))
    for fit in fits.values():
        require_fit(fit)
        require_one_response(fit, "compare")
        require_same_data(first, fit)
    split = partition(first.n, first._design.index, k, rng, folds)
    scores: dict[str, Callable[[Any], Any]] = {
        "p": lambda fit: fit.p if isinstance(fit, Fit) else fit.df,
        "rss": lambda fit: fit.rss,
        "kfold": lambda fit: column_squares(held_out_residuals(fit, split)),
        "loo": loo_cv,
        "gcv": criteria.gcv,
        "aic": criteria.aic,
        "bic": criteria.bic,
    }
    rows = []
    for fit in fits.values():
        row, notes = {}, []
        for name, score in scores.items():
            try:
                row[name] = np.asarray(score(fit)).item()
            except ValueError as error:
                row[name] = np.nan
                notes.append(f"{name}: {str(error).split('. ')[0]}.")
        rows.append(row | {"note": " ".join(notes)})
    return Table(rows, index=list(fits))


def all_subsets(formula: str, data: Any) -> Table:
    """Score every subset of the terms of a formula.

    The intercept is always in. A factor enters or leaves whole, and an interaction
    enters only with its main effects.

    Parameters
    ----------
    formula : str
        The largest model, with at most 20 terms. As in `ols`, a formula is code.
    data : DataFrame
        The data.

    Returns
    -------
    DataFrame
        A row for each subset, smallest first: ``terms`` (the right side of its
        formula), ``p``, ``rss``, ``loo``, ``gcv``, ``aic`` and ``bic``. A criterion
        that is undefined is NaN, with the reason in the ``note`` column.

    Notes
    -----
    The winner's score is optimistic, and p-values computed for it on the same data
    are void. A long search shows a progress bar, as `cross_validate` does.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> nuclear = ll.load_data("nuclear")
    >>> table = ll.all_subsets("np.log(cost) ~ date + ne + bw", nuclear)
    >>> len(table), table.loc[table["loo"].idxmin(), "terms"]
    (8, 'date + ne')
    """
    if not isinstance(formula, str):
        raise ValueError(
            f"all_subsets takes a formula, not a {type(formula).__name__}."
        )
    design = design_from_formula(formula, data)
    _require_searchable(design)
    full = Fit(design)
    warn_if_aliased(full)
    # No subset has larger leverages than the full model, so only these rows can be
    # too near 1 for the shortcut. Each is predicted by a sweep that leaves it out.
    precarious = 1 - full.leverage < full._solution.least_slack
    n, count = full.n, 2 ** len(design.terms)
    p, rss, loo = np.zeros(count, dtype=int), np.zeros(count), np.zeros(count)
    note = np.full(count, "", dtype=object)
    total = count * (1 + int(precarious.sum()))
    with tqdm(total=total, unit="fit", delay=PROGRESS_DELAY) as progress:
        for batch in sweep(design):
            p[batch.subset], rss[batch.subset] = batch.rank, batch.rss
            slack = 1 - batch.leverage
            slack[:, precarious] = np.inf
            loo[batch.subset] = column_squares((batch.residuals / slack).T)
            progress.update(len(batch.subset))
        for row in precarious.nonzero()[0][::-1]:
            reason = f"loo: {checks.row_name(design.index, row)} has leverage 1. "
            for batch in sweep(design, held_out=row):
                lost = batch.rank < p[batch.subset]
                loo[batch.subset] += np.where(lost, np.nan, batch.residuals[:, -1] ** 2)
                note[batch.subset[lost]] = reason
                progress.update(len(batch.subset))
        progress.update(total - progress.n)

    subsets = p.nonzero()[0]  # the admissible ones
    subsets = subsets[np.bitwise_count(subsets).argsort(kind="stable")]
    p, rss, loo, note = p[subsets], rss[subsets], loo[subsets], note[subsets]
    note[rss == 0] += "gcv, aic, bic: undefined for a perfect fit."
    imperfect_rss = np.where(rss > 0, rss, np.nan)
    loglik = log_likelihood(imperfect_rss, n)
    columns = {
        "terms": _formulas(design)[subsets],
        "p": p,
        "rss": rss,
        "loo": loo,
        "gcv": criteria.gcv_formula(imperfect_rss, n, n - p),
        "aic": criteria.aic_formula(loglik, p),
        "bic": criteria.bic_formula(loglik, p, n),
        "note": note,
    }
    return Table(columns)


def _require_searchable(design: Design) -> None:
    count = len(design.terms)
    if count > MOST_TERMS:
        raise ValueError(
            f"{count} terms have {2**count:,} subsets; all_subsets takes at most "
            f"{MOST_TERMS} terms. Drop some, or shrink them all with ridge."
        )
    if design.names[:1] != [INTERCEPT] or design.constant != 0:
        raise ValueError(
            f"all_subsets keeps the intercept, but {design.label!r} has none."
        )
    present = {frozenset[str](), *(term.factors for term in design.terms)}
    for term in design.terms:
        if any(term.factors - {factor} not in present for factor in term.factors):
            raise ValueError(
                f"all_subsets admits the interaction {term.name} only with its main "
                "effects and lower interactions. Write it with * instead of :."
            )


def _formulas(design: Design) -> Any:
    """The right side of each subset's formula, in the order of the subsets' bits."""
    formulas = ["1"]
    for term in design.terms:
        formulas += [term.name, *(f"{others} + {term.name}" for others in formulas[1:])]
    return np.array(formulas, dtype=object)
