"""Small repairs to the pages that the stock theme and extensions write."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata


def keep_buttons_off_the_text(app: Sphinx, config: Config) -> None:
    config.html_theme_options.setdefault("back_to_top_button", False)
    if config.copybutton_selector == "div.highlight pre":  # which takes in outputs
        config.copybutton_selector = "div:not(.output) > div.highlight pre"


def keep_colons(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """Napoleon reads a property's summary as "type: text", so give it an empty type."""
    if what == "property" and lines:
        lines[0] = f": {lines[0]}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", keep_buttons_off_the_text, priority=400)
    app.connect("autodoc-process-docstring", keep_colons, priority=400)
    return {"parallel_read_safe": True}
