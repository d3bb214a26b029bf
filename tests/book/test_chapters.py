"""Every chapter keeps the rules, and every rule catches the fault that it is for."""

import nbformat
import pytest
from nbformat.v4 import new_output

from tests.book import rules
from tests.book.reading import ROOT, Chapter, chapters


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.path.stem)
def test_chapter_keeps_the_rules(chapter):
    if faults := rules.faults(chapter):
        heading = f"{chapter.path.name} (see docs/authoring.md):"
        pytest.fail("\n- ".join([heading, *faults]), pytrace=False)


def printing(text, stream="stdout"):
    return lambda cell: cell.outputs.append(
        new_output("stream", name=stream, text=text)
    )


def drawing(cell):
    cell.outputs.append(new_output("display_data", {"image/png": "AAAA"}))


def replacing(old, new):
    return lambda cell: cell.update(source=cell.source.replace(old, new, 1))


@pytest.mark.parametrize(
    ("in_cell", "spoil", "message"),
    [
        ("ll.ols", lambda cell: cell.update(execution_count=None), "make refresh"),
        ("ll.ols", drawing, "stores a picture"),
        ("assert ", lambda cell: cell.metadata.tags.pop(), "needs the tags"),
        ("assert ", replacing(', "', '  # "'), "needs a message"),
        ("assert ", replacing(', "', ', "nearly '), "the prose does not say"),
        ("[Chapter 0]", replacing("[Chapter", "Chapter 3 and [Chapter"), "'Chapter 3'"),
        ("[Chapter 0]", replacing("This short", "The next"), "'next chapter'"),
        ("ll.ols", replacing("\n", "  # Theorem 2.1\n"), "'Theorem 2.1'"),
        ("[Chapter 0]", replacing("every", "the $i$th"), "'$i$t'"),
        ("Question 1", replacing("**(a)** is", "**(z)** is"), "must begin"),
        ("Question 1", replacing("- **(b)** The", "The"), "for each option"),
        ("ll.ols", printing("careful", "stderr"), "stderr"),
        ("ll.ols", printing("saved /home/ada/fit.csv"), "prints a path"),
        ("ll.ols", printing(r"saved C:\Users\ada"), "prints a path"),
        ("ll.ols", printing("Not quite: 3 is too small."), "fails the check"),
        ("ax.hist", lambda cell: cell.metadata.mystnb.pop("image"), "image.alt"),
        ("ax.hist", lambda cell: cell.metadata.mystnb.pop("figure"), "figure.caption"),
        ("ax.hist", lambda cell: cell.outputs.clear(), "two figures, and has 1"),
        ("Question 1", replacing(": self-check", ": tip"), "self-checks, and has 2"),
        ("Question 1", replacing("dropdown ", ""), "'Question 1' needs"),
        ("{exercise}", replacing("{exercise}", "{note}"), "exercises, and has 3"),
        ("{exercise}", replacing(": ex-", ": ex-other-"), "'A shortcut' needs"),
        ("{solution-end}", replacing("{solution-end}", ""), "has no partner"),
        ("{solution-start}", replacing("dropdown", "open"), "needs `:class: dropdown`"),
        ("hint=", lambda cell: cell.outputs.clear(), "needs a check"),
    ],
)
def test_a_spoilt_template_is_caught(tmp_path, in_cell, spoil, message):
    notebook = nbformat.read(ROOT / "templates/chapter.ipynb", as_version=4)
    spoil(next(cell for cell in notebook.cells if in_cell in cell.source))
    notebook.metadata.full_chapter = "spoilt"
    nbformat.write(notebook, tmp_path / "spoilt.ipynb")
    faults = rules.faults(Chapter(tmp_path / "spoilt.ipynb"))
    assert any(message in fault for fault in faults)


def test_a_copy_of_a_chapter_may_fall_short_of_the_standard(tmp_path):
    notebook = nbformat.read(ROOT / "templates/chapter.ipynb", as_version=4)
    notebook.metadata.full_chapter = "ours"
    del notebook.cells[4:]
    for name in "ours", "copy":
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    assert rules.faults(Chapter(tmp_path / "ours.ipynb"))
    assert not rules.faults(Chapter(tmp_path / "copy.ipynb"))
