"""Worker processes that end with the command that started them, however it ends."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from threading import Thread


def workers(count: int | None = None, start: str | None = None) -> ProcessPoolExecutor:
    """A pool of `count` processes, or one for each core. `start` is how they start."""
    return ProcessPoolExecutor(count, get_context(start), _follow_parent)


def _follow_parent() -> None:
    command = parent_process()
    assert command is not None

    def leave() -> None:
        command.join()
        os._exit(1)  # a kernel watches this process in its turn

    def watch() -> None:
        Thread(target=leave, daemon=True).start()

    watch()
    if hasattr(os, "register_at_fork"):  # Sphinx forks workers of its own
        os.register_at_fork(after_in_child=watch)
