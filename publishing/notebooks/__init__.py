"""The notebooks that students work in."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Sphinx is slow to load, and marking and refreshing do without it
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

# These are outside _build, so that `make clean` leaves them.
STUDY = Path("study")  # a student's own copies
MASTERS = Path("marking")  # each homework sheet, with its hidden tests


def setup(app: "Sphinx") -> "ExtensionMetadata":
    app.setup_extension("publishing.notebooks.extension")
    return {"parallel_read_safe": True}
