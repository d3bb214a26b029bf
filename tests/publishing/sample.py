"""A two-chapter book that uses each kind of markup, with the real settings."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from publishing import toc
from publishing.refresh import KERNEL_METADATA

ROOT = Path(__file__).parents[2]
CHAPTERS = [path.stem for path in toc.chapters(ROOT)]
REPOSITORY = "https://github.com/someone/course"
SLIDE = {"tags": ["slide"]}
TOC = """\
format: jb-book
root: book/index
parts:
  - caption: Only part
    numbered: 2
    chapters: [{file: book/00-first}, {file: book/01-second}]
  - caption: Enough pages for Sphinx to read them in parallel
    chapters: [{file: book/a}, {file: book/b}, {file: book/c}]
"""


def text(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def code(source, **metadata):
    return new_code_cell(source, metadata=metadata)


def figure(name, values, **metadata):
    return code(
        f"plt.plot({values})\nplt.show()",
        mystnb={
            "figure": {"name": name, "caption": f"The line {values}, or $y$."},
            "image": {"alt": "A <line>"},
        },
        **metadata,
    )


def first_chapter():
    return [
        text("# Ockham's triangle\n\nIt costs \\$5 & more."),
        code("import matplotlib.pyplot as plt\n\nside = 2**0.5"),
        text('## Results\n\nThe side is {eval}`f"{side:.3f}"`.', **SLIDE),
        text(
            "```{prf:theorem} Pythagoras in $n$ dimensions\n:label: thm-sides\n"
            "If $\\boldsymbol\\beta \\perp \\mathbf b$, then\n\n"
            "$$\na^2 + b^2\n= c^2.\n$$ (eq-sides)\n```",
            slide_title="The $n$ sides",
            **SLIDE,
        ),
        text("```{prf:proof}\nExpand {eq}`eq-sides`:\n\n1. once;\n2. twice.\n```"),
        figure("fig-line", [1, 2], **SLIDE),
        text("| Sign | Meaning |\n|---|---|\n| $\\lvert x\\rvert$ | size |"),
        text("```{admonition} Answer\n:class: dropdown self-check-answer\nYes.\n```"),
        text("```{exercise} Draw it\n:label: ex-draw\nDraw {numref}`fig-line`.\n```"),
        text(
            "```{solution-start} ex-draw\n:class: dropdown\n```\n\n"
            "A zeppelin drifts over seven purple mountains at dawn.",
            **SLIDE,
        ),
        code("hidden_product = 12345 * 6789\nprint('the product is', hidden_product)"),
        figure("fig-secret", [3, 1, 4]),
        text("```{solution-end}\n```"),
        text("```{exercise}\n:label: ex-prove\nProve {prf:ref}`thm-sides`.\n```"),
        text(
            "```{solution-start} ex-prove\n:class: dropdown\n```\n\n"
            "Every quokka knows that the cross term vanishes here.\n\n"
            "```{solution-end}\n```"
        ),
    ]


def second_chapter():
    return [
        text("# Second"),
        text(
            "See {prf:ref}`thm-sides`, {eq}`eq-sides`, {numref}`fig-line`, "
            "{ref}`ex-prove` and [Chapter 0](00-first.ipynb)."
        ),
        code("print('no slides', flush=True)\nprint('here')"),
    ]


def save(cells, path):
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL_METADATA), path)


def write_book(folder):
    for name in "lectures_lib", "book/_static":
        shutil.copytree(ROOT / name, folder / name)
    configure(folder)
    (folder / "_toc.yml").write_text(TOC)
    (folder / "book/index.md").write_text("# Front\n\nWelcome.\n\n## Map\n\nA map.\n")
    for name in "abc":
        (folder / f"book/{name}.md").write_text(f"# Appendix {name}\n")
    save(first_chapter(), folder / "book/00-first.ipynb")
    save(second_chapter(), folder / "book/01-second.ipynb")
    return folder


def python(folder, *arguments):
    """Run a module in the folder, with the folder's copy of the library."""
    return subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder), "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def publish(folder, *arguments):
    return python(folder, "publishing", *arguments)


def run_pytest(folder, *paths):
    options = "--nbval", "--nbval-current-env", "-o", "filterwarnings=error"
    return python(folder, "pytest", *options, *paths)


def build(folder, *arguments):
    run = publish(folder, *arguments)
    assert run.returncode == 0, run.stdout
    return run.stdout


def configure(folder, repository="", **settings):
    """Give the sample settings of its own, whatever the real book's are."""
    settings = {"title": "Sample", "repository": {"url": repository}} | settings
    (folder / "_config.yml").write_text(yaml.safe_dump(settings))


def cells(path):
    return nbformat.read(path, 4).cells


def prose(path):
    return "\n\n".join(c.source for c in cells(path) if c.cell_type == "markdown")


def page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def words(path):
    return " ".join(page(path).get_text().split())


def buttons(path):
    return [a["href"] for a in page(path).select(".article-header-buttons a")]
