"""Write cells as a notebook that is the same whenever they are."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from publishing.refresh import KERNEL_METADATA


def store(cells: list[NotebookNode], path: Path) -> bool:
    """Write the notebook, and say whether that changed the file."""
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    notebook = new_notebook(cells=cells, metadata=KERNEL_METADATA)
    content = f"{nbformat.writes(notebook)}\n".encode()
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return True
