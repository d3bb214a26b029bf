"""The kinds of array that the library passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]

# The relative rounding error that a column of float64 data is taken to carry.
ROUNDING = 100 * float(np.finfo(np.float64).eps)
