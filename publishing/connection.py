"""How every run of a notebook reaches its kernel."""

import os
import secrets
from pathlib import Path
from tempfile import gettempdir

LONGEST_PATH = 100  # bytes; a socket's may have 103 on macOS, and Jupyter adds two


def kernel_connection() -> dict[str, str]:
    """Settings for one KernelManager.

    Kernels that start side by side can pick the same free port, and one then dies.
    So each has socket files of its own, on the systems that offer them.
    """
    path = Path(gettempdir(), secrets.token_hex(8))
    settings = {"transport_encryption": "auto"}
    if os.name == "posix" and len(bytes(path)) <= LONGEST_PATH:
        settings |= {"transport": "ipc", "ip": str(path)}
    return settings
