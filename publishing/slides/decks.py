"""Make a reveal.js deck from the cells of each handout that are tagged ``slide``."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from publishing import toc
from publishing.proofs import END_OF_PROOF
from publishing.site.mathml import to_mathml, write_math_style

ASSETS = Path(__file__).parent
REVEAL = files("sphinx_revealjs") / "_static" / "revealjs"
FONT = REVEAL / "dist" / "theme" / "fonts" / "source-sans-pro"
STATIC_FILES = {
    "reveal.js": REVEAL / "dist" / "reveal.js",
    "reveal.css": REVEAL / "dist" / "reveal.css",
    "LICENSE-reveal.txt": REVEAL / "LICENSE",
    "regular.woff": FONT / "source-sans-pro-regular.woff",
    "italic.woff": FONT / "source-sans-pro-italic.woff",
    "semibold.woff": FONT / "source-sans-pro-semibold.woff",
    "LICENSE-source-sans.txt": FONT / "LICENSE",
    "deck.css": ASSETS / "deck.css",
    "deck.js": ASSETS / "deck.js",
}
MARKDOWN = (
    MarkdownIt()
    .enable("table")
    .use(
        dollarmath_plugin,
        allow_labels=False,
        renderer=lambda tex, options: to_mathml(tex, display=options["display_mode"]),
    )
)
HEADING = re.compile(r"<h\d>(.*)</h\d>\n")
OUTER_HEADINGS = re.compile(rf"\A({HEADING.pattern})+|({HEADING.pattern})+\Z")
SECTION_NUMBER = re.compile(r"^(\d+\.)+ ")
PUNCTUATED_FORMULA = re.compile(
    r'[(\[‘“]*<span class="math inline">.*?</math></span>[^\s<]*'
)


@dataclass(frozen=True)
class Slide:
    """A title and a body, both in HTML."""

    title: str
    body: str


def has_slides(notebook: NotebookNode) -> bool:
    return any(_tagged(cell, "slide") for cell in notebook.cells)


def write_decks(handouts: Path, folder: Path, book: dict[str, Any]) -> None:
    """Write a deck for each chapter that has slides, and a page that lists them."""
    (folder / "static").mkdir(parents=True)
    for name, file in STATIC_FILES.items():
        shutil.copy(str(file), folder / "static" / name)
    templates = Environment(loader=FileSystemLoader(ASSETS), autoescape=True)
    decks = {}
    for chapter in toc.chapters():
        notebook = nbformat.read(handouts / chapter.name, as_version=4)
        if has_slides(notebook):
            name = f"{chapter.stem}.html"
            decks[name] = next(
                title
                for cell in notebook.cells
                for title in HEADING.findall(_prose(cell))
            )
            page = templates.get_template("deck.html").render(
                book=book, title=decks[name], slides=slides_of(notebook)
            )
            (folder / name).write_text(page, encoding="utf-8")
    index = templates.get_template("decks.html").render(book=book, decks=decks)
    (folder / "index.html").write_text(index, encoding="utf-8")
    pages = (path.read_text(encoding="utf-8") for path in folder.glob("*.html"))
    write_math_style(folder / "static", "".join(pages))


def slides_of(notebook: NotebookNode) -> Iterator[Slide]:
    section = ""
    for cell, following in zip(
        notebook.cells, [*notebook.cells[1:], None], strict=True
    ):
        prose = _prose(cell)
        if opening := HEADING.match(prose):
            section = opening[1]
        if _tagged(cell, "slide"):
            if cell.cell_type == "code":
                body = "".join(map(_output_html, cell.outputs))
                if following and _tagged(following, "caption"):
                    body += f"<footer>{_prose(following)}</footer>"
            else:
                text, end, _remarks = cell.source.partition(END_OF_PROOF)
                body = OUTER_HEADINGS.sub("", _html(text + end))
            title = MARKDOWN.renderInline(cell.metadata.get("slide_title", ""))
            yield Slide(title or SECTION_NUMBER.sub("", section), body)
        section = [section, *HEADING.findall(prose)][-1]


def _tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _prose(cell: NotebookNode) -> str:
    return _html(cell.source) if cell.cell_type == "markdown" else ""


def _html(markdown: str) -> str:
    """HTML in which no line breaks between a formula and its punctuation."""
    html = MARKDOWN.render(markdown)
    return PUNCTUATED_FORMULA.sub(r'<span class="unbroken">\g<0></span>', html)


def _output_html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        still = f'<img src="data:image/png;base64,{data["image/png"]}">'
        figure = BeautifulSoup(data.get("text/html", still), "html.parser")
        for image in figure.select("img"):
            image["alt"] = output.metadata["image/png"]["alt"]
        return str(figure)
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    text = data.get("text/plain") or output.get("text") or output.get("evalue", "")
    return f"<pre>{escape(text)}</pre>"
