"""Make a design from a formula and a table, and encode new rows in the same way."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.transforms import TRANSFORMS

from .._arrays import ROUNDING, Floats
from . import checks
from .columns import as_factor, as_numbers, holds_numbers, rounding_of
from .design import Design, Term, constant_column
from .formula_matrix import evaluate
from .formula_syntax import ParsedFormula, parse
from .table_faults import refuse_shifted_columns, refuse_total_row


def from_formula(text: str, data: Any, scope: Mapping[str, Any]) -> Design:
    """The design for a formula. Names are columns of `data`, or else in `scope`."""
    data = _as_frame(data)
    checks.require_rows(len(data))
    refuse_shifted_columns(data)
    formula = parse(text, tuple(data.columns) if "." in text else ())
    given, context = _look_up(formula, data, scope)
    values = {name for names in formula.names.values() for name in names.values}
    numeric = {name for name in given if name in values and holds_numbers(given[name])}
    frame = _clean(given, data.index, numeric, undeclared=values)

    on_left = formula.variables_in(formula.response) & given.keys()
    on_right = formula.variables_in(formula.predictors) & given.keys()
    if on_left and on_left <= on_right:
        raise checks.response_as_predictor(on_left)
    formula.refuse_division(factors=given.keys() - numeric)
    for name in on_left & numeric:
        predictors = (frame[other].to_numpy() for other in on_right & numeric)
        refuse_total_row(frame[name].to_numpy(), predictors, data.index)

    Y, left = evaluate(formula.response, frame, context)
    if Y.shape[1] != 1 or left.factor_contrasts:
        raise ValueError(
            f"The left side of {text!r} must be one numeric column, but it is a factor "
            f"or a matrix, with columns {checks.show_some(left.column_names)}."
        )
    X, spec = evaluate(formula.predictors, frame, context)
    checks.require_distinct(spec.column_names)

    rounding_by_name = {name: rounding_of(given[name]) for name in numeric}

    def rounding(terms: Any) -> float:
        used = formula.variables_in(terms) & numeric
        return max((rounding_by_name[name] for name in used), default=ROUNDING)

    columns = sorted(on_right)
    has_code = any(factor.eval_method.value == "python" for factor in spec.factors)
    training = frame[columns].copy() if has_code else None
    terms = spec.term_indices.items()
    return Design(
        X=X,
        Y=Y,
        vector_response=True,
        names=list(spec.column_names),
        index=data.index,
        constant=constant_column(X),
        rounding=np.array([rounding([term]) for term, js in terms for _ in js]),
        y_rounding=rounding(formula.response),
        label=text,
        encode=Encoder(spec, context, columns, numeric, training, X),
        terms=[
            Term(_spell(term), frozenset(map(str, term.factors)), js)
            for term, js in terms
            if term.degree > 0
        ],
    )


@dataclass(frozen=True)
class Encoder:
    """Turns new rows into rows of the design, with the fit's levels and knots."""

    spec: ModelSpec
    context: dict[str, Any]
    columns: list[str]
    numeric: set[str]
    training: pd.DataFrame | None  # kept if a term is code, which may see other rows
    X: Floats

    def __call__(self, new: Any) -> Floats:
        new = _as_frame(dict(new) if isinstance(new, pd.Series) else new)
        checks.require_rows(len(new))
        given = {name: _column(new, name) for name in self.columns}
        frame = _clean(given, new.index, self.numeric, undeclared=set())
        rows, _ = evaluate(self.spec, frame, self.context)
        if self.training is not None:
            both = pd.concat([self.training, frame], ignore_index=True)
            self._refuse_dependence_on_other_rows(both, rows)
        return rows

    def _refuse_dependence_on_other_rows(
        self, both: pd.DataFrame, rows: Floats
    ) -> None:
        """Old and new rows must encode alike whether they come apart or together."""
        together, _ = evaluate(self.spec, both, self.context)
        apart = np.vstack([self.X, rows])
        moved = np.abs(together - apart) > ROUNDING * np.abs(apart).max(axis=0)
        for j in moved.any(axis=0).nonzero()[0]:
            raise ValueError(
                f"Cannot predict: the term {self.spec.column_names[j]} depends on the "
                "other rows, so it means something else on new data. Use center(x) or "
                "scale(x), which remember the fit's rows, or make it a column first."
            )


def _as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        named = data.columns.inferred_type == "string"
        return data if named else data.rename(columns=str)
    if not isinstance(data, Mapping):
        raise ValueError(
            "A formula takes its data as a DataFrame or a dict of columns, not as a "
            f"{type(data).__name__}."
        )
    labelled = [name for name in data if isinstance(data[name], pd.Series)]
    for name in labelled[1:]:
        pair = f"Columns {labelled[0]!r} and {name!r}"
        checks.require_same_rows(data[labelled[0]], data[name], pair)
    single_row = all(np.ndim(column) == 0 for column in data.values())
    return pd.DataFrame(dict(data), index=[0] if data and single_row else None)


def _column(data: pd.DataFrame, name: str) -> pd.Series:
    if name not in data.columns:
        message = checks.unknown("column", name, data.columns)
        if data.shape[1] == 1 and set(str(data.columns[0])) & set(";,\t| "):
            message += " The file was read as one column: give read_csv its sep=."
        raise ValueError(message)
    if not data.columns.is_unique:
        checks.require_distinct([label for label in data.columns if label == name])
    return data[name]


def _look_up(
    formula: ParsedFormula, data: pd.DataFrame, scope: Mapping[str, Any]
) -> tuple[dict[str, pd.Series], dict[str, Any]]:
    """The columns that a formula uses, and a snapshot of its other variables."""
    columns: dict[str, pd.Series] = {}
    context: dict[str, Any] = {}
    for text, names in formula.names.items():
        # A caller's `I = np.eye(n)` must not hide the function I().
        context |= {f: scope[f] for f in names.functions if callable(scope.get(f))}
        for name in sorted(names.variables):
            value: Any = scope.get(name)
            if name in data.columns:
                columns[name] = _column(data, name)
            elif _is_column(value, len(data)):
                checks.require_same_rows(
                    value, data, f"The variable {name} and the data"
                )
                columns[name] = pd.Series(value, index=data.index, name=name)
            elif name in scope and (name != text or np.ndim(value) > 0):
                if not (name == "np" and value is np):  # formulaic brings its own
                    context[name] = _snapshot(name, value)
            elif name == text or name not in {*TRANSFORMS, "float", "int", "str"}:
                columns[name] = _column(data, name)  # refuses: there is none
    return columns, context


def _snapshot(name: str, value: Any) -> Any:
    """A caller's variable as it is now, in floats if it is a matrix of numbers."""
    if isinstance(value, pd.DataFrame):
        raise ValueError(
            f"The formula uses the table {name!r}. Pass it as the data, and name its "
            f"columns alone, as in 'y ~ x' and not 'y ~ {name}.x'."
        )
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return value.astype(np.float64)
    return copy(value) if isinstance(value, np.ndarray | list | dict) else value


def _is_column(value: Any, n: int) -> bool:
    is_sequence = isinstance(value, pd.Series | np.ndarray | list | tuple)
    return is_sequence and np.shape(value) == (n,)


def _clean(
    given: dict[str, pd.Series],
    index: pd.Index,
    numeric: set[str],
    undeclared: set[str],
) -> pd.DataFrame:
    """A table of finite float64 columns and of factors, which formulaic reads well."""
    cleaned: dict[str, Any] = {}
    for name, column in given.items():
        if name in numeric:
            cleaned[name] = as_numbers(column, f"Column {name!r}")
            checks.require_finite(cleaned[name][:, None], [name], index)
        else:
            declared = name not in undeclared
            cleaned[name] = as_factor(
                column, f"Column {name!r}", declared=declared
            ).array
    return pd.DataFrame(cleaned, index=index, copy=False)


def _spell(term: Any) -> str:
    """A term as one would type it in a formula."""
    return ":".join(
        f"`{factor.expr}`"
        if factor.eval_method.value == "lookup" and not factor.expr.isidentifier()
        else factor.expr
        for factor in term.factors
    )
