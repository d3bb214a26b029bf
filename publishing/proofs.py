"""How a proof opens and ends, in every edition.

A proof becomes a container of the class ``proof-body``, which opens with a bold
"Proof." or "Proof (optional)." and closes with END_OF_PROOF. Notebooks and slides
show that as it stands. Print and the site draw the mark; the site folds what is
optional.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx_proof.nodes import proof_node

END_OF_PROOF = "∎"


def open_and_close(app: Sphinx, doctree: nodes.document) -> None:
    for node in list(doctree.findall(proof_node)):
        body = node[0]
        optional = "optional" in body["classes"]
        classes = ["proof-body", *(c for c in body["classes"] if c != "proof")]
        proof = nodes.container("", *body.children, classes=classes)
        opening = next(proof.findall(nodes.Text))
        name = nodes.strong(text="Proof (optional)." if optional else "Proof.")
        rest = nodes.Text(opening.removeprefix("Proof."))
        opening.parent.replace(opening, [name, rest])
        last = proof[-1]
        if not isinstance(last, nodes.paragraph) or last.next_node(nodes.math_block):
            proof += (last := nodes.paragraph())
        last += nodes.inline(text=f" {END_OF_PROOF}", classes=["end-of-proof"])
        node.replace_self(proof)


def draw(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for mark in list(doctree.findall(nodes.inline)):
        if "end-of-proof" in mark["classes"]:
            mark[:] = [nodes.raw("", r"\proofend", format="latex")]
            if app.builder.name == "html":  # where the style sheet draws it
                _box(mark)


def _box(mark: nodes.inline) -> None:
    last, proof = mark.parent, mark.parent.parent
    last.remove(mark)
    if not last.children:
        proof.remove(last)
    box = nodes.admonition("", *proof.children)
    if "optional" in proof["classes"]:
        name = next(box.findall(nodes.strong))
        name.parent.remove(name)
        box.insert(0, nodes.title(text=name.astext().removesuffix(".")))
        box["classes"].append("dropdown")
    proof.replace_self(box)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", open_and_close)
    app.connect("doctree-resolved", draw, priority=400)  # once the handout is written
    return {"parallel_read_safe": True}
