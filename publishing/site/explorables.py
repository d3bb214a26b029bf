"""Put explorables on the site: native controls, driven by _static/explorable.js."""

import json
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.core.render import (
    MimeData,
    MimeRenderPlugin,
    NbElementRenderer,
    load_mime_renders,
)
from sphinx.application import Sphinx
from sphinx.util.osutil import copyfile
from sphinx.util.typing import ExtensionMetadata

PLOTLY = "application/vnd.plotly.v1+json"
EXPLORABLE = """
<div class="explorable">
  <div class="explorable-controls">{controls}</div>
  <div class="explorable-plot" role="img" aria-label="{alt}"
       style="--wide: {wide}px; --narrow: {narrow}px"><noscript>{alt}</noscript></div>
  <p class="explorable-readout" role="status">{readout}</p>
  <script type="application/json">{data}</script>
</div>"""
TURN = """
<label><span>Rotate the view</span>
<input class="explorable-turn" type="range" min="-180" max="180" step="10" value="0">
</label>"""


def control_html(control: dict[str, Any]) -> str:
    """A labelled slider or menu, whose value is a position in the control's options."""
    label, options, start = (
        escape(control["label"]),
        control["options"],
        control["start"],
    )
    if control["menu"]:
        items = "".join(
            f'<option value="{i}"{" selected" * (i == start)}>{escape(option)}</option>'
            for i, option in enumerate(options)
        )
        return f"<label><span>{label}</span><select>{items}</select></label>"
    shown = escape(options[start])
    return (
        f'<label><span>{label} <b aria-hidden="true">{shown}</b></span>'
        f'<input type="range" max="{len(options) - 1}" value="{start}"></label>'
    )


def explorable_html(figure: dict[str, Any], alt: str) -> str:
    meta = figure["layout"]["meta"]
    controls = "".join(map(control_html, meta["controls"]))
    return EXPLORABLE.format(
        controls=controls + TURN * ("scene" in figure["layout"]),
        alt=escape(alt),
        wide=meta["wide"]["height"],
        narrow=meta["narrow"]["height"],
        readout=escape(meta["readouts"][meta["start"]]),
        data=json.dumps(figure, separators=(",", ":")).replace("<", "\\u003c"),
    )


class ExplorableRenderer(MimeRenderPlugin):
    mime_priority_overrides = [("html", PLOTLY, 1)]

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        figure: Any = data.content
        if data.mime_type != PLOTLY or "meta" not in figure["layout"]:
            return None
        alt = data.cell_metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        return [nodes.raw(text=explorable_html(figure, alt), format="html")]


def copy_plotly(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name == "html" and error is None:
        source = files("plotly") / "package_data" / "plotly.min.js"
        copyfile(str(source), str(Path(app.outdir, "_static", "plotly.min.js")))


def setup(app: Sphinx) -> ExtensionMetadata:
    # MyST-NB fills this cached list from entry points, which a local extension lacks.
    load_mime_renders().append(ExplorableRenderer())
    app.add_js_file("explorable.js", loading_method="defer")
    app.connect("build-finished", copy_plotly)
    return {"parallel_read_safe": True}
