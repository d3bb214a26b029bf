"""The buttons above each page, which link only to what exists."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from publishing.library import WHEEL
from publishing.notebooks.handouts import executed_notebook, handout_path
from publishing.slides.decks import has_slides


def enable_repository_buttons(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    # The repository holds the solutions, so the student edition does not point to it.
    url = "" if config.student_edition else theme["repository_url"] or ""
    theme["repository_url"] = url.rstrip("/").removesuffix(".git")
    for button in "repository", "edit_page", "issues":
        theme[f"use_{button}_button"] = bool(url)
    theme["launch_buttons"] = (
        theme["launch_buttons"]
        | {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
        if url
        else {}
    )


def fill_download_menu(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Offer the handout in place of the page's source, and the other editions."""
    is_notebook = context.get("page_source_suffix") == ".ipynb"
    files = []
    if is_notebook:
        files.append(("source", "Notebook", "file-code", handout_path(page)))
    files.append(("library", "Library", "box", f"handouts/{WHEEL}"))
    if app.config.link_editions:
        has_deck = is_notebook and has_slides(executed_notebook(app, page))
        deck = Path(page).name if has_deck else "index"
        files.append(("slides", "Slides", "display", f"slides/{deck}.html"))
        files.append(("book", "Book as PDF", "file-pdf", "book.pdf"))
    for group in context["header_buttons"]:
        if group.get("label") == "download-buttons":
            group["tooltip"] = "Downloads"
            group["buttons"] = [
                {
                    "type": "link",
                    "url": context["pathto"](path, True),
                    "text": text,
                    "tooltip": text,
                    "icon": f"fas fa-{icon}",
                    "label": f"download-{kind}-button",
                }
                for kind, text, icon, path in files
            ]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("link_editions", False, "html")
    app.connect("config-inited", enable_repository_buttons)
    app.connect("html-page-context", fill_download_menu, priority=502)
    return {"parallel_read_safe": True}
