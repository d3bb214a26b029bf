"""The checks that follow coding exercises."""

import base64
import dis
import json
import textwrap
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Function = Callable[..., object]
Inputs = Callable[[np.random.Generator], Mapping[str, object]]

RTOL = 1e-6
CORRECT, NOT_ATTEMPTED = "Correct.", "Not attempted yet."
STALE_KEY = "The key of this check is out of date: its author must run `make refresh`."
_IDLE_STEPS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


def check_function(
    function: Function, inputs: Inputs, *, key: str, hint: str = "", rtol: float = RTOL
) -> None:
    """Try a student's function on several inputs, and show the first that it fails.

    Parameters
    ----------
    function : callable
        Returns a number, an array or a table of numbers.
    inputs : callable
        Takes a NumPy random generator, and returns the function's arguments by name.
    key : str
        The solution's results, in an unreadable form. ``make refresh`` fills it in.
    hint : str
        Shown with a wrong answer.
    rtol : float
        The relative error allowed in each value.
    """
    print(verdict(function, inputs, key=key, hint=hint, rtol=rtol))


def check(
    answer: object, expected: ArrayLike, *, hint: str = "", rtol: float = RTOL
) -> None:
    """Say whether an answer is right, without giving the right one away.

    Parameters
    ----------
    answer : number, array or str
        The student's result. ``None`` or ``...`` means that the starter is unfilled.
    expected : number, array or str
        The right result.
    hint, rtol
        As for `check_function`.

    Examples
    --------
    >>> from lectures_lib.exercises import check
    >>> check(1 / 4, 0.25)
    Correct.
    >>> check(4, 0.25, hint="Which way up is the ratio?")
    Not quite: 4 is too large. Which way up is the ratio?
    """
    right = np.asarray(expected)
    if _is_blank(answer):
        print(NOT_ATTEMPTED)
    elif right.dtype.kind == "f" and np.isnan(right).any():
        raise ValueError("The expected value contains NaN, so no answer can be right.")
    elif fault := _fault(answer, right, rtol):
        print(f"Not quite: {fault}. {hint}".strip())
    else:
        print(CORRECT)


def verdict(
    function: Function, inputs: Inputs, *, key: str, hint: str = "", rtol: float = RTOL
) -> str:
    """What `check_function` prints."""
    steps = dis.get_instructions(function) if hasattr(function, "__code__") else []
    is_idle = bool(steps) and {step.opname for step in steps} <= _IDLE_STEPS
    if is_idle and _is_blank(function(**draw(inputs, 0))):
        return NOT_ATTEMPTED
    trials = _read_key(key, inputs)
    scale = max(_largest(right) for _, _, right in trials)
    note = ""
    for number, (seed, digest, right) in enumerate(trials, 1):
        arguments = draw(inputs, seed)
        try:
            answer = function(**arguments)
        except Exception as error:
            fault = f"your function raised {type(error).__name__}: {error}".rstrip(".")
        else:
            fault = _fault(answer, np.asarray(right), rtol, scale)
        if fault:
            with np.printoptions(precision=4, linewidth=72):
                lines = [f"{name} = {v}" for name, v in draw(inputs, seed).items()]
            heading = f"Not quite: {fault}. {hint}".strip()
            shown = textwrap.indent("\n".join(lines), "  ")
            return f"{heading}\nThis was on input {number} of {len(trials)}:\n{shown}"
        if not np.isclose(digest_of(arguments), digest, rtol=RTOL, atol=0):
            note = " But your function changes its arguments: work on a copy."
    return CORRECT + note


def _read_key(key: str, inputs: Inputs) -> list[Any]:
    """For each trial: its seed, a digest of its arguments, and the right result."""
    try:
        trials: list[Any] = json.loads(zlib.decompress(base64.b64decode(key)))
    except (ValueError, zlib.error):
        raise ValueError(STALE_KEY) from None
    for seed, digest, _ in trials:
        if not np.isclose(digest_of(draw(inputs, seed)), digest, rtol=RTOL, atol=0):
            raise ValueError(STALE_KEY)
    return trials


def draw(inputs: Inputs, seed: int) -> Mapping[str, object]:
    return inputs(np.random.default_rng(seed))


def digest_of(value: object) -> float:
    """A number that changes with a value's numbers and text, but not by rounding."""
    if isinstance(value, str):
        return zlib.crc32(value.encode()) / 2**32
    if isinstance(value, int | float | np.integer | np.floating | np.bool_):
        return float(np.arcsinh(float(value)) + 1) ** 2 if np.isfinite(value) else 0
    if isinstance(value, Mapping):
        value = [value[name] for name in sorted(value)]
    elif hasattr(value, "__array__"):
        value = np.asarray(value).ravel().tolist()
    parts = value if isinstance(value, list | tuple) else []
    return float(sum(digest_of(part) * i**0.5 for i, part in enumerate(parts, 1)))


def _largest(values: ArrayLike) -> float:
    return float(np.max(np.abs(values), initial=0, where=np.isfinite(values)))


def _is_blank(answer: object) -> bool:
    parts = answer if isinstance(answer, tuple | list) else [answer]
    return any(part is None or part is ... for part in parts)


def _fault(answer: object, expected: np.ndarray, rtol: float, scale: float = 0) -> str:
    """What is wrong with an answer, or nothing. Rounding is judged beside `scale`."""
    if _is_blank(answer):
        return "your function returned nothing"
    if expected.dtype.kind in "UO":
        same = np.asarray(answer, dtype=object).tolist() == expected.tolist()
        return "" if same else f"{answer!r} is not the answer"
    try:
        got, right = np.asarray(answer, dtype=float), expected.astype(float)
    except (TypeError, ValueError):
        if hasattr(answer, "__array__"):
            return f"the {type(answer).__name__} should hold numbers only"
        return f"expected {_shape(expected)}, but got a {type(answer).__name__}"
    if got.shape != right.shape:
        return f"expected {_shape(right)}, but got {_shape(got)}"
    if np.isnan(got).any():
        return "the answer contains NaN"
    scale = scale or _largest(right) or 1
    is_zero = abs(right) < 1e-13 * scale  # but for rounding: no digits to match
    noise = scale * np.where(is_zero, rtol / 1000, 1e-14)
    wrong = ~np.isclose(got, right, rtol=rtol, atol=noise)
    if not wrong.any():
        return ""
    first = tuple(int(i) for i in np.argwhere(wrong)[0])
    fault = (
        f"{got[first]:.7g} is too {'large' if got[first] > right[first] else 'small'}"
    )
    if not got.ndim:
        return fault
    return f"{wrong.sum()} of {wrong.size} values differ; at {list(first)}, {fault}"


def _shape(values: np.ndarray) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "a single number"
