"""Make a design from a formula and a table, and encode new rows in the same way."""

from collections import defaultdict
from itertools import chain
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import ROUNDING, Floats
from . import checks, guesses
from .coding import as_column, build, code
from .columns import as_numbers, as_table, column_of, kind_of, read_column, rounding_of
from .design import Design, constant_column, read_response
from .factors import Use, compiled, label, variables
from .scope import VECTORS, look_up, settings
from .terms import parse
from .transforms import FUNCTIONS, C, run

Columns = dict[str, pd.Series]


def formula_design(text: str, data: Any, caller: FrameType) -> Design:
    """The design for a formula. Names are columns of `data`, or else the caller's."""
    data = as_table(data)
    guesses.refuse_slid_columns(data)
    y, terms, nesting = parse(text, tuple(data.columns) if "." in text else ())
    factors = list(dict.fromkeys(chain(*terms)))
    given, context = look_up([y, *factors], data, caller)
    on_left, on_right = variables(y) & {*given}, variables(*factors) & {*given}
    if on_left and on_left <= on_right:
        raise checks.response_as_predictor(on_left)
    guesses.refuse_saved_row_numbers(given, text)
    kinds = {name: kind_of(column) for name, column in given.items()}
    for name, role in dict.fromkeys(chain(*(compiled(f)[1] for f in (y, *factors)))):
        if role == "value" and kinds.get(name) == "labels":
            guesses.question_labels(given[name], f"Column {name!r}")

    encoder = Encoder(terms, kinds, context)
    response, _ = encoder.evaluate(y, given)
    if isinstance(response, C | dict):
        raise ValueError(f"The left side, {y}, must be one numeric column.")
    Y = read_response(as_column(label(y), response, data.index)).matrix
    X, names, spans = encoder.matrix(given, data.index)
    encoder.remember(X, names, {name: given[name] for name in sorted(on_right)})
    if any("levels" not in encoder.memory[factor] for factor in nesting):
        raise ValueError(
            "In a formula, / does not divide: x/z means x + x:z. Write that if you "
            "want it, or else I(x/z)."
        )
    numeric = {name for name in given if kinds[name] == "number"}
    for name in on_left & numeric:
        others = (as_numbers(given[other], other) for other in on_right & numeric)
        guesses.refuse_total_row(as_numbers(given[name], name), others, data.index)
    coarse = {name: rounding_of(given[name]) for name in numeric}

    def rounding(*term: str) -> float:
        return max([ROUNDING, *(coarse.get(name, 0) for name in variables(*term))])

    return Design(
        X=X,
        Y=Y,
        vector_response=True,
        names=names,
        index=data.index,
        constant=constant_column(X),
        rounding=np.repeat([rounding(*term) for term in terms], [*map(len, spans)]),
        y_rounding=rounding(y),
        label=text + settings(context),
        encode=encoder,
        terms={term: span for term, span in zip(terms, spans, strict=True) if term},
    )


class Encoder:
    """Turns rows of data into rows of the design.

    The `memory` of each factor, such as its levels or knots, is filled by the first
    rows that it sees, which are the fit's.
    """

    def __init__(self, terms: Any, kinds: dict[str, str], context: dict[Use, Any]):
        self.terms, self.kinds, self.context = terms, kinds, context
        self.memory: dict[str, dict[Any, Any]] = defaultdict(dict)

    def evaluate(self, factor: str, given: Columns) -> tuple[Any, bool]:
        values = []
        for use in compiled(factor)[1]:
            if use.role == "function" or use.name not in given:
                values.append(self.context.get(use, FUNCTIONS.get(use.name)))
                continue
            column = read_column(given[use.name], self.kinds[use.name])
            column = given[use.name] if use.role == "raw" else column
            values.append(column.copy(deep=label(factor) != use.name))
        return run(factor, values, self.memory[factor])

    def matrix(self, given: Columns, index: pd.Index) -> tuple[Floats, Any, Any]:
        coded = {
            f: code(label(f), *self.evaluate(f, given), index, self.memory[f])
            for f in dict.fromkeys(chain(*self.terms))
        }
        return build(self.terms, coded, index)

    def remember(self, X: Floats, names: list[str], given: Columns) -> None:
        """Keep the fit's rows if a factor is code, which may look at other rows."""
        self.X, self.names, self.columns = X, names, list(given)
        self.has_code = any(label(f) not in given for f in chain(*self.terms))
        self.training = {name: given[name].copy() for name in given if self.has_code}

    def __call__(self, new: Any) -> Floats:
        for use, value in self.context.items():
            if isinstance(value, VECTORS) and np.shape(value)[:1] == (len(self.X),):
                raise ValueError(
                    f"Cannot predict: {use.name} is not in the data, and holds the "
                    "fitted rows only. Make its columns part of the data, and refit."
                )
        new = as_table(new, self.columns)
        given = {name: column_of(new, name) for name in self.columns}
        X, names, _ = self.matrix(given, new.index)
        changed = sorted({*names} ^ {*self.names})
        if self.has_code and not changed:  # rows must encode alike, apart or together
            apart = np.vstack([self.X, X])
            both = {
                name: pd.concat([old, given[name]], ignore_index=True)
                for name, old in self.training.items()
            }
            gaps = np.abs(self.matrix(both, pd.RangeIndex(len(apart)))[0] - apart)
            moved = (gaps > ROUNDING * np.abs(apart).max(axis=0)).any(axis=0)
            changed = [names[j] for j in moved.nonzero()[0]]
        if changed or names != self.names:
            raise ValueError(
                f"Cannot predict: the term {(changed or names)[0]} depends on the "
                "other rows, so it means something else on new data. Use center(x) or "
                "scale(x), which remember the fit's rows, or make it a column first."
            )
        return X
