"""The scripts, style sheets and fonts that the pages load, and their licences."""

import re
import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from fontTools.ttLib import TTFont
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from publishing.site.fonts import save_subset
from publishing.site.mathml import write_math_style

HERE = Path(__file__).parent
SCRIPTS = ("marks.js", "reading.js", "previews.js", "zoom.js")
# Thebe's scripts throw an error; <details> and marks.js do the work of the others.
UNUSED = re.compile("thebe|toggle(?:button|hint|open)|sphinx_highlight", re.I)
UNUSED_FILES = ("*thebe*", "togglebutton.*", "scripts/fontawesome.*", "*/*.map")
# Those that put files of their own in the site.
PACKAGES = (
    "myst-nb",
    "pydata-sphinx-theme",
    "pygments",
    "sphinx",
    "sphinx-book-theme",
    "sphinx-copybutton",
    "sphinx-design",
    "sphinx-exercise",
    "sphinx-proof",
)


def add_folders(app: Sphinx, config: Config) -> None:
    """The book's own files of the same names win."""
    config.templates_path = [*config.templates_path, str(HERE / "templates")]
    config.html_static_path = [str(HERE / "static"), *config.html_static_path]


def choose_assets(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Name the fonts to fetch early, and drop the files that no page needs."""
    context["fonts"] = ["math.woff"] + [
        f"fonts/{font.name}"
        for folder in app.config.html_static_path
        for font in sorted(Path(app.confdir, folder).glob("fonts/*.woff2"))
    ]
    for files in context["script_files"], context["css_files"]:
        files[:] = [
            f for f in files if not UNUSED.search(f"{f.filename}{f.attributes}")
        ]


def finish(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name != "html" or error:
        return
    static = app.outdir / "_static"
    pages = (app.outdir / f"{name}.html" for name in {*app.env.found_docs, "search"})
    html = "".join(page.read_text(encoding="utf-8") for page in pages)
    write_math_style(static, html)
    _write_icons(static, html)
    _write_licences(static / "licences")
    for pattern in UNUSED_FILES:
        for path in static.glob(pattern):
            path.unlink()


def _write_icons(static: Path, html: str) -> None:
    """Cut the theme's icon font down to what the pages and style sheets name."""
    theme = (static / "styles/pydata-sphinx-theme.css").read_text(encoding="utf-8")
    names = set(re.findall(r"\bfa-[\w-]+", html))
    icons = re.findall(r'--pst-icon[\w-]*:"(.)"', theme) + [
        chr(int(code, 16))
        for selectors, code in re.findall(r'(\.fa-[^{}]*){content:"\\(\w+)"', theme)
        if names & set(re.findall(r"fa-[\w-]+", selectors))
    ]
    font = TTFont(static / "vendor/fontawesome/webfonts/fa-solid-900.ttf")
    save_subset(font, "".join(icons), static / "icons.woff")


def _write_licences(folder: Path) -> None:
    shutil.copytree(HERE / "licences", folder, dirs_exist_ok=True)
    for name in PACKAGES:
        files = distribution(name).files or []
        licence = next(file for file in files if re.search("info/.*LICEN", str(file)))
        shutil.copyfile(licence.locate(), folder / f"{name}.txt")


def setup(app: Sphinx) -> ExtensionMetadata:
    for script in SCRIPTS:
        app.add_js_file(script, loading_method="defer")
    for sheet in "math.css", "site.css":
        app.add_css_file(sheet, priority=700)
    app.connect("config-inited", add_folders)
    app.connect("html-page-context", choose_assets, priority=900)
    app.connect("build-finished", finish, priority=900)
    return {"parallel_read_safe": True}
