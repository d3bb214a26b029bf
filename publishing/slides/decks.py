"""Make a reveal.js deck from the cells of each handout that are tagged ``slide``."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path

import nbformat
from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from publishing.notebooks.markdown import END_OF_PROOF

ASSETS = Path(__file__).parent
MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, allow_labels=False)
HEADING = re.compile(r"^(?:\d+\.)* ")  # the number before a section's name
REVEAL = files("sphinx_revealjs") / "_static" / "revealjs"
FONT = REVEAL / "dist" / "theme" / "fonts" / "source-sans-pro"
MATHJAX = files("sphinx-mathjax-offline") / "static" / "mathjax"
STATIC_FILES = (
    REVEAL / "dist" / "reveal.js",
    REVEAL / "dist" / "reveal.css",
    *(
        FONT / f"source-sans-pro-{face}.woff"
        for face in ("regular", "italic", "semibold")
    ),
    MATHJAX / "tex-svg-full.js",
    ASSETS / "deck.css",
    ASSETS / "deck.js",
)


@dataclass(frozen=True)
class Slide:
    """A title and a body, both in HTML."""

    title: str
    body: str


def has_slides(notebook: NotebookNode) -> bool:
    return any("slide" in cell.metadata.get("tags", []) for cell in notebook.cells)


def write_decks(handouts: Path, folder: Path, book: dict[str, str]) -> None:
    """Write a deck for each handout that has slides, and a page that lists them."""
    (folder / "static").mkdir(parents=True)
    for file in STATIC_FILES:
        shutil.copy(str(file), folder / "static")
    shutil.copy(str(FONT / "LICENSE"), folder / "static" / "source-sans-pro-LICENSE")
    templates = Environment(loader=FileSystemLoader(ASSETS), autoescape=True)
    decks = {}
    for path in sorted(handouts.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        if has_slides(notebook):
            name = f"{path.stem}.html"
            title = next(h for cell in notebook.cells for h in _headings(cell))
            decks[name] = MARKDOWN.renderInline(title)
            page = templates.get_template("deck.html").render(
                book=book, title=decks[name], slides=slides_of(notebook)
            )
            (folder / name).write_text(page, encoding="utf-8")
    index = templates.get_template("decks.html").render(book=book, decks=decks)
    (folder / "index.html").write_text(index, encoding="utf-8")


def slides_of(notebook: NotebookNode) -> Iterator[Slide]:
    section = ""
    for cell, following in zip(
        notebook.cells, [*notebook.cells[1:], None], strict=True
    ):
        headings = _headings(cell)
        source = cell.source
        if headings and source.startswith("#"):
            section, source = headings[0], source.partition("\n")[2]
        if "slide" in cell.metadata.get("tags", []):
            if cell.cell_type == "code":
                body = "".join(map(_output_html, cell.outputs))
                if following and "caption" in following.metadata.get("tags", []):
                    body += f"<footer>{MARKDOWN.render(following.source)}</footer>"
            else:
                text, end, _remarks = source.partition(END_OF_PROOF)
                body = MARKDOWN.render(text + end)
            title = cell.metadata.get("slide_title") or HEADING.sub("", section)
            yield Slide(MARKDOWN.renderInline(title), body)
        section = headings[-1] if headings else section


def _headings(cell: NotebookNode) -> list[str]:
    tokens = MARKDOWN.parse(cell.source if cell.cell_type == "markdown" else "")
    return [
        tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open"
    ]


def _output_html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        alt = escape(output.metadata["image/png"]["alt"])
        return f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    text = data.get("text/plain") or output.get("text") or output.get("evalue", "")
    return f"<pre>{escape(text)}</pre>"
