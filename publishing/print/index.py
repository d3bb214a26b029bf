"""Make the glossary the printed book's index: each entry ends in its page numbers."""

from collections import defaultdict

from docutils import nodes

from publishing.print.nodes import tex

KEY = (
    "The numbers that end an entry are the pages that use it; bold marks a definition."
)


def index_the_glossary(book: nodes.document) -> None:
    pages = defaultdict(list)
    for count, use in enumerate(list(book.findall(nodes.inline))):
        if "std-term" in use["classes"] and isinstance(
            link := use.parent, nodes.reference
        ):
            term = link.get("refid") or link["refuri"].rpartition("#")[2]
            font = r"\bfseries" if isinstance(link.parent, nodes.strong) else ""
            pages[term].append(rf"\termpage{{{font}}}{{use:{count}}}")
            label = tex(rf"\leavevmode\phantomsection\label{{use:{count}}}")
            link.parent.insert(link.parent.index(link), label)
    for glossary in list(book.findall(nodes.definition_list)):
        if "glossary" in glossary["classes"]:
            for entry in glossary.children:
                ids = [i for term in entry.findall(nodes.term) for i in term["ids"]]
                numbers = "".join(page for i in ids for page in pages[i])
                *_, last = entry.findall(nodes.paragraph)
                last += tex(rf"\termpages{{{numbers}}}")
            glossary.parent.insert(0, nodes.paragraph(text=KEY))
