"""Re-run notebooks and store their outputs, leaving no trace of when or where."""

import os
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from publishing import PublishingError, toc
from publishing.connection import kernel_connection
from publishing.failures import explain
from publishing.notebooks import keys
from publishing.outputs import trim_traceback, without_figures
from publishing.sources import read_notebook
from publishing.workers import workers

CELL_TIMEOUT = 300
# nbval compares only cells that have a count. A true count would change in every cell
# below a new one, and so make branches conflict.
HAS_RUN = 0
KERNEL_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
EDITOR_METADATA = ("collapsed", "execution", "scrolled", "trusted", "user_expressions")


def refresh_all(paths: Sequence[Path]) -> None:
    """Refresh these notebooks, or all of the book's, and report every failure."""
    paths = paths or [*toc.chapters(), *Path().glob("templates/*.ipynb")]
    if not paths:
        raise PublishingError("_toc.yml lists no notebooks.")
    failures = []
    with workers(min(len(paths), os.cpu_count() or 1)) as pool:
        for path, run in [(path, pool.submit(refresh, path)) for path in paths]:
            try:
                print(f"{path.name}: {'updated' if run.result() else 'unchanged'}")
            except PublishingError as error:
                failures.append(str(error))
    if failures:
        raise PublishingError("\n\n".join(failures))


def refresh(path: Path) -> bool:
    """Re-run one notebook, and say whether that changed the file."""
    if not path.is_file():
        raise PublishingError(f"There is no notebook {path}")
    before = path.read_bytes()
    notebook = read_notebook(path)
    with keys.filled_in(notebook):
        run(notebook, path)
    notebook.metadata.update(KERNEL_METADATA)
    notebook.nbformat_minor = 5  # the first version with cell ids
    for index, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{index}")
        for key in EDITOR_METADATA:
            cell.metadata.pop(key, None)
        for output in without_figures(cell.get("outputs", [])):
            trim_traceback(output)
        for part in cell, *cell.get("outputs", []):
            if part.get("execution_count") is not None:
                part.execution_count = HAS_RUN
    after = f"{nbformat.writes(notebook)}\n".encode()
    if after == before:
        return False
    if path.read_bytes() != before:
        raise PublishingError(f"{path.name} was edited while it ran; refresh it again")
    path.write_bytes(after)
    return True


def run(notebook: NotebookNode, path: Path) -> None:
    """Execute the notebook in place, in the folder of ``path``."""
    started: list[int] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        config=Config(KernelManager=kernel_connection()),
        timeout=CELL_TIMEOUT,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        index = started[-1]
        fault = explain(notebook.cells, index, error)
        raise PublishingError(f"{path.as_posix()}, cell {index + 1}: {fault}") from None
