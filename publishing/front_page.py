"""The front page takes its title from ``_config.yml`` and its map from ``_toc.yml``."""

import re
from typing import Any

from docutils import nodes
from markupsafe import escape
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from publishing import toc
from publishing.sources import title_of


def add_title(app: Sphinx, page: str, source: list[str]) -> None:
    """Unless the page has a title of its own."""
    if page == app.config.root_doc and app.env.doc2path(page).endswith(".md"):
        app.env.note_reread()
        if not re.match(r"(?s)(---.*?---)?\s*(\(\S+\)=\s*)?# ", source[0]):
            source[0] = f"# {_as_text(app.config.html_title)}\n{source[0]}"


def escape_settings(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """The theme would read these as HTML."""
    for name in "docstitle", "pagetitle", "root_title", "author", "copyright":
        context[name] = escape(context.get(name, ""))


class CourseMap(SphinxDirective):
    """A table of the numbered chapters. Each line gives ``file-name: its question``."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        entries = (line.partition(":") for line in self.content if line.strip())
        questions = {name.strip(): question for name, _, question in entries}
        for name in questions.keys() - {p.stem for p in (*toc.pages(), *toc.omitted())}:
            message = f"the map names {name!r}, but there is no such chapter"
            logging.getLogger(__name__).warning(message, location=self.get_location())
        rows = ["| Chapter | The question it answers |", "|---|---|"]
        for part in self.config.external_site_map.root.subtrees:
            if part.numbered:
                rows += [f"| **{_as_text(part.caption)}** | |"] if part.caption else []
                for path in toc.listed(part):
                    title = title_of(path).replace("|", r"\|")
                    link = f"[0. {title}](</{path.as_posix()}>)"  # numbered as any link
                    rows.append(f"| {link} | {questions.get(path.stem, '')} |")
        return self.parse_text_to_nodes("\n".join(rows), offset=self.content_offset)


def _as_text(words: str) -> str:
    return re.sub(r"([\\`*_{}\[\]<>&$|#])", r"\\\1", words)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("source-read", add_title)
    app.connect("html-page-context", escape_settings, priority=900)
    app.add_directive("course-map", CourseMap)
    return {"parallel_read_safe": True}
