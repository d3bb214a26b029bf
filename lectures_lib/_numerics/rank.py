"""The rank rule, which also decides what is nested and what is a perfect fit."""

from typing import Any

import numpy as np
from scipy.linalg import blas

from .._arrays import Floats, Integers
from .blocks import blocks


def rounding_noise(lengths: Floats, shift: Floats, n: int, rounding: Any) -> Any:
    """The length of the rounding error in columns of these lengths after the shift."""
    return rounding * (lengths + np.abs(shift) * n**0.5)


def stands_out(distance: Any, noise: Floats, coefficients: Floats, own: Any = 0) -> Any:
    """Whether a vector is further from a space than rounding error can account for.

    That is its `own` noise, plus the `noise` of each column that explains it, times
    the size of that column's coefficient.
    """
    return distance > own + np.einsum("k,k...->...", noise, np.abs(coefficients))


def independent_columns(A: Floats, noise: Floats, n: int) -> Integers:
    """The columns, at most n, that stand out from the earlier ones, by Gram-Schmidt."""
    m, most, kept = len(A), min(n, len(A)), list[int]()
    # Below each column ride its coefficients on the kept ones, changed by each step.
    V = np.zeros((m + most, A.shape[1]), order="F")
    V[:m], carried = A, np.zeros(most)
    for panel in blocks(A.shape[1], 32):
        live = V[: m + min(most, len(kept) + 32)]
        Q = live[:, panel][:, :0]
        for j in range(A.shape[1])[panel]:
            v = live[:, j]
            v -= Q @ (v[:m] @ Q[:m])
            v -= Q @ (v[:m] @ Q[:m])  # a second time makes it orthogonal to the end
            distance = blas.dnrm2(v[:m])
            if len(kept) < most and stands_out(
                distance, carried[: len(v) - m], v[m:], noise[j]
            ):
                v[m + len(kept)], carried[len(kept)] = 1, noise[j]
                kept.append(j)
                Q = live[:, panel][:, : Q.shape[1] + 1]
                Q[:, -1] = v / distance
        if Q.size:
            live[:, panel.stop :] -= (live[:m, panel.stop :].T @ Q[:m] @ Q.T).T
    return np.array(kept, dtype=np.intp)
