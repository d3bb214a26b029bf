"""Evaluate one side of a formula with formulaic, with errors that name the cause."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.transforms import poly as unscaled_poly
from formulaic.utils.stateful_transforms import stateful_transform
from scipy.special import exp10

from .._arrays import Floats
from . import checks


@stateful_transform  # type: ignore[untyped-decorator]
def poly(x: Any, degree: int = 1, raw: bool = False, _state: Any = None) -> Any:
    """formulaic's orthogonal polynomials, on an x scaled so that none overflows."""
    x = np.asarray(x, dtype=np.float64)
    if raw or not np.isfinite(x).all():
        return unscaled_poly(x, degree, raw=True)
    if not _state:
        highest = len(np.unique(x)) - 1
        why = "fewer than the distinct values of x"
        checks.require_whole_number(degree, "The degree", 0, highest, why)
        _state.update(centre=x.mean(), scale=x.std() or 1.0, basis={})
    scaled = (x - _state["centre"]) / _state["scale"]
    return unscaled_poly(scaled, degree, _state=_state["basis"])


# formulaic's exp10(x) is x**10.
CORRECTED_TRANSFORMS = {"poly": poly, "exp10": exp10}


class CheckedMaterializer(PandasMaterializer):  # type: ignore[misc]
    """formulaic's evaluator, refusing the input that it would silently miscode."""

    INTERFACE_EXPLICIT_OVERRIDES = False  # no @override marks are needed

    def _is_categorical(self, values: Any) -> bool:
        is_text = isinstance(values, np.ndarray) and values.dtype.kind in "OU"
        return is_text or bool(super()._is_categorical(values))

    def _check_for_nulls(
        self, name: str, values: Any, na_action: Any, drop_rows: set[int]
    ) -> None:
        """Called on every evaluated factor. Numbers are checked in the whole matrix."""
        kind, plain = values.__formulaic_metadata__.kind.value, values.__wrapped__
        if kind != "constant" and not isinstance(plain, dict):
            if np.ndim(plain) == 0:
                raise ValueError(f"The term {name} must have a value for each row.")
            checks.require_same_rows(plain, self.data, f"The term {name} and the data")
        if kind == "categorical":
            checks.require_present(plain, f"The term {name}", self.data.index)

    def _encode_evaled_factor(
        self, factor: Any, spec: Any, drop_rows: Any, reduced_rank: bool = False
    ) -> Any:
        try:
            return super()._encode_evaled_factor(factor, spec, drop_rows, reduced_rank)
        except DataMismatchWarning as warning:
            levels = str(warning).partition("{")[2].rpartition("}")[0]
            raise ValueError(
                f"The factor {factor.expr} has a level that the fit has not seen: "
                f"{levels}. There is no coefficient for it; drop or recode those rows."
            ) from None

    def _combine_columns(self, cols: Any, spec: Any, drop_rows: Any) -> Floats:
        """Stack the columns in the order that LAPACK wants, several times faster."""
        matrix = np.empty((self.nrows, len(cols)), order="F")
        for j, (_, values) in enumerate(cols):
            matrix[:, j] = np.asarray(getattr(values, "__wrapped__", values))
        return matrix


def evaluate(
    side: Any, frame: pd.DataFrame, context: Mapping[str, Any]
) -> tuple[Floats, ModelSpec]:
    """The matrix for a formula or a fitted specification, and its specification."""
    materializer = CheckedMaterializer(frame, {**CORRECTED_TRANSFORMS, **context})
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("error", DataMismatchWarning)
        try:
            result: Any = materializer.get_model_matrix(side, output="numpy")
        except FormulaicError as error:
            raise ValueError(str(error)) from error
    matrix, spec = result.__wrapped__, result.model_spec
    checks.require_finite(matrix, spec.column_names, frame.index)
    return matrix, spec
