"""Cut a page into the passages that static/search.js looks through."""

from collections.abc import Iterator
from typing import TypedDict

from bs4 import Tag

from publishing.site.markup import quotation, words

HEADINGS = ["h1", "h2", "h3", "h4"]
BLOCKS = f"{', '.join(HEADINGS)}, dt[id], p, tr, .cell_input pre"
# Tables of contents, answers, plumbing, and the parts of a block that is taken whole.
LEFT_OUT = (
    ".toctree-wrapper, .self-check, .self-check-answer, .hidden-code, .explorable, "
    ".cell_output table, td, th"
)
ASIDES = ".solution, .exercise, .cell_input, .work, dl.py"
# The kinds of definition. Where two apply to a name, the later one holds.
DEFINITIONS = {
    "bold": "strong",
    "library": "dt.py",
    "glossary": "dl.glossary > dt",
    "term": "strong .std-term",
}


class Passage(TypedDict):
    url: str
    place: str  # the chapter and section
    title: str  # the heading, if the passage is one
    html: str
    defines: dict[str, str]  # the kind of definition, by name
    aside: bool


def passages_of(page: Tag, address: str) -> Iterator[Passage]:
    """Also numbers each passage in the page, so that a hit can be found again."""
    left_out = {id(block) for part in page.select(LEFT_OUT) for block in part(True)}
    chapter = [words(heading) for heading in page.select("h1", limit=1)]
    blocks = (block for block in page.select(BLOCKS) if id(block) not in left_out)
    for number, block in enumerate(blocks):
        heading = _heading_over(block)
        anchor = heading if heading.name == "dt" else heading.parent
        assert anchor
        is_title = block is heading or block.css.match(".admonition-title")
        opening = block.find_next("p") if is_title else block
        excerpt = _inside(opening) if opening else ""
        if is_title and block is not heading:
            excerpt = f"<b>{_inside(block)}.</b> {excerpt}"
        name = _name(heading)
        yield Passage(
            url=f"{address}?at={number}#{anchor.get('id', '')}",
            place=" › ".join(dict.fromkeys([*chapter, name])),
            title=(name if block is heading else words(block)) if is_title else "",
            html=excerpt,
            defines=_defined_by(block),
            aside=bool(block.css.closest(ASIDES)),
        )
        block["data-passage"] = str(number)


def _heading_over(block: Tag) -> Tag:
    """The heading of the block's section, or the term whose entry it is in."""
    for part in block, *block.parents:
        if part.name in HEADINGS or (part.name == "dt" and part.has_attr("id")):
            return part
        if part.name == "dd" and (term := part.find_previous_sibling("dt", id=True)):
            return term
        if part.name == "section" and (found := part.find(HEADINGS, recursive=False)):
            return found
    return block


def _name(heading: Tag) -> str:
    if heading.css.match("dt.py"):
        return str(heading["id"]).removeprefix("lectures_lib.")
    return words(heading)


def _inside(block: Tag) -> str:
    """The block's text, mathematics and emphasis, without its links."""
    quoted = quotation(block)
    for part in quoted.select(
        "a, p, td, th, span:not(.math, .pieces, .wide, .unbroken)"
    ):
        part.append(" · " if part.css.match(":is(td, th):not(:last-child)") else "")
        part.unwrap()
    html = quoted.decode_contents().strip()
    return f"<code>{html}</code>" if block.name == "pre" else html


def _defined_by(block: Tag) -> dict[str, str]:
    names = {}
    for kind, selector in DEFINITIONS.items():
        for part in [block] if block.css.match(selector) else block.select(selector):
            names[name := _name(part)] = kind
            if kind == "library":  # Fit.leverage is also plain leverage
                names[name.rpartition(".")[2]] = kind
            if kind == "term" and (link := part.find_parent("a")):  # in its plain form
                names[str(link["href"]).partition("#term-")[2]] = kind
    return names
