"""Let the reader pick an option of a self-check, and see its verdict and reason.

Options become radio buttons, and the style sheet shows the reply to the one that is
picked, so no script is needed. A question in any other form stays as it is.
"""

import re

from bs4 import Tag

from publishing.site.markup import element, quotation

LETTER = re.compile(r"\s*(?:Option\s+)?\(([a-z])\)")


def answer_back(page: Tag) -> None:
    for number, answer in enumerate(page.select(".self-check + .self-check-answer")):
        question = answer.find_previous_sibling()
        assert question
        items = question.select(":scope > ul:last-of-type > li")
        options = {_letter(item): item for item in items}
        remarks = answer.select(
            ":scope > :not(.admonition-title, ul), :scope > ul > li"
        )
        right = _letter(remarks[0]) if remarks else ""
        if "" in options or right not in options:
            continue
        choices = element("div", class_="choices", role="radiogroup")
        choices["aria-label"] = question.select(".admonition-title")[0].get_text()
        question.select(":scope > ul")[-1].replace_with(choices)
        for letter, option in options.items():
            button = element("input", type="radio", name=f"self-check-{number}")
            option.name = "span"
            for paragraph in option.select(":scope > p"):
                paragraph.unwrap()
            reply = _reply(letter == right, _reasons(letter, remarks))
            live = element("div", reply, **{"aria-live": "polite"})
            label = element("label", button, option)
            choices.append(element("div", label, live, class_="choice"))


def _letter(block: Tag) -> str:
    opening = LETTER.match(block.get_text())
    return opening[1] if opening else ""


def _reasons(letter: str, remarks: list[Tag]) -> list[Tag]:
    """The option's own list item, or else the paragraphs that discuss it."""
    own, speaking_of = [], ""
    for remark in remarks:
        speaking_of = _letter(remark) or speaking_of
        if speaking_of == letter:
            own.append(remark)
    if any(remark.name == "li" for remark in own):
        return own[1:] if own[0].name != "li" else own  # less "(c) is right."
    return own or [r for r in remarks if f"({letter})" in r.get_text()] or remarks


def _reply(is_right: bool, reasons: list[Tag]) -> Tag:
    verdict = element("p", "Right." if is_right else "Not quite.", class_="verdict")
    quoted = list(map(quotation, reasons))
    for item in (reason for reason in quoted if reason.name == "li"):
        item.name = "div"
        if letter := item.find("strong", string=LETTER):  # the option is just above
            letter.decompose()
    kind = "right" if is_right else "wrong"
    return element("div", verdict, *quoted, class_=f"reply {kind}")
