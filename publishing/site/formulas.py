"""Typeset the site's mathematics while it is built."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

from publishing import PublishingError
from publishing.site.mathml import to_mathml

logger = logging.getLogger(__name__)


def check_formulas(app: Sphinx, doctree: nodes.document) -> None:
    """Report a bad formula as its page is read, while it still knows its place."""
    for formula in *doctree.findall(nodes.math), *doctree.findall(nodes.math_block):
        try:
            _mathml(formula)
        except PublishingError as error:
            logger.warning("%s", error, location=formula)
            formula[:] = []


def _mathml(formula: nodes.Element) -> str:
    # As in Sphinx, a blank line in a math directive starts another row.
    rows = filter(str.strip, formula.astext().split("\n\n"))
    return to_mathml(r"\\".join(rows), display=isinstance(formula, nodes.math_block))


def write_inline(writer: HTML5Translator, formula: nodes.math) -> None:
    start = writer.starttag(formula, "span", "", CLASS="math")
    writer.body.append(f"{start}{_mathml(formula)}</span>")
    raise nodes.SkipNode


def write_display(writer: HTML5Translator, formula: nodes.math_block) -> None:
    html = f'<div class="formula">{_mathml(formula)}</div>'
    if formula.get("number"):
        number = get_node_equation_number(writer, formula)
        html += f'<span class="eqno">({number})</span>'
    writer.body.append(f"{writer.starttag(formula, 'div', CLASS='math')}{html}</div>\n")
    raise nodes.SkipNode


def tie_punctuation(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Stop a line from breaking between a formula and the punctuation beside it."""
    if app.builder.name != "html":
        return
    for formula in list(doctree.findall(nodes.math)):
        parent, before, after = formula.parent, "", ""
        at = parent.index(formula)
        if at and isinstance(text := parent[at - 1], nodes.Text):
            parent[at - 1] = rest = nodes.Text(text.rstrip("([‘“"))
            before = text[len(rest) :]
        if at + 1 < len(parent) and isinstance(text := parent[at + 1], nodes.Text):
            parent[at + 1] = rest = nodes.Text(text.lstrip(",.;:!?)]’”-"))
            after = text[: len(text) - len(rest)]
        if before or after:
            parts = nodes.Text(before), formula, nodes.Text(after)
            parent[at] = nodes.inline("", "", *parts, classes=["unbroken"])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_html_math_renderer("mathml", (write_inline, None), (write_display, None))
    app.connect("doctree-read", check_formulas)
    app.connect("doctree-resolved", tie_punctuation, priority=900)
    return {"parallel_read_safe": True}
