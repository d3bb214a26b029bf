"""Give references to chapters and sections the numbers that ``_toc.yml`` implies."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.typing import ExtensionMetadata


def section_name(env: BuildEnvironment, page: str, section: nodes.section) -> str:
    """Such as "Chapter 5" or "Section 5.6", or else its title."""
    is_page = not isinstance(section.parent, nodes.section)
    anchor = "" if is_page else f"#{section['ids'][0]}"
    if number := env.toc_secnumbers.get(page, {}).get(anchor):
        return f"{'Chapter' if is_page else 'Section'} {'.'.join(map(str, number))}"
    return f"“{section[0].astext()}”"


class NumberReferences(SphinxPostTransform):
    default_priority = 5  # before MyST and Sphinx resolve them

    def run(self, **kwargs: Any) -> None:
        for reference in list(self.document.findall(addnodes.pending_xref)):
            if reference["reftype"] == "numref" and not reference["refexplicit"]:
                self.number_section(reference)

    def number_section(self, reference: addnodes.pending_xref) -> None:
        """Sphinx would leave the number out in print."""
        labels = self.env.domaindata["std"]["anonlabels"]
        page, anchor = labels.get(reference["reftarget"], ("", ""))
        target = page and self.env.get_doctree(page).ids.get(anchor)
        if isinstance(target, nodes.section):
            reference["reftype"], reference["refexplicit"] = "ref", True
            reference[:] = [nodes.inline(text=section_name(self.env, page, target))]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_post_transform(NumberReferences)
    return {"parallel_read_safe": True}
