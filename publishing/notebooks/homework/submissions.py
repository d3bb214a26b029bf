"""Make a copy of a student's notebook that nbgrader can mark."""

import json
import re
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from publishing.notebooks.exercises import tags

# A sheet tells students to install the library; that must not happen to the marker.
INSTALLS = re.compile(r"(?m)^( *)(?=[%!]?(?:python3? -m )?(?:pip3?|conda) install)")
NEW_CELL: dict[str, Callable[[str], NotebookNode]] = {
    "code": new_code_cell,
    "markdown": new_markdown_cell,
}


def read_cells(path: Path) -> list[tuple[str, NotebookNode]] | None:
    """Each cell's name on the sheet and its bare text. None if the file is corrupt."""
    try:
        return [
            (
                str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")),
                NEW_CELL[cell["cell_type"]](
                    "".join(cell["source"]).encode(errors="replace").decode()
                ),
            )
            for cell in json.loads(path.read_bytes())["cells"]
            if cell["cell_type"] != "raw"
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def for_marking(cell: NotebookNode) -> NotebookNode:
    """A cell of the master copy as nbgrader has it: a check with its hidden test."""
    cell = deepcopy(cell)
    cell.source = cell.metadata.pop("marked_by", cell.source)
    for folding in "jupyter", "cellView":
        cell.metadata.pop(folding, None)
    return cell


def restored(
    submitted: list[tuple[str, NotebookNode]], master: list[NotebookNode]
) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """The student's cells with the sheet's checks, and which cells had been deleted."""
    sheet = {cell.metadata.nbgrader.grade_id: cell for cell in master}
    last = dict(submitted)  # a pasted copy has the same name
    present = {name: last[name] for name in sheet if name in last}
    cells = []
    for name, cell in submitted:
        if cell.cell_type == "code":
            cell.source = INSTALLS.sub(r"\1pass  # ", cell.source)
        if present.get(name) is cell:
            cell.metadata.column = sheet[name].metadata.get("column", "the set-up")
        if present.get(name) is cell and sheet[name].metadata.nbgrader.locked:
            if cell.source != sheet[name].source:  # it may hold some of the answer
                cells.append(cell)
            present[name] = cell = for_marking(sheet[name])
        cells.append(cell)
    deleted = [cell for name, cell in sheet.items() if name not in present]
    place = 0  # set-up goes back as early as it can, before the student's own cells
    for name, cell in sheet.items():
        if name in present:
            place = cells.index(present[name]) + 1
        elif "set-up" in tags(cell):
            present[name] = for_marking(cell)
            cells.insert(place, present[name])
            place += 1
    place = len(cells)  # and a check as late, after them
    for name, cell in reversed(sheet.items()):
        if name in present and cell not in deleted:
            place = cells.index(present[name])
        elif cell.metadata.nbgrader.locked:
            cells.insert(place, for_marking(cell))
    return cells, deleted
