"""Work through large arrays a block at a time, and mostly on one BLAS thread.

Threads gain nothing on a narrow block. While another program holds a core they cost a
great deal, because every call then waits for its slowest thread.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from .._arrays import Floats, Integers

BLOCK = 2048  # rows or responses at a time, so that the work stays in the cache
SMALL = 5_000  # entries below which BLAS mostly keeps to one thread by itself
WIDE = 100  # columns from which threads pay

_blas = cache(lambda: ThreadpoolController().select(user_api="blas"))
_lock, _limits = Lock(), list[Any]()


def blocks(count: int, size: int = BLOCK) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def take_rows(A: Floats, rows: Integers) -> Floats:
    """A[rows], but quicker. `take` would copy all of an array in column order."""
    return A.take(rows, 0) if A.flags.c_contiguous else A.T.take(rows, 1).T


def column_squares(A: Floats) -> Any:
    """The sum of squares of each column, or of a vector."""
    return np.einsum("i...,i...->...", A, A)


def threads_for(entries: int, columns: int = 0) -> AbstractContextManager[None]:
    """A context for work on so many entries. Only many columns keep their threads."""
    return nullcontext() if entries < SMALL or columns >= WIDE else one_thread()


@contextmanager
def one_thread() -> Iterator[None]:
    # The limit is the whole process's. Whichever Python thread leaves undoes the latest
    # limit, not its own, so that the last to leave restores what the first one found.
    with _lock:
        _limits.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()
