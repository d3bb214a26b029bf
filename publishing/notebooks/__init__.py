"""The notebooks that students work in."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Sphinx is slow to load, and marking and refreshing do without it
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: "Sphinx") -> "ExtensionMetadata":
    app.setup_extension("publishing.notebooks.extension")
    return {"parallel_read_safe": True}
