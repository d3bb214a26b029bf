"""Fix a panel's axes over all states, and round its marks to what a screen can show."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .marks import Limits, Mark, Panel


def limits(panel: Panel) -> list[Limits]:
    """The limits of each axis of a panel that `fix_limits` has completed."""
    return [lim for lim in (panel.xlim, panel.ylim, panel.zlim) if lim is not None]


def fix_limits(panel: Panel, marks: list[Mark]) -> Panel:
    """Fill in the limits that the author left out, so that they hold all the marks."""
    axes = "xy" if panel.zlabel is None else "xyz"
    for mark in marks:
        if len(mark.coords) != len(axes):
            raise ValueError(
                f"panel {mark.panel} has {len(axes)} axes, "
                f"but a {mark.kind} mark on it has {len(mark.coords)} coordinates"
            )
    found = {}
    extents = [_corners(m) if m.kind == "bars" else m.coords for m in marks]
    for row, (axis, log) in enumerate(zip(axes, _logs(panel), strict=False)):
        values = np.concatenate([[], *(coords[row] for coords in extents)])
        low, high = getattr(panel, f"{axis}lim") or _holding(values, log)
        if not 0 < abs(high - low) < np.inf or (log and min(low, high) <= 0):
            kind = "log axis" if log else "axis"
            raise ValueError(f"the {axis} {kind} cannot run from {low} to {high}")
        found[f"{axis}lim"] = (low, high)
    return replace(
        panel, xlim=found["xlim"], ylim=found["ylim"], zlim=found.get("zlim")
    )


def place(mark: Mark, panel: Panel) -> Mark:
    """Turn a rule into a line and bars into a polygon, and round the result."""
    lims = limits(panel)
    if mark.kind == "hline":
        mark = replace(
            mark, kind="line", coords=np.array([lims[0], mark.coords[1].repeat(2)])
        )
    elif mark.kind == "vline":
        mark = replace(
            mark, kind="line", coords=np.array([mark.coords[0].repeat(2), lims[1]])
        )
    elif mark.kind == "bars":
        mark = replace(mark, kind="polygon", coords=_corners(mark))
    rows = zip(mark.coords, lims, _logs(panel), strict=False)
    return replace(mark, coords=np.array([_rounded(*row) for row in rows]))


def _logs(panel: Panel) -> tuple[bool, bool, bool]:
    return panel.xlog, panel.ylog, False


def _corners(bars: Mark) -> NDArray[np.float64]:
    """The four corners of each bar, and a gap before the next."""
    x, height = bars.coords
    half = 0.45 * (np.ptp(x) / (x.size - 1) if x.size > 1 else 1)
    xs = x[:, None] + half * np.array([-1, -1, 1, 1, np.nan])
    return np.array([xs.ravel(), np.outer(height, [0, 1, 1, 0, np.nan]).ravel()])


def _holding(values: NDArray[np.float64], log: bool) -> Limits:
    values = np.log10(values[values > 0]) if log else values
    values = values[np.isfinite(values)]
    if not values.size:
        raise ValueError(
            "a panel has nothing to show: give it marks, or set its limits"
        )
    low, high = values.min(), values.max()
    margin = 0.05 * (high - low) or 0.5
    ends = np.array([low - margin, high + margin])
    low, high = _rounded(10**ends if log else ends, (ends[0], ends[1]), log)
    return float(low), float(high)


def _rounded(
    values: NDArray[np.float64], lim: Limits, log: bool
) -> NDArray[np.float64]:
    """Keep about four digits."""
    values = np.where(np.isfinite(values), values, np.nan)
    if log:
        return np.array([float(f"{value:.4g}") for value in values])
    decimals = 3 - round(np.log10(abs(lim[1] - lim[0])) - 0.5)
    return values.round(decimals)
