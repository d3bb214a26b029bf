"""Faults that a file's table shows only as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

WHOLE_TABLE: ContextVar[Any] = ContextVar("WHOLE_TABLE", default=None)


@contextmanager
def judged_whole(X: Any, y: Any) -> Iterator[None]:
    """Within this block, a fit to some rows of X is judged by all of them."""
    token = WHOLE_TABLE.set(X)
    try:
        yield
    finally:
        WHOLE_TABLE.reset(token)
