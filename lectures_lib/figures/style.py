"""One look for every figure, with colours that keep their meaning through the book."""

from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from PIL import Image

# Hues from Okabe and Ito's colour-blind-safe palette, with greys.
INK = "#22272e"  # text
GUIDE = "#a9b1ba"  # reference lines, and curves in the background
DATA = "#66707c"  # observations and simulated histograms
THEORY = INK  # the truth, or an exact law
SMALL = "#e69f00"  # the smaller (null) model
LARGE = "#0072b2"  # the larger model, or the only one
HIGHLIGHT = "#d55e00"  # the point or tail under discussion
LOO = "#0072b2"
GCV = "#e69f00"
AIC = "#009e73"
KFOLD = "#cc79a7"
BIC = "#56b4e9"
CYCLE = (LARGE, SMALL, AIC, KFOLD, BIC, HIGHLIGHT)  # groups with no fixed colour

GRID = "#e9ecef"
WIDTH = 6.2  # inches: at this width the text is still legible on a phone

STYLE = {
    "figure.figsize": (WIDTH, 3.7),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "font.size": 11,
    "text.color": INK,
    "axes.prop_cycle": f"cycler(color={list(CYCLE)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GUIDE,
    "axes.labelcolor": INK,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.formatter.min_exponent": 5,  # 0.01 and 200 on a log axis: exponents are tiny
    "grid.color": GRID,
    "xtick.color": GUIDE,
    "ytick.color": GUIDE,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "lines.linewidth": 2,
    "lines.markersize": 4.5,
    "scatter.edgecolors": "none",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.handlelength": 1.6,
    "legend.columnspacing": 1.2,
}


def to_png(figure: Figure, dpi: int = 200) -> tuple[bytes, dict[str, int]]:
    """A sharp but small PNG of a figure, and the width in pixels to show it at."""
    full, small = BytesIO(), BytesIO()
    figure.savefig(full, format="png", dpi=dpi, bbox_inches="tight", pad_inches=0.05)
    image = Image.open(full).convert("RGB")
    indexed = image.quantize(255, Image.Quantize.FASTOCTREE)
    # The quantiser averages white with its neighbours, which would tint the paper.
    palette = indexed.getpalette() or []
    indexed.putpalette([255 if level > 250 else level for level in palette])
    indexed.save(small, format="png", optimize=True)
    return small.getvalue(), {"width": 100 * image.width // dpi}


def use_style() -> None:
    """Give figures and tables the book's look. Call it at the top of a notebook."""
    plt.style.use(STYLE)
    pd.set_option("display.precision", 3)
    if InteractiveShell.initialized():
        # Starting the backend installs its own PNG writer, so start it before ours.
        plt.close(plt.figure())
        display: Any = InteractiveShell.instance().display_formatter
        display.formatters["image/png"].for_type(Figure, to_png)
