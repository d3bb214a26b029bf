"""The web site."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

PARTS = ("assets", "buttons", "explorables", "formulas", "pages", "theme_fixes")


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in PARTS:
        app.setup_extension(f"publishing.site.{part}")
    return {"parallel_read_safe": True}
