"""Cite as "Akaike (1974)", from a list of works in the order of their authors."""

from dataclasses import dataclass, field
from typing import Any

import pybtex.plugin
import sphinxcontrib.bibtex.plugin
from docutils import nodes
from pybtex.style.formatting.plain import Style
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata
from sphinxcontrib.bibtex.citation_target import parse_citation_targets
from sphinxcontrib.bibtex.style.referencing import BracketStyle, format_references
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle
from sphinxcontrib.bibtex.style.template import SphinxReferenceInfo


def _round() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


@dataclass
class AuthorYear(AuthorYearReferenceStyle):
    bracket_textual: BracketStyle = field(default_factory=_round)
    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_year: BracketStyle = field(default_factory=_round)


class SurnameFirst(Style):  # type: ignore[misc]
    default_name_style = "lastfirst"


class DropLabels(SphinxPostTransform):
    """List each work as a paragraph, without the number that no citation shows."""

    default_priority = 8  # once the list is made, and before LaTeX moves it

    def run(self, **kwargs: Any) -> None:
        for work in list(self.document.findall(nodes.citation)):
            text = next(work.findall(nodes.paragraph))
            anchor = rf"\hypertarget{{cite.{work['docname']}:{work['ids'][0]}}}{{}}"
            text.insert(0, nodes.raw("", anchor, format="latex"))
            text["classes"].append("work")
            work.replace_self(text)


def as_text(app: Sphinx, citation: nodes.Element) -> str:
    """A citation's words, for a course that has no list of works to link to."""
    domain: Any = app.env.get_domain("cite")
    entries, page = domain.bibdata.data.entries, citation["refdoc"]
    works = []
    for key, pre, post in parse_citation_targets(citation["reftarget"]):
        if key in entries:
            link = SphinxReferenceInfo(app.builder, page, page, "", None, pre, post)
            works.append((entries[key], None, link))
        else:
            message = f"could not find bibtex key {key!r}"
            logging.getLogger(__name__).warning(message, location=citation)
    text = format_references(domain.reference_style, citation["reftype"], works)
    return "".join(node.astext() for node in text.render(domain.backend))


def setup(app: Sphinx) -> ExtensionMetadata:
    pybtex.plugin.register_plugin("pybtex.style.formatting", "book", SurnameFirst)
    sphinxcontrib.bibtex.plugin.register_plugin(
        "sphinxcontrib.bibtex.style.referencing", "book", AuthorYear
    )
    app.add_post_transform(DropLabels)
    return {"parallel_read_safe": True}
