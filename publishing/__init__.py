"""Builds every edition of the book from its notebooks: ``python -m publishing -h``."""

from pathlib import Path

# pyzmq says this on Windows, and then copes.
WINDOWS_WARNING = "ignore:Proactor event loop does not implement:RuntimeWarning"

# For each run of a chapter: no progress bars in the outputs, and one BLAS thread,
# because chapters run side by side.
KERNEL_ENVIRONMENT = {
    "TQDM_DISABLE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONSTARTUP": str(Path(__file__).with_name("startup.py")),
    "PYTHONWARNINGS": WINDOWS_WARNING,
}


class PublishingError(Exception):
    """A fault that the instructor can mend, reported without a traceback."""
