"""Set homework from the chapters' exercises, and mark it with nbgrader."""

import re
from pathlib import Path

from publishing import PublishingError
from publishing.notebooks import MASTERS
from publishing.notebooks.lab import open_lab

COURSE = "nbgrader"  # its folder, among the submissions


def master_path(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", name):
        raise PublishingError(
            "Name the sheet with letters, digits, - and _, as in NAME=week1."
        )
    return MASTERS / f"{name}.ipynb"


def submissions(folder: str) -> Path:
    path = Path(folder).expanduser()
    if not folder or not path.is_dir():
        raise PublishingError(
            f"There is no folder {folder!r}: name the students' with FROM=folder."
        )
    return path


def formgrader(folder: Path) -> None:
    """Open nbgrader's pages for marking by hand, until Ctrl-C."""
    if not (folder / COURSE / "gradebook.db").exists():
        raise PublishingError(f"{folder} has not been marked: run `make mark` first.")
    open_lab(folder / COURSE, "--LabApp.default_url=/formgrader/gradebook")
