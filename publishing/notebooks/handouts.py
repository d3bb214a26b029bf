"""Turn each executed chapter into a notebook that needs no MyST to be read.

The prose comes from the doctree that the site is written from, so it has the same
numbers. A comment put at the head of each Markdown cell shows where cells begin there.
A solution becomes one folded Markdown cell, so that Run All cannot run or reveal it.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node

from publishing.library import install_instructions
from publishing.notebooks import names
from publishing.notebooks.exercises import exercises, is_hidden, tags
from publishing.notebooks.markdown import MarkdownWriter
from publishing.notebooks.solutions import split_solutions
from publishing.notebooks.writing import store
from publishing.outputs import trim_traceback

CELL_MARK = re.compile(r"cell (\d+)")
KEPT_TAGS = {"check", "raises-exception", "slide", "solution", "starter"}
KEPT_METADATA = {"exercise", "slide_title"}
FOLDED_TAGS = {"hide-input", "remove-input", "remove-cell"}


def mark_exercises(cells: list[NotebookNode]) -> None:
    """Note what the handout must know of each exercise once its solution is gone."""
    for exercise in exercises(cells):
        for cell in exercise.cells:
            cell.metadata.exercise = exercise.label
        before_answers = exercise.cells[0 if exercise.has_starter else -1]
        before_answers.metadata.answers = exercise.answers
        before_answers.metadata.reads = sorted(exercise.reads)


def mark_cells(cells: list[NotebookNode]) -> None:
    """Mark where Markdown cells begin; tag solutions, which never go on a slide."""
    for is_solution, group in split_solutions(cells):
        for cell in group if is_solution else []:
            cell.metadata.tags = sorted({*tags(cell), "solution"} - {"slide"})
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown" and cell.source.strip():
            cell.source = f"% cell {index}\n\n{cell.source}"


def handout_path(page: str) -> str:
    """Where the page's handout is, within the site."""
    return f"handouts/{Path(page).name}.ipynb"


def executed_notebook(app: Sphinx, page: str) -> NotebookNode:
    folder = Path(app.env.mystnb_config.output_folder)  # type: ignore[attr-defined]
    notebook: NotebookNode = nbformat.read(folder / f"{page}.ipynb", as_version=4)
    return notebook


def write_handout(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.name != "html" or not app.env.doc2path(page).endswith(".ipynb"):
        return
    executed = executed_notebook(app, page).cells
    for cell in executed:
        if cell.cell_type == "code":
            cell.outputs = list(_shown_outputs(cell))
    prose = defaultdict(list)
    index = 0
    for part in _parts(doctree, MarkdownWriter(app.env, page, executed), level=0):
        if isinstance(part, int):
            index = part
        elif part:
            prose[index].append(part)
    for solution in doctree.findall(solution_node):  # however its gates were placed
        for node in solution.findall(nodes.container):
            if "cell_index" in node:
                executed[node["cell_index"]].metadata.tags = ["solution"]
    _keep_students_code(executed)
    cells: list[NotebookNode] = []
    for index, cell in enumerate(executed):
        cells.extend(_plain_cells(cell, "\n\n".join(prose[index])))
    note = new_markdown_cell(install_instructions(app), metadata={"tags": ["install"]})
    store([*cells[:1], note, *cells[1:]], Path(app.outdir, handout_path(page)))


def _parts(
    parent: nodes.Node, writer: MarkdownWriter, level: int
) -> Iterator[int | str]:
    """In reading order: the index of each cell, then that cell's Markdown."""
    for node in parent.children:
        match node:
            case nodes.comment() if mark := CELL_MARK.fullmatch(node.astext().strip()):
                yield int(mark[1])
            case nodes.container() if "cell_index" in node:
                yield node["cell_index"]
                yield from map(writer.caption, node.findall(nodes.figure))
            case nodes.section():
                yield from _parts(node, writer, level + 1)
            case nodes.title():
                yield writer.heading(node, level)
            case _:
                yield writer.block(node)


def _keep_students_code(cells: list[NotebookNode]) -> None:
    """Delete solutions, hidden assertions, and hidden code that only they need."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    found = names.statements(c for c in code if not tags(c) & {"solution", "key"})
    for_exercises = {name for cell in cells for name in cell.metadata.get("reads", [])}

    def is_wanted(statement: names.Statement) -> bool:
        cell = statement.cell
        if is_hidden(cell) and ("assert " in cell.source or statement.binds):
            return bool(statement.binds & for_exercises)
        return not (tags(cell) & FOLDED_TAGS and isinstance(statement.node, ast.Assert))

    kept = names.needed(found, filter(is_wanted, found))
    for cell in code:
        cell.source = names.joined(s for s in kept if s.cell is cell)
        if tags(cell) & FOLDED_TAGS and "assert " in cell.source:
            cell.source = _with_assertions_passed(cell.source)


def _with_assertions_passed(source: str) -> str:
    """For an assertion inside a loop or a function, which must keep its body."""
    nested = (n for n in ast.walk(names.parse(source)) if isinstance(n, ast.Assert))
    texts = {ast.get_source_segment(source, node) or "" for node in nested}
    for text in sorted(texts, key=len, reverse=True):
        source = source.replace(text, "pass") if text.startswith("assert") else source
    return source


def _plain_cells(cell: NotebookNode, prose: str) -> Iterator[NotebookNode]:
    """The cell without its MyST, then any caption and any cells for an answer."""
    original, is_folded = cell.metadata, bool(tags(cell) & FOLDED_TAGS)
    kept = {key: original[key] for key in KEPT_METADATA & set(original)}
    cell.metadata = kept | {"tags": sorted(tags(cell) & KEPT_TAGS)}
    if cell.cell_type != "code":
        cell.source, prose = prose, ""
    elif is_folded:
        cell.metadata.jupyter = {"source_hidden": True}
        cell.metadata.cellView = "form"  # the same, for Colab
    if cell.source:
        yield cell
    if prose:
        yield new_markdown_cell(prose, metadata=kept | {"tags": ["caption"]})
    for kind in original.get("answers", []):
        metadata = {"exercise": original.exercise, "tags": ["answer"]}
        if kind == "code":
            yield new_code_cell("# Your code:\n", metadata=metadata)
        else:
            text = "**Your answer, in words or mathematics:** *double-click to write.*"
            yield new_markdown_cell(text, metadata=metadata)


def _shown_outputs(cell: NotebookNode) -> Iterator[NotebookNode]:
    streams = set()  # MyST-NB merges a stream into its first piece, and leaves the rest
    for output in [] if tags(cell) & {"remove-output", "remove-cell"} else cell.outputs:
        trim_traceback(output)
        if "image/png" in output.get("data", {}):
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            output.metadata.setdefault("image/png", {})["alt"] = alt
        if output.get("name") not in streams:
            yield output
        if output.output_type == "stream":
            streams.add(output.name)
