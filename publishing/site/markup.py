"""Making and copying HTML elements."""

from copy import copy

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

_FACTORY = BeautifulSoup("", "html.parser")


def element(tag: str, *children: PageElement | str, **attributes: str) -> Tag:
    """A new element, into which the children move. Write ``class`` as ``class_``."""
    names = {name.rstrip("_"): value for name, value in attributes.items()}
    made = _FACTORY.new_tag(tag, attrs=names)
    made.extend(children)
    return made


def quotation(original: Tag) -> Tag:
    """A copy to show elsewhere, without the ids and permalinks of the original."""
    quoted = copy(original)
    for link in quoted.select(".headerlink, a:has(> .viewcode-link)"):
        link.decompose()
    for part in quoted, *quoted.select("[id]"):
        part.attrs.pop("id", None)
    return quoted


def words(tag: Tag) -> str:
    return " ".join(quotation(tag).get_text().split())
