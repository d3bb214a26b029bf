"""Join the handouts, the keys and the withholding of solutions to the build."""

from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata
from sphinx_exercise.nodes import solution_end_node, solution_node, solution_start_node

from publishing import PublishingError
from publishing.library import WHEEL
from publishing.notebooks import MASTERS, STUDY, handouts, keys, solutions

logger = logging.getLogger(__name__)


def configure(app: Sphinx, config: Config) -> None:
    config.html_copy_source = False  # the handouts stand in for the sources
    config.nb_merge_streams = True
    # Or each new notebook there would have every chapter run again.
    config.exclude_patterns = [*config.exclude_patterns, str(STUDY), str(MASTERS)]
    try:
        config.released_solutions = solutions.released_chapters(Path(app.srcdir))
    except PublishingError as error:
        logger.error(str(error))


def withholds(app: Sphinx, page: str) -> bool:
    released = app.config.released_solutions
    return bool(app.config.student_edition) and Path(page).name not in released


def prepare_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    if not app.env.doc2path(page).endswith(".ipynb"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    try:
        guards = keys.guards(notebook.cells, withheld=withholds(app, page))
        handouts.mark_exercises(notebook.cells)
        if withholds(app, page):
            notebook.cells = solutions.without_solutions(notebook.cells)
        notebook.cells += guards
        handouts.mark_cells(notebook.cells)
    except PublishingError as error:
        logger.error(str(error), location=page)
        notebook.cells = notebook.cells[:1]
    source[0] = nbformat.writes(notebook)


def refuse_remaining_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """Fail the student edition for a solution that was written in some other way."""
    kinds, page = (
        (solution_node, solution_start_node, solution_end_node),
        app.env.docname,
    )
    if withholds(app, page) and doctree.next_node(lambda n: isinstance(n, kinds)):
        logger.error(f"a solution cannot be removed. {solutions.RULE}", location=page)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("student_edition", False, "env")
    app.add_config_value("released_solutions", [], "env")
    app.add_config_value("library_wheel", WHEEL, "html")  # every page links to it
    app.connect("config-inited", configure)
    app.connect("source-read", prepare_notebook)
    app.connect("doctree-read", refuse_remaining_solutions)
    app.connect("doctree-resolved", handouts.write_handout, priority=100)
    return {"parallel_read_safe": True}
