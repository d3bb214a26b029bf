"""A small course, and what docs/instructor.md tells an instructor to do to it."""

import shutil

import yaml

from tests.publishing import sample
from tests.publishing.sample import SLIDE, code, figure, save, text

TITLE = "Stats <b>& 'more'"
OMITTED = "the omitted chapter “Basics”"
# What each edition must say once the course is reshaped.
SENTENCES = [
    "Chapter 2 has Theorem 2.1, in Section 2.1.",
    f"A lemma in {OMITTED} gives an equation in {OMITTED}, a figure in {OMITTED} and "
    f"an exercise in {OMITTED}.",
    f"See {OMITTED}, or the start, on leverages (Akaike, 1974).",
    "The mean is 20.",
]
PAGES = {
    "index.md": "Welcome.\n\n```{course-map}\n00-basics: Why?\n01-tests: When?\n```\n",
    "glossary.md": "# Glossary\n\n```{glossary}\nleverage\n  A row's say.\n```\n",
    "works.md": "# Works\n\n```{bibliography}\n```\n",
    "notation.md": "# Notation\n\n| Symbol | Chapter |\n|---|---|\n"
    "| H | [0](00-basics.ipynb) |\n| F | [1](01-tests.ipynb) |\n",
    "references.bib": "@article{a74, author={Akaike, H.}, title={T}, journal={J}, "
    "year=1974}",
}
CHAPTERS = {
    "00-basics": [
        text("# Basics"),
        text("```{prf:lemma}\n:label: lem-a\n\n$$\na = a\n$$ (eq-a)\n```", **SLIDE),
        code("import matplotlib.pyplot as plt"),
        figure("fig-a", [1, 2]),
        text("```{exercise}\n:label: ex-a\nDo it.\n```"),
    ],
    "01-tests": [
        text("# Tests\n\n(sec-b)=\n## A result"),
        text("```{prf:theorem}\n:label: thm-b\nIt holds.\n```", **SLIDE),
        text("```{prf:proof}\n:class: optional\n\nLook.\n```"),
    ],
    "02-extras": [text("# Extras")],
    "03-uses": [
        text("# Uses"),
        code("import lectures_lib as ll\n\nmean = ll.load_data('marks').mark.mean()"),
        text(
            "[Chapter 1](01-tests.ipynb) has {prf:ref}`thm-b`, in {numref}`sec-b`.\n\n"
            "{prf:ref}`lem-a` gives equation {eq}`eq-a`, {numref}`fig-a` and "
            "{ref}`ex-a`.\n\n"
            "See [Chapter 0](00-basics.ipynb), or [the start](00-basics.ipynb), on "
            "{term}`leverages <leverage>` {cite:p}`a74`.\n\n"
            'The mean is {eval}`f"{mean:.0f}"`.',
            **SLIDE,
        ),
    ],
}


def set_contents(folder, chapters, appendices):
    parts = [
        {"caption": "Lectures", "numbered": 2, "chapters": chapters},
        {"caption": "Appendices", "chapters": appendices},
    ]
    for part in parts:
        part["chapters"] = [{"file": f"book/{name}"} for name in part["chapters"]]
    contents = {"format": "jb-book", "root": "book/index", "parts": parts}
    (folder / "_toc.yml").write_text(yaml.safe_dump(contents))


def write_course(folder):
    sample.write_book(folder)
    for path in folder.glob("book/*.*"):
        path.unlink()
    shutil.copy(sample.ROOT / "conftest.py", folder)
    for name, source in PAGES.items():
        (folder / "book" / name).write_text(source)
    for name, cells in CHAPTERS.items():
        save(cells, folder / f"book/{name}.ipynb")
    (folder / "lectures_lib/datasets/marks.csv").write_text("mark\n1\n3\n")
    set_contents(folder, CHAPTERS, ["glossary", "notation", "works"])
    return folder


def reshape(folder):
    """Retitle it, drop two chapters, move one, swap the data and add half a page."""
    sample.configure(folder, title=TITLE, author="A_1 & <b>B")
    (folder / "lectures_lib/datasets/marks.csv").write_text("mark\n10\n30\n")
    own = [text("# Mine\n\n```{prf:theorem}\n:label: thm-mine\nSo.\n```"), code("1;")]
    save(own, folder / "book/mine.ipynb")
    set_contents(folder, ["03-uses", "01-tests", "mine"], ["notation"])
    return folder
