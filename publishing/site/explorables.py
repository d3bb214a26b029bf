"""Put explorables on the site: the still in the page, the script in a file apart."""

from importlib.resources import files
from pathlib import Path

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

LOADER = Path(__file__).with_suffix(".js")
STYLES = (
    files("lectures_lib") / "figures" / "explorable.css",
    Path(__file__).with_suffix(".css"),
)
FRAME = '<div class="explorable explorable-room" data-key="{data-key}" data-panels="{data-panels}">'  # noqa: E501


def split_outputs(app: Sphinx, doctree: nodes.document) -> None:
    """Rebuild each explorable's HTML around the picture that print uses."""
    for output in list(doctree.findall(nodes.container)):
        if output.get("mime_type") != "text/html":
            continue
        if still := output.parent.next_node(nodes.image):
            html = BeautifulSoup(output.astext(), "html.parser")
            if (root := html.select_one(".explorable")) and html.script:
                opening = nodes.raw("", FRAME.format_map(root.attrs), format="html")
                opening.attributes.update(key=root["data-key"], script=html.script.text)
                closing = nodes.raw("", "</div>", format="html")
                output[:] = [opening, still.deepcopy(), closing]


def write_scripts(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for node in doctree.findall(nodes.raw):
        if "script" in node:
            _write(app, f"explorables/{node['key']}.js", node["script"])


def add_style(app: Sphinx) -> None:
    if app.builder.name == "html":
        _write(app, "explorable.css", "".join(s.read_text("utf-8") for s in STYLES))
        app.add_css_file("explorable.css")


def _write(app: Sphinx, name: str, text: str) -> None:
    path = Path(app.outdir, "_static", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def setup(app: Sphinx) -> ExtensionMetadata:
    # In the page itself, so that it is there to report a connection that fails.
    app.add_js_file(None, body=LOADER.read_text("utf-8"), type="module")
    app.connect("builder-inited", add_style)
    app.connect("doctree-read", split_outputs, priority=400)  # before images are listed
    app.connect("doctree-resolved", write_scripts)
    return {"parallel_read_safe": True}
