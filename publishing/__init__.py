"""Builds every edition of the book from its notebooks: ``python -m publishing -h``."""

# For each run of a chapter: no progress bars in the outputs, and one BLAS thread,
# because chapters run side by side.
KERNEL_ENVIRONMENT = {
    "TQDM_DISABLE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class PublishingError(Exception):
    """A fault that the instructor can mend, reported without a traceback."""
