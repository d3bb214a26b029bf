"""Figures with controls. Every state is computed here, so they need no kernel."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from . import _live
from ._axes import fix_limits, place
from ._still import still
from .marks import Mark, Panel

MAX_STATES = 400


class Control:
    """A slider over numbers, or a menu of strings.

    Parameters
    ----------
    label : str
        What the reader sees beside the control.
    values : iterable
        The values to offer, in order.
    start : optional
        The value shown first, and in print. By default, the first.
    format : str
        How to write a number, as in ``format(value, ".2f")``.
    """

    def __init__(
        self, label: str, values: Iterable[Any], start: Any = None, format: str = "g"
    ) -> None:
        self.label, self.values = label, list(values)
        if len(self.values) < 2:
            raise ValueError(f"control {label!r} needs at least two values")
        self.menu = isinstance(self.values[0], str)

        def written(value: Any) -> str:
            return str(value) if self.menu else f"{round(value, 10) + 0:{format}}"

        self.options = [written(value) for value in self.values]
        if start is not None and written(start) not in self.options:
            raise ValueError(
                f"control {label!r} cannot start at {start!r}: it offers {self.options}"
            )
        self.start = 0 if start is None else self.options.index(written(start))


@dataclass(frozen=True, repr=False)
class Explorable:
    """What `explore` returns. As the last expression of a cell, it shows itself."""

    figure: dict[str, Any]
    png: bytes
    png_metadata: dict[str, int]
    heading: str

    def __repr__(self) -> str:
        return self.heading

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        png = b64encode(self.png).decode()
        html = _live.html(self.figure, png, self.png_metadata["width"], self.heading)
        bundle = {"text/html": html, "image/png": png}
        return bundle, {"image/png": self.png_metadata}


def explore(
    view: Callable[..., tuple[Sequence[Mark], str]],
    controls: Sequence[Control],
    panels: Sequence[Panel],
) -> Explorable:
    """Make a figure that the reader can change.

    Parameters
    ----------
    view : callable
        Takes a value of each control, in order, and returns the marks to draw and a
        line of plain text to show with them. It is called for every combination.
    controls : list of Control
    panels : list of Panel
        Drawn side by side, or one above another on a phone. One of them may be 3D.
    """
    shape = [len(control.values) for control in controls]
    if not 1 < np.prod(shape) <= MAX_STATES:
        raise ValueError(
            f"the controls give {np.prod(shape):g} states; use 2 to {MAX_STATES}"
        )
    if sum(panel.zlabel is not None for panel in panels) > 1:
        raise ValueError("only one panel may be 3D")
    views = [view(*values) for values in product(*(c.values for c in controls))]
    every_mark = [mark for marks, _ in views for mark in marks]
    if missing := {mark.panel for mark in every_mark} - set(range(len(panels))):
        raise ValueError(f"there is no panel {min(missing)}: panels are counted from 0")
    fixed = [
        fix_limits(panel, [mark for mark in every_mark if mark.panel == i])
        for i, panel in enumerate(panels)
    ]
    states = [[place(mark, fixed[mark.panel]) for mark in marks] for marks, _ in views]
    readouts = [readout for _, readout in views]
    start = int(np.ravel_multi_index([control.start for control in controls], shape))
    settings = "; ".join(f"{c.label}: {c.options[c.start]}" for c in controls)
    heading = f"{settings}\n{readouts[start]}"
    figure = _live.describe(fixed, states, readouts)
    figure["controls"] = [
        {"label": c.label, "options": _typeset(c), "start": c.start, "menu": c.menu}
        for c in controls
    ]
    return Explorable(figure, *still(fixed, states[start], heading), heading)


def _typeset(control: Control) -> list[str]:
    """A slider's numbers take a minus sign, as those on the axes do."""
    return [o if control.menu else o.replace("-", "−") for o in control.options]
