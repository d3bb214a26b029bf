"""Read a page's source without building it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from publishing import PublishingError


@dataclass
class Directive:
    name: str
    argument: str
    options: dict[str, str]
    body: str
    cell: int

    def has_class(self, name: str) -> bool:
        return name in self.options.get("class", "").split()


def read_notebook(path: Path) -> NotebookNode:
    """The notebook, or an error that says where its file is malformed."""
    try:
        text = path.read_text(encoding="utf-8")
        json.loads(text)
        notebook: NotebookNode = nbformat.reads(text, as_version=4)
    except json.JSONDecodeError as error:
        line = text.split("\n")[error.lineno - 1]
        hint = r" In a text editor, type each backslash twice: \\hat."
        raise PublishingError(
            f"{path.as_posix()}, line {error.lineno}: this is not valid JSON "
            f"({error.msg}).{hint * ('escape' in error.msg)}\n    {line.strip()[:200]}"
        ) from None
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        raise PublishingError(f"{path.as_posix()} cannot be read: {reason}") from None
    return notebook


def cells_of(path: Path) -> list[NotebookNode]:
    """A notebook's cells. Any other page is one cell of Markdown."""
    if path.suffix == ".ipynb":
        return list(read_notebook(path).cells)
    return [nbformat.v4.new_markdown_cell(path.read_text(encoding="utf-8"))]


def title_of(path: Path) -> str:
    """The page's first heading, in Markdown."""
    text = "\n".join(c.source for c in cells_of(path) if c.cell_type == "markdown")
    heading = re.search(r"(?m)^#+ +(.*\S)", text)
    return heading[1] if heading else path.stem


def prose_of(cell: NotebookNode) -> str:
    """A cell's Markdown, or the caption and alt text of its figure."""
    if cell.cell_type == "markdown":
        return str(cell.source)
    options = cell.metadata.get("mystnb", {})
    caption = options.get("figure", {}).get("caption", "")
    return f"{caption}\n\n{options.get('image', {}).get('alt', '')}".strip()


def directives_in(markdown: str, cell: int = 0) -> Iterator[Directive]:
    for token in MarkdownIt().parse(re.sub(r"(?m)^:{3,}", _as_tildes, markdown)):
        if token.type == "fence" and (head := re.match(r"{(.+?)}(.*)", token.info)):
            lines = re.match(r"(?::[\w-]+:.*\n)*", token.content)
            start = lines.end() if lines else 0
            options = re.findall(r"(?m)^:(\w+): *(.*?) *$", token.content[:start])
            body = token.content[start:].strip()
            yield Directive(head[1], head[2].strip(), dict(options), body, cell)
            yield from directives_in(body, cell)


def _as_tildes(fence: re.Match[str]) -> str:
    return "~" * len(fence[0])
