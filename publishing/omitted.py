"""The words that stand for a reference into a page that the course leaves out."""

import re
from collections.abc import Iterator
from pathlib import Path

from publishing.sources import cells_of, directives_in, title_of


def name_of(page: Path) -> str:
    kind = "chapter" if page.suffix == ".ipynb" else "page"
    title = re.sub(r"[$*`]", "", title_of(page)).replace("'", "’")
    return f"the omitted {kind} “{title}”"


def targets_in(page: Path) -> Iterator[tuple[str, str]]:
    """Each name that a reference may use, and the kind of thing that it names."""
    for cell in cells_of(page):
        if name := cell.metadata.get("mystnb", {}).get("figure", {}).get("name"):
            yield name, "figure"
        text = cell.source if cell.cell_type == "markdown" else ""
        for label in re.findall(r"\$\$ *\((\S+)\)", text):
            yield label, "equation"
        for label in re.findall(r"(?m)^\((\S+)\)=", text):
            yield label, "section"
        for name in re.findall(r"(?m)^\W*auto\w+:: *(?:\w+\.)*(\w+)", text):
            yield name, "code"
        for directive in directives_in(text):
            kind = directive.name.removeprefix("prf:").replace("math", "equation")
            if label := directive.options.get("label", directive.options.get("name")):
                yield label, kind
            if kind == "bibliography":
                yield kind, kind
            if kind == "glossary":
                for term in re.findall(r"(?m)^\S.*", directive.body):
                    yield term.strip(), "term"
