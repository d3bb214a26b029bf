"""Fold answers, solutions, optional proofs and hidden code in ``<details>``."""

from bs4 import Tag

from publishing.site.markup import element


def fold_boxes(page: Tag) -> None:
    for box in page.select(".admonition.dropdown, .toggle"):
        title = box.select_one(":scope > .admonition-title")
        if title is None:
            title = element("summary", "Show")
        for link in title.select("a"):  # the whole bar opens the box
            link.unwrap()
        title.name = "summary"
        if box.name in ("div", "aside"):
            box.name = "details"
        else:
            box = box.wrap(element("details"))
        box.insert(0, title)
        if "toggle-shown" in box.get_attribute_list("class"):
            box["open"] = ""


def quieten_hidden_code(page: Tag) -> None:
    """MyST-NB dresses hidden code as an admonition, which calls for attention."""
    for summary in page.select("details.hide > summary"):
        assert summary.parent
        summary.parent["class"] = "hidden-code"
        del summary["aria-label"]
        for prompt, state in zip(summary("p"), ("collapsed", "expanded"), strict=True):
            prompt.name, prompt["class"] = "span", state
