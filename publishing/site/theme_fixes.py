"""Small repairs to the pages that the stock theme and extensions write."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx_proof.nodes import proof_node


def drop_thebe(
    app: Sphinx,
    page: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    """Remove Thebe, which the book does not use and whose scripts throw an error."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes}".lower()
    ]


def mark_proofs(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Set off the word "Proof", and give proofs a class that theorems do not share."""
    if app.builder.name != "html":
        return
    for proof in doctree.findall(proof_node):
        body = next(proof.findall(nodes.admonition))
        body["ids"], body["classes"] = [], ["proof-body"]
        opening = next(body.findall(nodes.Text))
        rest = nodes.Text(opening.removeprefix("Proof."))
        opening.parent.replace(opening, [nodes.strong(text="Proof."), rest])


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
        parts = nodes.Text(before), formula, nodes.Text(after)
        parent[at] = nodes.inline("", "", *parts, classes=["unbroken"])


def keep_colons(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """Napoleon reads a property's summary as "type: text", so give it an empty type."""
    if what == "property" and lines:
        lines[0] = f": {lines[0]}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("doctree-resolved", mark_proofs, priority=900)
    app.connect("doctree-resolved", tie_punctuation, priority=900)
    app.connect("autodoc-process-docstring", keep_colons, priority=400)
    app.add_js_file("book.js", loading_method="defer")
    return {"parallel_read_safe": True}
