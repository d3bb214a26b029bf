"""Try a solution on seeded inputs, and pack its results as the key of a check."""

import base64
import json
import zlib
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.exercises import (
    CORRECT,
    RTOL,
    Function,
    Inputs,
    digest_of,
    draw,
    verdict,
)

TRIALS = 8


def make_key(solution: Function, inputs: Inputs, old: str = "", seed: int = 0) -> str:
    """The key for a solution. An old key that still fits is kept, digit for digit."""
    with suppress(ValueError):
        if verdict(solution, inputs, key=old, rtol=RTOL / 10).startswith(CORRECT):
            return old
    trials = []
    for trial in range(seed, seed + TRIALS):
        right = np.asarray(solution(**draw(inputs, trial)), dtype=float)
        if np.isnan(right).any():
            raise ValueError(f"The solution gives NaN for {draw(inputs, trial)}")
        trials.append(
            [trial, _rounded(digest_of(draw(inputs, trial))), _rounded(right)]
        )
    text = json.dumps(trials, separators=(",", ":"))
    key = base64.b64encode(zlib.compress(text.encode())).decode()
    if verdict(lambda **_: trials[0][2], inputs, key=key) == CORRECT:
        raise ValueError("A constant would pass this check: vary its inputs more.")
    if not verdict(solution, inputs, key=key).startswith(CORRECT):
        raise ValueError("The solution gives different results for the same input.")
    return key


def _rounded(values: ArrayLike) -> Any:
    return np.vectorize(lambda v: float(f"{v:.9g}"), otypes=[float])(values).tolist()
