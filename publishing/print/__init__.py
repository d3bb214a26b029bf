"""The printed book."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from publishing.print import latex


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", latex.configure)
    app.connect("doctree-resolved", latex.arrange_for_print)
    return {"parallel_read_safe": True}
