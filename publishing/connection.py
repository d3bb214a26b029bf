"""How every run of a notebook reaches its kernel."""

import os
import secrets
from pathlib import Path
from tempfile import gettempdir


def kernel_connection() -> dict[str, str]:
    """Settings for one KernelManager.

    Kernels that start side by side can pick the same free port, and one then dies.
    So each has socket files of its own, on the systems that offer them.
    """
    files = {"transport": "ipc", "ip": str(Path(gettempdir(), secrets.token_hex(8)))}
    return {"transport_encryption": "auto"} | (files if os.name == "posix" else {})
