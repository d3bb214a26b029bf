"""Take the solutions out of a notebook before Sphinx runs or even parses it."""

import re

from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx_exercise.nodes import solution_end_node, solution_node, solution_start_node

from publishing import PublishingError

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
    """Put one empty cell for each solution: a code cell if the solution has code."""
    kept: list[NotebookNode] = []
    for is_solution, group in split_solutions(cells):
        if is_solution:
            has_code = any(cell.cell_type == "code" for cell in group)
            answer = new_code_cell() if has_code else new_markdown_cell()
            answer.metadata.tags = ["answer"]
            kept.append(answer)
        else:
            kept.extend(group)
    return kept


def refuse_remaining_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """Fail the student edition for a solution that was written in some other way."""
    kinds = solution_node, solution_start_node, solution_end_node
    if app.config.student_edition and doctree.next_node(lambda n: isinstance(n, kinds)):
        message = f"a solution cannot be removed. {RULE}"
        logging.getLogger(__name__).error(message, location=app.env.docname)
