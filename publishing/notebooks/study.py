"""A student's own copies of the handouts."""

import hashlib
import json
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from publishing import editions
from publishing.notebooks import STUDY
from publishing.notebooks.exercises import tags
from publishing.notebooks.lab import open_lab

RECORD = ".copies.json"  # the checksum of each copy as it was given


def study(*, and_open: bool) -> None:
    print(
        "Making your notebooks. The first time, every chapter runs: allow some minutes."
    )
    editions.handouts()
    update_copies(editions.BUILD / "handouts", STUDY)
    if and_open:
        open_lab(STUDY)


def update_copies(handouts: Path, folder: Path) -> None:
    """Copy each handout into the folder, unless the student has changed that copy."""
    folder.mkdir(exist_ok=True)
    record = folder / RECORD
    given = json.loads(record.read_bytes()) if record.exists() else {}
    for handout in sorted(handouts.glob("*.ipynb")):
        notebook = nbformat.read(handout, as_version=4)
        notebook.cells = [c for c in notebook.cells if "install" not in tags(c)]
        new, copy = nbformat.writes(notebook).encode(), folder / handout.name
        if not copy.exists() or _checksum(copy.read_bytes()) == given.get(copy.name):
            copy.write_bytes(new)
            given[copy.name] = _checksum(new)
            with NotebookNotary() as notary:  # so that explorables move before a run
                notary.sign(nbformat.read(copy, as_version=4))
        elif _checksum(new) != given.get(copy.name):
            print(
                f"{copy} has your work in it, and is kept. The chapter has changed "
                "since: for the new one, rename your copy and run `make study` again."
            )
    record.write_text(json.dumps(given, indent=1), encoding="utf-8")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
