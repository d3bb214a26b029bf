"""Rework each page for its reader, and gather the previews and the search index.

Both are written as scripts, which a browser loads even when the site is on a disk.
"""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.typing import ExtensionMetadata

from publishing.site.folds import fold_boxes, quieten_hidden_code
from publishing.site.line_breaks import break_long_formulas
from publishing.site.outputs import defer_pictures, link_pictures, wrap_sentences
from publishing.site.previews import previews_of
from publishing.site.search import passages_of
from publishing.site.self_checks import answer_back


def replace_search(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False
        app.config.html_additional_pages["search"] = "search.html"


def rework(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree is None:
        return
    page = BeautifulSoup(context["body"], "html.parser")
    originals = {
        copied: app.srcdir / path for path, (_, copied) in app.env.images.items()
    }
    defer_pictures(page, originals)
    link_pictures(page)
    break_long_formulas(page)
    wrap_sentences(page)
    answer_back(page)
    quieten_hidden_code(page)
    previews = _json(previews_of(page))
    _write(app.outdir / f"_previews/{name}.js", f"receivePreviews({previews});")
    passages = passages_of(page, app.builder.get_target_uri(name))
    _write(_passages_file(app, name), _json(list(passages)))
    fold_boxes(page)
    context["body"] = str(page)


def write_search_index(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name == "html" and error is None:
        files = (_passages_file(app, name) for name in sorted(app.env.found_docs))
        pages = ",\n".join(file.read_text(encoding="utf-8") for file in files)
        _write(app.outdir / "searchindex.js", f"const PASSAGES = [{pages}].flat();")


def _passages_file(app: Sphinx, name: str) -> Path:
    """Kept between builds, which write only the pages that changed."""
    return app.doctreedir / f"{name}.passages.json"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", replace_search)
    app.connect("html-page-context", rework)
    app.connect("build-finished", write_search_index)
    return {"parallel_read_safe": True}
