"""Cut long formulas into pieces, since browsers will not wrap one ``<math>``."""

from bs4 import Tag

from publishing.site.markup import element

LONG = 18  # characters: a shorter formula fits any line
WIDE = 24  # a longer piece may have to scroll on a phone
SHORT = 3  # too little for a line of its own, as is "y ="
# Where to break, best first: at a wide space, at a relation, in a sum.
BREAKS = ({"1em", "2em"}, set("=<>≤≥≈∼≠→⇒⟹⟺"), set("+−"))
OPENING, CLOSING = set("([{⟨"), set(")]}⟩")


def break_long_formulas(page: Tag) -> None:
    for math in page.select(".math math"):
        if len(math.get_text()) > LONG:
            parts = list(math.find_all(recursive=False))
            math.replace_with(_pieces(parts, BREAKS, math.has_attr("display")))


def _pieces(parts: list[Tag], breaks: tuple[set[str], ...], display: bool) -> Tag:
    if not breaks or _length(parts) <= LONG:
        if display:
            return element("math", *parts, displaystyle="true")
        is_wide = _length(parts) > WIDE
        math = element("math", *parts)
        return element("span", math, class_="wide") if is_wide else math
    runs = _runs(parts, breaks[0], display)
    pieces = [_pieces(run, breaks[1:], display) for run in runs]
    if len(pieces) == 1:
        return pieces[0]
    parted = [part for piece in pieces for part in (element("wbr"), piece)]
    return element("span", *parted[1:], class_="pieces")


def _length(parts: list[Tag]) -> int:
    return sum(len(part.get_text()) for part in parts)


def _runs(parts: list[Tag], signs: set[str], display: bool) -> list[list[Tag]]:
    """Split outside brackets: before a sign in a display, and after one in a line."""
    runs: list[list[Tag]] = [[]]
    depth, in_norm = 0, False
    for part in parts:
        first = part.find(string=True) or ""  # which in )^2 is the bracket
        if part.name != "mrow":
            depth += (first in OPENING) - (first in CLOSING)
            in_norm ^= first in ("‖", "|")
        is_space = part.name == "mspace" and part.get("width") in signs
        is_sign = part.name == "mo" and first in signs and part.get("lspace") != "0"
        runs[-1].append(part)
        is_stub = len(runs) == 1 and _length(runs[0]) <= SHORT
        if (is_space or is_sign) and not (depth or in_norm or is_stub):
            if is_sign:
                part["form"] = "infix"  # to keep its spacing at the end of a piece
            runs.append([runs[-1].pop()] if is_sign and display else [])
    return [run for run in runs if run]
