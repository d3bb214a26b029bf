"""The kinds of array that the library passes around, and how results are shaped."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]
Statistic = Any  # a float for one response; an array of length m for m responses

# The relative rounding error that a column of float64 data is taken to carry.
ROUNDING = 100 * float(np.finfo(np.float64).eps)


@dataclass
class Problem:
    """The numbers of a least-squares problem, all finite."""

    X: Floats  # (n, columns), the intercept's column included
    Y: Floats  # (n, responses)
    constant: int | None  # the position of the intercept's column
    rounding: Floats  # the relative rounding error of each column
    y_rounding: Floats | float


def plain(value: Any) -> Statistic:
    """An array as it is, and a NumPy scalar as a float, which prints more simply."""
    return value if getattr(value, "ndim", 0) else float(value)


def per_response(values: Floats, vector_response: bool) -> Statistic:
    """Drop the last axis, that of the responses, if y came as a vector."""
    return plain(values[..., 0]) if vector_response else values


def labelled(values: Floats, labels: Any) -> Any:
    kind = pd.Series if values.ndim == 1 else pd.DataFrame
    return kind(values, index=labels, copy=False)
