"""Cut a font down to the characters that the pages use."""

import logging
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

logging.getLogger("fontTools").setLevel(logging.ERROR)  # or it lists every table


def save_subset(font: TTFont, characters: str, path: Path) -> None:
    """Save as WOFF, with the features by which a browser sets mathematics."""
    features = ["ccmp", "dtls", "flac", "kern", "ssty"]
    options = Options(layout_features=features, hinting=False, name_IDs=["*"])
    subsetter = Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(path)
