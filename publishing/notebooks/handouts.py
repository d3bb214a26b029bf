"""Turn each executed chapter into a notebook that needs no MyST to be read.

The prose comes from the doctree that the site is written from, so it has the same
numbers. A comment put at the head of each Markdown cell shows where cells begin there.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node

from publishing.library import install_instructions
from publishing.notebooks.markdown import MarkdownWriter, folded
from publishing.notebooks.solutions import split_solutions
from publishing.refresh import KERNEL_METADATA

CELL_MARK = re.compile(r"cell (\d+)")
KEPT_TAGS = {"answer", "raises-exception", "slide", "solution", "starter"}


def mark_cells(cells: list[NotebookNode]) -> None:
    """Mark where Markdown cells begin; tag solutions, which never go on a slide."""
    for is_solution, group in split_solutions(cells):
        for cell in group if is_solution else []:
            tags = cell.metadata.get("tags", [])
            cell.metadata.tags = sorted({*tags, "solution"} - {"slide"})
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
    prose = defaultdict(list)
    index = 0
    for part in _parts(doctree, MarkdownWriter(app.env, page), level=0):
        if isinstance(part, int):
            index = part
        elif part:
            prose[index].append(part)
    cells: list[NotebookNode] = []
    for index, cell in enumerate(executed_notebook(app, page).cells):
        cells.extend(_plain_cells(cell, "\n\n".join(prose[index])))
    cells.insert(1, new_markdown_cell(install_instructions(app)))
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    path = Path(app.outdir, handout_path(page))
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL_METADATA), path)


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
            case nodes.section() | solution_node():
                yield from _parts(node, writer, level + 1)
            case nodes.title() if isinstance(parent, solution_node):
                yield f"**{writer.inlines(node.children)}**"
            case nodes.title():
                yield writer.heading(node, level)
            case _:
                yield writer.block(node)


def _plain_cells(cell: NotebookNode, prose: str) -> Iterator[NotebookNode]:
    """The cell without its MyST; after a figure, a second cell for the caption."""
    original, tags = cell.metadata, set(cell.metadata.get("tags", []))
    cell.metadata = {"tags": sorted(tags & KEPT_TAGS)}
    if "slide_title" in original:
        cell.metadata.slide_title = original.slide_title
    if "solution" in tags and prose:
        prose = _folded_solution(prose)
    if cell.cell_type != "code":
        cell.source = prose
        if prose or "answer" in tags:
            yield cell
        return
    if tags & {"hide-input", "remove-input", "remove-cell", "solution"}:
        cell.metadata.jupyter = {
            "source_hidden": True,
            "outputs_hidden": "solution" in tags,
        }
        cell.metadata.cellView = "form"  # the same, for Colab
    if tags & {"remove-output", "remove-cell"}:
        cell.outputs = []
    cell.outputs = list(_without_repeats(cell.outputs))
    for output in cell.outputs:
        if output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
        if "image/png" in output.get("data", {}):
            alt = original.get("mystnb", {}).get("image", {}).get("alt", "")
            output.metadata.setdefault("image/png", {})["alt"] = alt
    yield cell
    if prose:
        yield new_markdown_cell(prose, metadata={"tags": ["caption"]})


def _without_repeats(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    """MyST-NB merges a stream into its first piece, but leaves the other pieces."""
    streams = set()
    for output in outputs:
        if output.get("name") not in streams:
            yield output
        if output.output_type == "stream":
            streams.add(output.name)


def _folded_solution(prose: str) -> str:
    title, _, rest = prose.partition("\n\n")
    if not title.startswith("**Solution"):
        return folded("Solution, continued", prose)
    return f"{title}\n\n{folded('Show', rest)}" if rest else title
