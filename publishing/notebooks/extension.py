"""Join the handouts and the removal of solutions to the build."""

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from publishing import PublishingError
from publishing.notebooks import handouts, keys, solutions


def prepare_for_handouts(app: Sphinx, config: Config) -> None:
    config.html_copy_source = False  # the handouts stand in for the sources
    config.nb_merge_streams = True


def prepare_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    if not app.env.doc2path(page).endswith(".ipynb"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    try:
        if app.config.student_edition:
            notebook.cells = solutions.without_solutions(notebook.cells)
        else:
            notebook.cells += keys.guards(notebook.cells)
        handouts.mark_cells(notebook.cells)
    except PublishingError as error:
        logging.getLogger(__name__).error(str(error), location=page)
        notebook.cells = notebook.cells[:1]
    source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("student_edition", False, "env")
    app.connect("config-inited", prepare_for_handouts)
    app.connect("source-read", prepare_notebook)
    app.connect("doctree-read", solutions.refuse_remaining_solutions)
    app.connect("doctree-resolved", handouts.write_handout, priority=100)
    return {"parallel_read_safe": True}
