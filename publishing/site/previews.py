"""What a reference shows in place: the result, equation, figure or term it names."""

from bs4 import Tag

from publishing.site.markup import element, quotation

TARGETS = (
    ".admonition.proof, .admonition.exercise, div.math, figure, table, .work, "
    "dl.glossary > dt, dl.py > dt, aside.footnote"
)


def previews_of(page: Tag) -> dict[str, str]:
    """The HTML to show for each id on the page."""
    previews = {}
    for target in page.select(TARGETS):
        for labelled in target, *target.select(":scope > span[id]:empty"):
            if labelled.has_attr("id"):
                previews[str(labelled["id"])] = str(_preview(target))
    return previews


def _preview(target: Tag) -> Tag:
    if target.name == "figure":  # of an explorable, its still picture
        parts = target.select("img, table, figcaption")
        return element("figure", *map(quotation, parts), class_="cell_output")
    if target.name == "dt" and (meaning := target.find_next_sibling("dd")):
        opening = map(quotation, meaning.select(":scope > p", limit=1))
        return element("dl", quotation(target), element("dd", *opening))
    return quotation(target)
