"""Work through large arrays a block at a time, and mostly on one BLAS thread.

BLAS's threads gain little on a narrow block, and while another program holds a core,
each call waits for the slowest. Python's threads take a block each, and none waits.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from threading import Lock, current_thread, main_thread
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from .._arrays import Floats

BLOCK = 2048  # rows or responses at a time, so that the work stays in the cache
SMALL = 5_000  # entries below which BLAS mostly keeps to one thread by itself
CACHED = 200_000  # entries in a block of few columns
LARGE = 2_000_000  # entries from which Python's threads pay
WIDE = 100  # columns from which BLAS's do

_blas = cache(lambda: ThreadpoolController().select(user_api="blas"))
_lock, _limits = Lock(), list[Any]()


def blocks(count: int, size: int = BLOCK) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def each_block(work: Callable[[slice], Any], rows: int, columns: int) -> Iterator[Any]:
    """work(block) for each block of rows, in order, so that sums never vary."""
    if (entries := rows * columns) < SMALL:
        if rows:
            yield work(slice(0, rows))
        return
    best = max(BLOCK, CACHED // columns)
    some = blocks(rows, min(best, max(best // 4, rows // 10)))  # less, to save memory
    # A caller with threads of its own is already sharing out the cores.
    if entries > LARGE and columns < 5 * WIDE and current_thread() is main_thread():
        with one_thread(), ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            yield from pool.map(work, some)
    else:
        with threads_for(entries, columns):
            yield from map(work, some)


def column_squares(A: Floats) -> Any:
    """The sum of squares of each column, or of a vector."""
    return np.einsum("i...,i...->...", A, A)


def threads_for(entries: int, columns: int = 0) -> AbstractContextManager[None]:
    """A context for work on so many entries. Only many columns keep BLAS's threads."""
    return nullcontext() if entries < SMALL or columns >= WIDE else one_thread()


@contextmanager
def one_thread() -> Iterator[None]:
    # The limit is the whole process's: the first to come sets it, the last lifts it.
    with _lock:
        _limits.append(None if _limits else _blas().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            if limit := _limits.pop():
                limit.restore_original_limits()
