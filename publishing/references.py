"""Make references follow ``_toc.yml``: renumbered, or else as plain words."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.utils import get_source_line
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join, logging
from sphinx.util.typing import ExtensionMetadata

from publishing import citations, omitted, toc

# The number in a link such as "Chapter 2", "2" or "2. The F-test".
NUMBER = re.compile(r"(?i)(?<=\bchapter\s)\d+\b|^\d+(?=$|\. )")
# Each reference that became words: the omitted page, and the reference's file and line.
TO_OMITTED: set[tuple[Path, Path, int]] = set()


def section_name(env: BuildEnvironment, page: str, section: nodes.section) -> str:
    """Such as "Chapter 5" or "Section 5.6", or else its title."""
    is_page = not isinstance(section.parent, nodes.section)
    anchor = "" if is_page else f"#{section['ids'][0]}"
    if number := env.toc_secnumbers.get(page, {}).get(anchor):
        return f"{'Chapter' if is_page else 'Section'} {'.'.join(map(str, number))}"
    return f"“{section[0].astext()}”"


@cache
def targets(*pages: Path) -> dict[str, tuple[Path, str]]:
    return {
        name.lower(): (page, kind)
        for page in pages
        for name, kind in omitted.targets_in(page)
    }


class FollowContents(SphinxPostTransform):
    default_priority = 6  # before MyST and Sphinx resolve them

    def run(self, **kwargs: Any) -> None:
        self.omitted = toc.omitted()
        for reference in list(self.document.findall(addnodes.pending_xref)):
            if "doc" in (reference["refdomain"], reference["reftype"]):
                self.follow_page(reference)
            elif not self.is_defined(reference):
                self.follow_label(reference)
            elif reference["reftype"] == "numref" and not reference["refexplicit"]:
                self.number_section(reference)

    def follow_page(self, link: addnodes.pending_xref) -> None:
        page, text = link["reftarget"], link.astext()
        if link["reftype"] == "doc":
            page = docname_join(link["refdoc"], page)
        number = self.env.toc_secnumbers.get(page, {}).get("")
        numbered = NUMBER.search(text)
        for path in self.omitted:
            if path.with_suffix("").as_posix() == page:
                keeps_words = link["refexplicit"] and not numbered
                words = "omitted" if text.isdigit() else omitted.name_of(path)
                self.as_words(link, path, None if keeps_words else words)
        if numbered and number:
            for piece in list(link.findall(nodes.Text)):
                renumbered = NUMBER.sub(str(number[0]), piece, count=1)
                piece.parent.replace(piece, nodes.Text(renumbered))
        elif numbered and page in self.env.titles:
            link[:] = [nodes.inline(text=f"“{self.env.titles[page].astext()}”")]

    def is_defined(self, reference: addnodes.pending_xref) -> bool:
        label, data = reference["reftarget"], self.env.domaindata
        if reference["refdomain"] == "cite":
            return bool(data["cite"]["bibliographies"])
        return (
            label.lower() in data["std"]["anonlabels"]
            or label in data["math"]["objects"]
            or label in getattr(self.env, "proof_list", {})
        )

    def follow_label(self, reference: addnodes.pending_xref) -> None:
        label, domain = " ".join(reference["reftarget"].split()), reference["refdomain"]
        names = {"cite": ["bibliography"], "py": label.split(".")}.get(domain, [label])
        runs = self.env.nb_metadata  # type: ignore[attr-defined]
        stopped = [
            Path(self.env.doc2path(page, False))
            for page, data in runs.items()
            if not data.get("exec_data", {}).get("succeeded", True)
        ]
        if targets(*stopped).get(label.lower(), ("", ""))[1] == "figure":
            reference.replace_self(nodes.Text("…"))  # the cause has been reported
            return
        known = targets(*self.omitted)
        for page, kind in (known[n.lower()] for n in names if n.lower() in known):
            if kind == "bibliography":
                words = citations.as_text(self.app, reference)
            elif kind in ("term", "code") or _has_own_words(reference):
                words = None
            else:
                _drop_word_before(reference, kind)
                article = "an" if kind[0] in "aeiou" else "a"
                words = f"{article} {kind} in {omitted.name_of(page)}"
            self.as_words(reference, page, words)
            return
        if domain == "prf":  # whose own warning gives no cell
            message = f"undefined label: {label!r}"
            logging.getLogger(__name__).warning(message, location=reference)
            reference.replace_self(nodes.Text(label))

    def as_words(self, reference: nodes.Element, page: Path, words: str | None) -> None:
        """Put these words, or else the reference's own, in its place."""
        _, line = get_source_line(reference)
        file = Path(self.env.doc2path(reference.get("refdoc", self.env.docname), False))
        TO_OMITTED.add((page, file, line or 0))
        if words is None:
            reference.parent.replace(reference, reference.children)
            return
        if words != "omitted" and re.search(r"(^|[.?!]\s)\W*$", _before(reference)):
            words = words[0].upper() + words[1:]
        reference.parent.replace(reference, nodes.Text(words))

    def number_section(self, reference: addnodes.pending_xref) -> None:
        """Sphinx would leave the number out in print."""
        labels = self.env.domaindata["std"]["anonlabels"]
        page, anchor = labels.get(reference["reftarget"], ("", ""))
        target = page and self.env.get_doctree(page).ids.get(anchor)
        if isinstance(target, nodes.section):
            reference["reftype"], reference["refexplicit"] = "ref", True
            reference[:] = [nodes.inline(text=section_name(self.env, page, target))]


def _has_own_words(reference: nodes.Element) -> bool:
    return bool(reference["refexplicit"]) and reference["reftype"] != "numref"


def _before(node: nodes.Node) -> str:
    """The text that precedes a node in its paragraph."""
    parent = node.parent
    text = "".join(part.astext() for part in parent[: parent.index(node)])
    is_inline = issubclass(type(parent), nodes.Inline)
    return _before(parent) + text if is_inline else text


def _drop_word_before(reference: nodes.Element, kind: str) -> None:
    """So that "by equation (2.1)" does not become "by equation an equation in"."""
    if isinstance(text := reference.previous_sibling(), nodes.Text):
        rest = re.sub(rf"(?i)\b(the\s)?{kind}\s$", "", text)
        reference.parent.replace(text, nodes.Text(rest))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_post_transform(FollowContents)
    return {"parallel_read_safe": True}
