"""Score many candidate models side by side."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from tqdm import tqdm

from . import _refusals as refusals
from ._display import Table
from ._inputs import checks
from ._inputs.design import Design, from_formula
from ._inputs.folds import Seed, partition
from ._numerics.blocks import column_squares
from ._numerics.subset_sweep import sweep
from ._safeguards import is_unstable
from .criteria import Fits, aic, bic, gcv
from .cross_validation import PROGRESS_DELAY, held_out_residuals, loo_cv
from .least_squares import Fit, LinearFit

MOST_TERMS = 20


def compare(
    fits: Mapping[Any, LinearFit], *, k: int = 10, rng: Seed = None, folds: Any = None
) -> Table:
    """Tabulate every criterion for a dict of named fits of one y, nested or not.

    The table has a row for each fit: ``p`` (tr(H) for ridge), ``rss``, ``kfold``,
    ``loo``, ``gcv``, ``aic`` and ``bic``. A criterion that is undefined is NaN, with
    the reason in the ``note`` column. `k`, `rng` and `folds` are as for `kfold_cv`,
    and every model is scored on the same folds.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> motor = ll.load_data("motor")
    >>> fits = {d: ll.ols(f"accel ~ poly(times, {d})", motor) for d in range(1, 15)}
    >>> ll.compare(fits, rng=0)[["loo", "gcv", "aic"]].idxmin().to_dict()
    {'loo': 8, 'gcv': 12, 'aic': 12}
    """
    if not isinstance(fits, Mapping) or not fits:
        found = "an empty one" if isinstance(fits, Mapping) else type(fits).__name__
        raise ValueError(f"compare takes a dict of fits by name, not {found}.")
    first = next(iter(fits.values()))
    for fit in fits.values():
        refusals.require_fit(fit)
        refusals.require_one_response(fit, "compare")
        refusals.require_same_data(first, fit)
    split = partition(first.n, first.index, k, rng, folds)
    scores: dict[str, Callable[[Any], Any]] = {
        "p": lambda fit: fit.p if isinstance(fit, Fit) else fit.df,
        "rss": lambda fit: fit.rss,
        "kfold": lambda fit: column_squares(held_out_residuals(fit, split)),
        "loo": loo_cv,
        "gcv": gcv,
        "aic": aic,
        "bic": bic,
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
    """Score every subset of the terms of a formula, which may have up to 20.

    The intercept is always in. A factor enters or leaves whole, and an interaction
    enters only with its main effects. The table has a row for each subset, smallest
    first: its ``terms``, then the columns of `compare` other than ``kfold``.

    The winner's score is optimistic, and p-values computed for it on the same data
    are void. A long search shows a progress bar, as `cross_validate` does.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> table = ll.all_subsets("np.log(cost) ~ date + ne + bw", ll.load_data("nuclear"))
    >>> len(table), table.loc[table["loo"].idxmin(), "terms"]
    (8, 'date + ne')
    """
    if not isinstance(formula, str):
        kind = type(formula).__name__
        raise ValueError(f"all_subsets takes a formula, not a {kind}.")
    design = from_formula(formula, data)
    _require_searchable(design)
    p, rss, loo, note = _score_subsets(design, Fit(design))
    terms = ["1"]  # in the order of the subsets' bits
    for term in map(":".join, design.terms):
        terms += [term, *(f"{others} + {term}" for others in terms[1:])]
    note[rss == 0] += "gcv, aic, bic: undefined for a perfect fit."
    fits = Fits(len(design.X), len(design.X) - p, np.where(rss > 0, rss, np.nan))
    columns = {"terms": np.array(terms, dtype=object), "p": p, "rss": rss, "loo": loo}
    columns |= {"gcv": gcv(fits), "aic": aic(fits), "bic": bic(fits), "note": note}
    admissible = p.nonzero()[0]
    order = admissible[np.bitwise_count(admissible).argsort(kind="stable")]
    return Table({name: values[order] for name, values in columns.items()})


def _score_subsets(design: Design, full: Fit) -> tuple[Any, Any, Any, Any]:
    """p, RSS, LOO error and a note, by each subset's bits; p = 0 if not allowed."""
    terms, count = design.terms, 2 ** len(design.terms)
    needs = [sum(1 << i for i, u in enumerate(terms) if {*u} < {*t}) for t in terms]
    shapes = list(zip(map(len, terms.values()), needs, strict=True))
    p, rss, loo = np.zeros(count, dtype=int), np.zeros(count), np.zeros(count)
    note = np.full(count, "", dtype=object)
    # No subset has larger leverages than the full model, so only these rows can be
    # too near 1 for the shortcut. Each is predicted by a sweep that leaves it out.
    unstable = is_unstable(full, full.leverage).nonzero()[0]
    total = count * (1 + len(unstable))
    with tqdm(total=total, unit="fit", delay=PROGRESS_DELAY) as progress:
        for subset, rank, squares, h, e in sweep(design, shapes, held_out=[]):
            slack = 1 - h
            slack[:, unstable] = np.inf
            p[subset], rss[subset] = rank, squares
            loo[subset] = column_squares((e / slack).T)
            progress.update(len(subset))
        for row in unstable[::-1]:
            reason = f"loo: {checks.row_name(full.index, row)} has leverage 1. "
            for subset, rank, _, _, e in sweep(design, shapes, held_out=[row]):
                loo[subset] += np.where(rank < p[subset], np.nan, e[:, -1] ** 2)
                note[subset[rank < p[subset]]] = reason
                progress.update(len(subset))
        progress.update(total - progress.n)
    return p, rss, loo, note


def _require_searchable(design: Design) -> None:
    count = len(design.terms)
    if count > MOST_TERMS:
        raise ValueError(
            f"{count} terms have {2**count:,} subsets; all_subsets takes at most "
            f"{MOST_TERMS} terms. Drop some, or shrink them all with ridge."
        )
    if design.names[:1] != [checks.INTERCEPT] or design.constant != 0:
        raise ValueError(
            f"all_subsets keeps the intercept, but {design.label!r} has none."
        )
    present = [set(), *map(set, design.terms)]
    for term in design.terms:
        if any({*term} - {factor} not in present for factor in term):
            raise ValueError(
                f"all_subsets admits the interaction {':'.join(term)} only with its "
                "main effects and lower interactions. Write it with * instead of :."
            )
