"""Draw one state of an explorable with matplotlib, for print and for plain viewers."""

import textwrap
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from ._axes import limits
from .marks import Mark, Panel
from .style import STYLE, WIDTH, to_png

POINTS_PER_PIXEL = 0.75


def still(
    panels: list[Panel], marks: list[Mark], heading: str
) -> tuple[bytes, dict[str, int]]:
    with plt.style.context(STYLE):
        figure = Figure(figsize=(WIDTH, 4.4 if len(panels) == 1 else 3.9))
        for i, panel in enumerate(panels):
            projection = None if panel.zlabel is None else "3d"
            ax = figure.add_subplot(1, len(panels), i + 1, projection=projection)
            for layer, mark in enumerate(marks):
                if mark.panel == i:
                    _draw(ax, mark, 2 + layer)
            _set_axes(ax, panel)
        entries = {
            label: handle
            for ax in figure.axes
            for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
        }
        if entries:
            columns = max(1, 60 // (max(map(len, entries)) + 5))
            figure.legend(
                entries.values(), entries, loc="outside lower center", ncols=columns
            )
        lines = [textwrap.fill(line, 76) for line in heading.splitlines()]
        figure.suptitle("\n".join(lines), fontsize=10, parse_math=False)
        return to_png(figure)


def _draw(ax: Any, mark: Mark, layer: int) -> None:
    size = mark.size * POINTS_PER_PIXEL
    look = {
        "color": mark.color,
        "alpha": mark.alpha,
        "label": mark.label,
        "zorder": layer,
    }
    if len(mark.coords) == 3:
        look |= {"clip_on": False, "in_layout": False}
    if mark.kind == "points":
        face, edge = ("none", 1.3) if mark.hollow else (mark.color, 0)
        ax.plot(*mark.coords, "o", ms=size, mfc=face, mew=edge, **look)
    elif mark.kind == "line":
        ax.plot(*mark.coords, "--" if mark.dashed else "-", lw=size, **look)
    elif mark.kind == "text":
        ax.text(
            *mark.coords[:, 0], mark.text, size=size, ha="center", va="center", **look
        )
    elif len(mark.coords) == 3:
        ax.add_collection3d(Poly3DCollection([mark.coords.T], lw=0, **look))
    else:
        ax.fill(*mark.coords, lw=0, **look)


def _set_axes(ax: Any, panel: Panel) -> None:
    ax.set(xlabel=panel.xlabel, ylabel=panel.ylabel, title=panel.title)
    if panel.xlog:
        ax.set_xscale("log")
    if panel.ylog:
        ax.set_yscale("log")
    if panel.xticks:
        ax.set_xticks(panel.xticks, [f"{tick:g}" for tick in panel.xticks])
        ax.set_xticks([], minor=True)
    ax.set(xlim=panel.xlim, ylim=panel.ylim)
    if panel.zlabel is not None:
        ax.set(zlabel=panel.zlabel, zlim=panel.zlim, proj_type="ortho")
        labelled = any((panel.xlabel, panel.ylabel, panel.zlabel))
        alone = ax.get_gridspec().ncols == 1
        ax.axis(labelled)
        # The scene spills out of its square axes; this keeps it from being cropped.
        ax.figure.add_artist(Line2D([0.05, 0.95], [0.5, 0.5], alpha=0))
        ax.set_box_aspect(
            np.ptp(limits(panel), axis=1), zoom=1 if labelled else 1.6 if alone else 1.1
        )
        ax.view_init(*panel.eye)
        ax.computed_zorder = False
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.set_ticks([])
            axis.labelpad = -12
            axis.set_pane_color("#f6f7f9")
