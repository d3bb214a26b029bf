"""Take the solutions out of a notebook before Sphinx runs or even parses it."""

import re
from pathlib import Path

from nbformat import NotebookNode

from publishing import PublishingError
from publishing.settings import book_settings
from publishing.toc import chapters

OPENS = re.compile(r"\A\s*[`:~]{3,}\s*\{solution-start\}")
CLOSES = re.compile(r"\{solution-end\}\s*[`:~]{3,}\s*\Z")
RULE = (
    "A solution runs from a Markdown cell that begins with {solution-start} "
    "to one that ends with {solution-end}."
)


def split_solutions(cells: list[NotebookNode]) -> list[tuple[bool, list[NotebookNode]]]:
    """Group the cells as (is it a solution?, cells): each solution, each other cell."""
    groups: list[tuple[bool, list[NotebookNode]]] = []
    inside = False
    for cell in cells:
        text = cell.source if cell.cell_type == "markdown" else ""
        opens = bool(OPENS.search(text))
        if inside and opens:
            break
        if inside:
            groups[-1][1].append(cell)
        else:
            groups.append((opens, [cell]))
        inside = (inside or opens) and not CLOSES.search(text)
    if inside:
        gate = groups[-1][1][0].source.strip().splitlines()[0]
        raise PublishingError(f"the solution at {gate} does not end. {RULE}")
    return groups


def without_solutions(cells: list[NotebookNode]) -> list[NotebookNode]:
    return [
        group[0] for is_solution, group in split_solutions(cells) if not is_solution
    ]


def released_chapters(folder: Path = Path()) -> list[str]:
    """The chapters whose solutions the student edition shows, as in "02-f-test"."""
    listed = book_settings(folder).get("released_solutions") or []
    known = [path.stem for path in chapters(folder)]
    given = listed if isinstance(listed, list) else [listed]
    names = [Path(str(name)).name.removesuffix(".ipynb") for name in given]
    if unknown := [name for name in names if name not in known]:
        raise PublishingError(
            f"released_solutions in _config.yml names {', '.join(unknown)}, "
            f"but the chapters in _toc.yml are {', '.join(known)}."
        )
    return names
