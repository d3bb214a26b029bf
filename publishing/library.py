"""Ship ``lectures_lib`` with the site, and tell students how to install it."""

from pathlib import Path
from urllib.parse import quote

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

REQUIREMENTS = "requirements.txt"  # a lasting address for a wheel whose name changes
WHEEL_BUILDER = WheelBuilder(str(Path(__file__).resolve().parents[1]))
WHEEL = f"lectures_lib-{WHEEL_BUILDER.metadata.version}-py3-none-any.whl"


def build_wheel(app: Sphinx, error: Exception | None) -> None:
    if app.builder.name == "html" and error is None:
        folder = Path(app.outdir, "handouts")
        for older in folder.glob("*.whl"):
            older.unlink()
        list(WHEEL_BUILDER.build(directory=str(folder), versions=["standard"]))
        if app.config.html_baseurl:
            line = f"{_address(app, WHEEL)}\n"
            (folder / REQUIREMENTS).write_text(line, encoding="utf-8")


def _address(app: Sphinx, name: str) -> str:
    return f"{app.config.html_baseurl.rstrip('/')}/handouts/{quote(name)}"


def install_instructions(app: Sphinx) -> str:
    """What a handout says about installing the library, which is not on PyPI."""
    step = "run this once"
    theme = app.config.html_theme_options
    if app.config.html_baseurl:
        source = f"-r {_address(app, REQUIREMENTS)}"
    elif repository := theme["repository_url"]:
        source = f"git+{repository}@{theme['repository_branch']}"
    else:
        source = WHEEL
        step = (
            "download it from the site (*Library*, in the download menu of any page), "
            "put it beside this notebook (in Colab, upload it), and run this once"
        )
    return (
        "**To run this notebook** you need Python 3.11 or later and the course library "
        f"`lectures_lib`, which brings the data. To install it, {step} in a code cell:"
        f"\n\n```text\n%pip install {source}\n```\n\n"
        "If the course's library or data change, do so again and restart the kernel."
    )
