"""Fit the cells' outputs to a narrow screen."""

import re
from pathlib import Path

from bs4 import Tag
from PIL import Image

from publishing.site.markup import element

COLUMNS = re.compile(r"\S {2,}\S.*\n.|\n.*\S {2,}\S")  # a gap, and a second line


def wrap_sentences(page: Tag) -> None:
    """Let printed text wrap, unless it is laid out in columns."""
    for printed in page.select(".cell_output pre"):
        if printed.css.closest(".traceback") or not COLUMNS.search(printed.get_text()):
            printed["class"] = "sentences"


def link_pictures(page: Tag) -> None:
    """Make each figure a link to itself, which static/zoom.js opens over the page."""
    for picture in page.select(":is(figure, .cell_output) img:not(a img)"):
        picture.wrap(element("a", class_="image-reference", href=str(picture["src"])))


def defer_pictures(page: Tag, originals: dict[str, Path]) -> None:
    """Fetch a picture when it nears the screen, and keep its room until then."""
    for picture in page.select("img[src$='.png'], img[src$='.jpg']"):
        if path := originals.get(Path(str(picture["src"])).name):
            with Image.open(path) as image:
                picture["width"], picture["height"] = map(str, image.size)
            picture["loading"] = "lazy"
