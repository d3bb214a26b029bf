"""Make a design from a formula and a table, and encode new rows in the same way."""

from collections import defaultdict
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from .._arrays import ROUNDING, Floats
from . import checks, guesses
from .coding import as_column, build, code
from .columns import Labels, as_table, column_of, kind_of, read_column, rounding_of
from .design import Design, Term, constant_column, read_response
from .factors import Factor, Use, spell
from .scope import VECTORS, look_up, settings
from .terms import parse
from .transforms import BUILT_IN, C, run, split


def formula_design(text: str, data: Any, caller: FrameType) -> Design:
    """The design for a formula. Names are columns of `data`, or else the caller's."""
    data = as_table(data)
    checks.require_rows(len(data))
    guesses.refuse_slid_columns(data)
    y, terms, nesting = parse(text, tuple(data.columns) if "." in text else ())
    factors = list(dict.fromkeys(factor for term in terms for factor in term))
    given, context = look_up([y, *factors], data, caller)
    guesses.refuse_saved_row_numbers(given, text)
    kinds = {name: kind_of(column) for name, column in given.items()}
    rows = Rows(given, data.index, kinds, context, defaultdict(dict))

    on_left = y.variables & given.keys()
    on_right = {name for factor in factors for name in factor.variables} & given.keys()
    if on_left and on_left <= on_right:
        raise checks.response_as_predictor(on_left)
    as_they_are = {u.name for f in (y, *factors) for u in f.uses if u.role == "value"}
    numeric = [name for name in given if kinds[name] == "number"]
    for name, values in rows.read.items():
        if isinstance(values, Labels) and name in as_they_are:
            guesses.question_labels(given[name], values.levels, f"Column {name!r}")
    for name in on_left.intersection(numeric):
        others = (rows.read[other] for other in numeric if other in on_right)
        guesses.refuse_total_row(rows.read[name], others, data.index)

    Y = rows.response(y)
    X, names, spans = rows.matrix(terms)
    if any("levels" not in rows.memory[factor] for factor in nesting & {*factors}):
        raise ValueError(
            "In a formula, / does not divide: x/z means x + x:z. Write that if you "
            "want it, or else I(x/z)."
        )
    coarse = {name: rounding_of(given[name]) for name in numeric}

    def rounding(term: tuple[Factor, ...]) -> float:
        return max([ROUNDING, *(coarse.get(u.name, 0) for f in term for u in f.uses)])

    placed = list(zip(terms, spans, strict=True))
    return Design(
        X=X,
        Y=Y,
        vector_response=True,
        names=names,
        index=data.index,
        constant=constant_column(X),
        rounding=np.array([rounding(term) for term, js in placed for _ in js]),
        y_rounding=rounding((y,)),
        label=text + settings(context),
        encode=Encoder(terms, rows, sorted(on_right), X, names),
        terms=[
            Term(spell(term), frozenset(f.text for f in term), js)
            for term, js in placed
            if term
        ],
    )


class Rows:
    """Checked columns, on which factors are evaluated.

    The `memory` of each factor, such as its levels or knots, is filled by the first
    rows that it sees.
    """

    def __init__(
        self,
        given: dict[str, pd.Series],
        index: pd.Index,
        kinds: dict[str, str],
        context: dict[Use, Any],
        memory: dict[Factor, dict[Any, Any]],
    ) -> None:
        self.given, self.index = given, index
        self.fixed = kinds, context, memory
        self.context, self.memory = context, memory
        self.read = {name: read_column(given[name], kinds[name]) for name in given}

    def response(self, y: Factor) -> Floats:
        value, _ = split(self.value(y))
        if isinstance(value, Labels | C | dict):
            raise ValueError(
                f"The left side, {y.text}, must be one numeric column, but it is a "
                "factor or a matrix."
            )
        return read_response(as_column(y.label, value, self.index)).matrix

    def matrix(self, terms: list[tuple[Factor, ...]]) -> tuple[Floats, Any, Any]:
        factors = dict.fromkeys(factor for term in terms for factor in term)
        coded = {
            f: code(f.label, self.value(f), self.index, self.memory[f]) for f in factors
        }
        return build(terms, coded, self.index)

    def value(self, factor: Factor) -> Any:
        if not factor.code:
            return self.context.get(use := factor.uses[0], self.read.get(use.name))
        values = {use.key: self._argument(use) for use in factor.uses}
        return run(factor, values, self.memory[factor])

    def _argument(self, use: Use) -> Any:
        if use.role == "function" or use.name not in self.given:
            return self.context.get(use, BUILT_IN.get(use.name))
        column = self.read[use.name]
        if use.role == "levels" and isinstance(column, Labels):
            return column  # C() need not find the levels again
        if use.role == "levels" or isinstance(column, Labels):
            column = self.given[use.name].array
        return pd.Series(column, self.index, name=use.name, copy=True)


class Encoder:
    """Turns new rows into rows of the design, with the fit's levels and knots."""

    def __init__(
        self, terms: Any, rows: Rows, columns: list[str], X: Floats, names: list[str]
    ) -> None:
        self.terms, self.fixed, self.columns = terms, rows.fixed, columns
        self.X, self.names = X, names
        self.outside = [
            use.name
            for use, value in rows.context.items()
            if isinstance(value, VECTORS) and np.shape(value)[:1] == (len(X),)
        ]
        # Code may look at other rows, and these are kept to find out.
        self.has_code = any(factor.code for term in terms for factor in term)
        self.training = {n: rows.given[n].copy() for n in columns if self.has_code}

    def __call__(self, new: Any) -> Floats:
        for name in self.outside:
            raise ValueError(
                f"Cannot predict: {name} is not in the data, and holds the fitted rows "
                "only. Make its columns part of the data, and fit again."
            )
        new = as_table(new, self.columns)
        checks.require_rows(len(new))
        given = {name: column_of(new, name) for name in self.columns}
        X = self._encode(given, new.index)
        if self.has_code:  # old and new rows must encode alike, apart or together
            apart = np.vstack([self.X, X])
            both = {
                name: pd.concat([old, given[name]], ignore_index=True)
                for name, old in self.training.items()
            }
            gaps = np.abs(self._encode(both, pd.RangeIndex(len(apart))) - apart)
            moved = gaps > ROUNDING * np.abs(apart).max(axis=0)
            for j in moved.any(axis=0).nonzero()[0]:
                raise _depends_on_other_rows(self.names[j])
        return X

    def _encode(self, given: dict[str, pd.Series], index: pd.Index) -> Floats:
        X, names, _ = Rows(given, index, *self.fixed).matrix(self.terms)
        if names != self.names:
            raise _depends_on_other_rows(min({*names} ^ {*self.names} or names))
        return X


def _depends_on_other_rows(name: str) -> ValueError:
    return ValueError(
        f"Cannot predict: the term {name} depends on the other rows, so it means "
        "something else on new data. Use center(x) or scale(x), which remember the "
        "fit's rows, or make it a column first."
    )
