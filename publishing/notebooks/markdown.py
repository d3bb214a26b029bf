"""Write a resolved doctree as the plain Markdown that every notebook viewer shows."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from urllib.parse import urljoin

from docutils import nodes
from nbformat import NotebookNode
from sphinx.environment import BuildEnvironment
from sphinx_exercise.nodes import solution_node

from publishing.notebooks.exercises import tags
from publishing.numbering import box_title, number_of

# Viewers read a dollar sign as mathematics even when it is escaped, unless set apart.
ESCAPES = {ord(c): f"\\{c}" for c in "\\`*_|"} | {
    ord("$"): r"<span>\$</span>",
    ord("<"): "&lt;",
    ord("\n"): " ",
}


@dataclass(frozen=True)
class MarkdownWriter:
    env: BuildEnvironment
    page: str
    cells: list[NotebookNode]  # as they were run

    def blocks(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self.block, children)))

    def block(self, node: nodes.Node) -> str:
        match node:
            case nodes.Invisible() | nodes.system_message():
                return ""
            case solution_node():
                title = node[0].astext().partition(" (")[0]
                return folded(title, self.blocks(node.children[1:]))
            case nodes.container() if "cell_index" in node:
                return self.listing(node)
            case nodes.math_block():
                return self.equation(node)
            case nodes.literal_block():
                return _fenced(node.astext(), node.get("language", ""))
            case nodes.raw():
                return node.astext() if node["format"] == "html" else ""
            case nodes.paragraph() if node.next_node(nodes.math_block):
                return re.sub(r" *\n\n *", "\n\n", self.inlines(node.children)).strip()
            case nodes.rubric():
                return f"**{self.inlines(node.children)}**"
            case nodes.TextElement():
                return self.inlines(node.children).strip()
            case nodes.bullet_list() | nodes.enumerated_list():
                return self.items(node)
            case nodes.table():
                return self.table(node)
            case nodes.block_quote():
                return _quoted(self.blocks(node.children))
            case nodes.transition():
                return "---"
            case nodes.footnote():
                return f"<sup>{node[0].astext()}</sup> {self.blocks(node.children[1:])}"
            case nodes.image():
                return f"*Image on the site: {node.get('alt', '').translate(ESCAPES)}*"
            case nodes.Element() if isinstance(node, nodes.Admonition):
                return self.box(node)
        return self.blocks(node.children)

    def inlines(self, children: Iterable[nodes.Node]) -> str:
        return "".join(map(self.inline, children))

    def inline(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return node.astext().translate(ESCAPES)
            case nodes.math():
                return f"${_one_line(node.astext())}$"
            case nodes.math_block():
                return f"\n\n{self.equation(node)}\n\n"
            case nodes.literal() if "std-numref" not in node["classes"]:
                fence = "`` " if "`" in node.astext() else "`"
                return f"{fence}{node.astext()}{fence[::-1]}"
            case nodes.emphasis():
                return f"*{self.inlines(node.children)}*"
            case nodes.strong():
                return f"**{self.inlines(node.children)}**"
            case nodes.footnote_reference():
                return f"<sup>{node.astext()}</sup>"
            case nodes.raw():
                return self.block(node).strip()
            case nodes.reference():
                return self.link(node)
        return self.inlines(node.children)

    def link(self, node: nodes.reference) -> str:
        """A link where there is a full address, and otherwise only its text."""
        text, address = self.inlines(node.children), node.get("refuri", "")
        if address and (site := self.env.config.html_baseurl):
            address = urljoin(f"{site.rstrip('/')}/{self.page}.html", address)
        return f"[{text}](<{address}>)" if re.match(r"\w+:", address) else text

    def heading(self, title: nodes.title, level: int) -> str:
        anchor = f"#{title.parent['ids'][0]}" if level > 1 else ""
        number = self.env.toc_secnumbers.get(self.page, {}).get(anchor)
        prefix = "".join(f"{part}." for part in number) + " " if number else ""
        return f"{'#' * level} {prefix}{self.inlines(title.children)}"

    def caption(self, figure: nodes.figure) -> str:
        number = number_of(figure, self.env, self.page)
        text = self.blocks(figure.findall(nodes.caption))
        return f"**Figure {number}.** {text}" if text else ""

    def listing(self, node: nodes.container) -> str:
        """A code cell and its outputs as text, which nothing can run."""
        cell = self.cells[node["cell_index"]]
        parts = [] if "remove-input" in tags(cell) else [_fenced(cell.source, "python")]
        for output in cell.outputs:
            data = output.get("data", {})
            if png := data.get("image/png"):
                alt = output.metadata["image/png"]["alt"].translate(ESCAPES)
                alt = re.sub(r"[][]", r"\\\g<0>", alt)
                parts.append(f"![{alt}](data:image/png;base64,{''.join(png.split())})")
            else:
                text = output.get("text") or "".join(output.get("traceback", ""))
                parts.append(_fenced(data.get("text/plain", text), "text"))
        return "\n\n".join([*parts, *map(self.caption, node.findall(nodes.figure))])

    def equation(self, node: nodes.math_block) -> str:
        number = number_of(node, self.env, self.page)
        tag = rf" \tag{{{number}}}" if number else ""
        return f"$${_one_line(node.astext())}{tag}$$"

    def box(self, node: nodes.Element) -> str:
        title = self.inlines(box_title(node, self.env, self.page))
        body = self.blocks(c for c in node.children if not isinstance(c, nodes.title))
        if not title:
            return body
        if "dropdown" in node["classes"]:
            return folded(node[0].astext(), body)
        return _quoted(f"**{title}**\n\n{body}")

    def items(self, node: nodes.Element) -> str:
        items = []
        for number, item in enumerate(node.children, node.get("start", 1)):
            mark = "- " if isinstance(node, nodes.bullet_list) else f"{number}. "
            text = textwrap.indent(self.blocks(item.children), " " * len(mark))
            items.append(mark + text.lstrip())
        return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)

    def table(self, node: nodes.table) -> str:
        header, *body = [
            [_in_table(self.blocks(entry.children)) for entry in row.children]
            for row in node.findall(nodes.row)
        ]
        rows = [header, ["---"] * len(header), *body]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def folded(summary: str, body: str) -> str:
    return f"<details>\n<summary>{escape(summary)}</summary>\n\n{body}\n\n</details>"


def _fenced(text: str, language: str) -> str:
    return f"```{language}\n{text.rstrip()}\n```"


def _one_line(tex: str) -> str:
    """Viewers take the ">" of a quoted second line for part of the formula."""
    return " ".join(re.sub(r"(?<!\\)%.*", "", tex).split())


def _in_table(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\|", " ".join(text.split()))


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
