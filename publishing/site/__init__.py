"""The web site."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from publishing.site import buttons


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx-mathjax-offline")
    app.extensions["sphinx-mathjax-offline"].parallel_read_safe = True
    app.setup_extension("publishing.site.explorables")
    app.setup_extension("publishing.site.theme_fixes")
    app.add_config_value("link_editions", False, "html")
    app.connect("config-inited", buttons.enable_repository_buttons)
    app.connect("html-page-context", buttons.fill_download_menu, priority=502)
    return {"parallel_read_safe": True}
