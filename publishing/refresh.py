"""Re-run notebooks and store their outputs, leaving no trace of when or where."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from publishing import PublishingError
from publishing.notebooks import keys
from publishing.outputs import trim_traceback, without_figures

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
    paths = paths or sorted(
        [*Path().glob("book/*.ipynb"), *Path().glob("templates/*.ipynb")]
    )
    if not paths:
        raise PublishingError(f"There are no notebooks in {Path.cwd() / 'book'}")
    failures = []
    with ProcessPoolExecutor(min(len(paths), os.cpu_count() or 1)) as pool:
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
    before = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(before, as_version=4)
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
    after = nbformat.writes(notebook) + "\n"
    if after == before:
        return False
    if path.read_text(encoding="utf-8") != before:
        raise PublishingError(f"{path.name} was edited while it ran; refresh it again")
    path.write_text(after, encoding="utf-8", newline="\n")
    return True


def run(notebook: NotebookNode, path: Path) -> None:
    """Execute the notebook in place, in the folder of ``path``."""
    started: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_TIMEOUT,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    try:
        client.execute(transport_encryption="auto")
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise PublishingError(
            f"{path.name}, code cell [{len(started)}]: {strip_ansi(str(error))}"
        ) from None
