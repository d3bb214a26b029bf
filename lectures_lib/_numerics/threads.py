"""Keep BLAS from spreading many small calls over threads.

Threads gain nothing on a narrow block. While another program holds a core they cost a
great deal, because every call then waits for its slowest thread.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

SMALL = 5_000  # entries below which BLAS mostly keeps to one thread by itself
WIDE = 100  # columns from which threads pay


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def one_thread(entries: int = SMALL) -> AbstractContextManager[Any]:
    """A context for work on arrays of this many entries."""
    return nullcontext() if entries < SMALL else _blas().limit(limits=1)


def threads_for(X: Any, Y: Any) -> AbstractContextManager[Any]:
    """A context for work that grows with the square of the number of columns of X."""
    return nullcontext() if X.shape[1] >= WIDE else one_thread(X.size + Y.size)
