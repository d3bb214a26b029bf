"""An explorable as self-contained HTML: a still, and a script that enlivens it."""

import json
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from ._axes import limits
from .marks import Mark, Panel
from .style import GRID, GUIDE

STYLE_SHEET = files(__package__).joinpath("explorable.css").read_text("utf-8")
SCRIPT = files(__package__).joinpath("explorable.js").read_text("utf-8")
# Without mathjax_ignore, JupyterLab would typeset the words between two dollar signs.
HTML = """<style>{style}</style>
<div class="explorable mathjax_ignore" data-key="{key}" data-panels="{panels}">
<img alt="{alt}" width="{width}" src="data:image/png;base64,{png}">
<p>Run the notebook to use this figure’s controls.</p></div>
<script>
document.querySelectorAll('[data-key="{key}"]:not(.ready)').forEach((root) => {{
{script}explore(root, {figure});
}});
</script>"""


def describe(
    panels: list[Panel], states: list[list[Mark]], readouts: list[str]
) -> dict[str, Any]:
    """What explorable.js draws. A mark that many states share is written once."""
    numbers: dict[str, int] = {}
    numbered = [
        [numbers.setdefault(_written(mark), len(numbers)) for mark in marks]
        for marks in states
    ]
    return {
        "panels": [{"title": p.title, "eye": p.eye, "axes": _axes(p)} for p in panels],
        "marks": [json.loads(mark) for mark in numbers],
        "states": [
            {"marks": marks, "readout": readout}
            for marks, readout in zip(numbered, readouts, strict=True)
        ],
        "colors": {"grid": GRID, "axis": GUIDE},
    }


def html(figure: dict[str, Any], png: str, width: int, alt: str) -> str:
    data = _json(figure).replace("<", "\\u003c")
    return HTML.format(
        style=STYLE_SHEET,
        key=sha256((SCRIPT + data).encode()).hexdigest()[:16],
        panels=len(figure["panels"]),
        alt=escape(alt),
        width=width,
        png=png,
        script=SCRIPT,
        figure=data,
    )


def _axes(panel: Panel) -> list[dict[str, Any]]:
    x, y, *z = limits(panel)
    return [
        {"label": panel.xlabel, "lim": x, "log": panel.xlog, "at": panel.xticks},
        {"label": panel.ylabel, "lim": y, "log": panel.ylog},
        *({"label": panel.zlabel, "lim": lim} for lim in z),
    ]


def _written(mark: Mark) -> str:
    coords = [[None if np.isnan(v) else v for v in at] for at in mark.coords.T.tolist()]
    look = {name: value for name, value in vars(mark).items() if name != "coords"}
    return _json(look | {"coords": coords, "color": to_hex(mark.color, True)})


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    return np.asarray(value).tolist()
