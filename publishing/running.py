"""Run a chapter in the build: from blank outputs, to its end or its first error."""

from copy import copy
from pathlib import Path
from typing import Any

import myst_nb.core.execute
import nbformat
from myst_nb.core.execute import inline
from myst_nb.core.render import NbElementRenderer
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from traitlets.config import Config

from publishing.connection import kernel_connection
from publishing.failures import explain

LINES_PER_CELL = 10_000  # MyST-NB's convention for the lines of a notebook
STOCK_STDERR = NbElementRenderer.render_stderr
STOPPED = "the chapter stopped here."


class PrivateClient(inline.ModifiedNotebookClient):
    def create_kernel_manager(self) -> Any:
        self.config = Config(KernelManager=kernel_connection())
        return super().create_kernel_manager()


class ChapterRun(inline.NotebookClientInline):
    def start_client(self) -> None:
        print(f"Running {Path(str(self.path)).name}", flush=True)
        for cell in self.notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = []
        super().start_client()  # type: ignore[no-untyped-call]

    def code_cell_outputs(self, cell_index: int) -> tuple[Any, list[NotebookNode]]:
        try:
            super().code_cell_outputs(cell_index)
        except DeadKernelError as error:
            self._cell_error = error
        cell = self.notebook.cells[cell_index]
        return cell.get("execution_count"), cell.get("outputs", [])

    def eval_variable(self, name: str) -> list[NotebookNode]:
        if self._cell_error:
            return [nbformat.v4.new_output("display_data", {"text/plain": "…"})]
        return super().eval_variable(name)

    def finalise_client(self) -> None:
        self.code_cell_outputs(len(self.notebook.cells) - 1)  # even if it is removed
        super().finalise_client()  # type: ignore[no-untyped-call]

    def close_client(self, *exception: Any) -> None:
        if error := self._cell_error:
            index = self._last_cell_executed
            fault = explain(self.notebook.cells, index, error)
            self.logger.warning(f"{STOPPED} {fault}", line=self.cell_line(index))
            self._cell_error = self._exc_string = None  # or MyST-NB reports it again
        super().close_client(*exception)  # type: ignore[no-untyped-call]
        if error and self.exec_metadata:
            self.exec_metadata["succeeded"] = False


def render_stderr(renderer: Any, output: NotebookNode, *place: Any) -> Any:
    """MyST-NB reports that a cell printed a warning, but not what it said."""
    said = f"the cell printed this to stderr: {output.text.strip()[:500]}"
    quoting = copy(renderer)
    quoting._logger = copy(renderer.logger)
    quoting._logger.process = lambda _, options: renderer.logger.process(said, options)
    return STOCK_STDERR(quoting, output, *place)


def note_positions(app: Sphinx, page: str, source: list[str]) -> None:
    if app.env.doc2path(page).endswith(".ipynb"):
        notebook = nbformat.reads(source[0], as_version=4)
        for position, cell in enumerate(notebook.cells, start=1):
            cell.metadata.position = position
        source[0] = nbformat.writes(notebook)


def keep_positions(app: Sphinx, page: str, source: list[str]) -> None:
    """Messages count the cells of the file, whichever an edition adds or takes out."""
    if app.env.doc2path(page).endswith(".ipynb"):
        notebook = nbformat.reads(source[0], as_version=4)
        lines, position = [], 1
        for cell in notebook.cells:
            position = cell.metadata.pop("position", position)
            lines.append(position * LINES_PER_CELL)
        notebook.metadata.source_map = lines
        source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> ExtensionMetadata:
    vars(myst_nb.core.execute)["NotebookClientInline"] = ChapterRun
    vars(inline)["ModifiedNotebookClient"] = PrivateClient
    NbElementRenderer.render_stderr = render_stderr  # type: ignore[assignment]
    app.connect("source-read", note_positions, priority=100)
    app.connect("source-read", keep_positions, priority=900)
    return {"parallel_read_safe": True}
