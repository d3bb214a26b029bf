"""Build a small book in each edition that needs no TeX, and read the results."""

import shutil
import zipfile

import pytest

from tests.publishing import sample
from tests.publishing.leaks import Secrets
from tests.publishing.sample import (
    REPOSITORY,
    build,
    buttons,
    cells,
    configure,
    page,
    prose,
)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """The full edition has no repository; the student edition is given one."""
    folder = sample.write_book(tmp_path_factory.mktemp("book"))
    configure(folder)
    build(folder, "book")
    build(folder, "slides")
    configure(folder, REPOSITORY)
    build(folder, "student")
    for edition in "html", "student":  # megabytes of other people's scripts
        shutil.rmtree(folder / "_build" / edition / "_static")
    return folder


@pytest.fixture(scope="module")
def secrets(book):
    return Secrets(book)


@pytest.mark.parametrize(
    "expected",
    [
        "# 0. Ockham’s triangle",
        "It costs <span>\\$</span>5 & more.",
        "## 0.1. Results\n\nThe side is 1.414.",
        "> **Theorem 0.1 (Pythagoras in $n$ dimensions)**",
        "> $$a^2 + b^2 = c^2. \\tag{0.1}$$",
        "\n**Proof.** Expand (0.1):\n\n1. once;\n2. twice.\n\n∎",
        "**Figure 0.1.** The line [1, 2], or $y$.",
        "| $\\lvert x\\rvert$ | size |",
        "<summary>Answer</summary>\n\nYes.",
        "> **Exercise 0.2**\n>\n> Prove Theorem 0.1.",
        "<summary>Solution to Exercise 0.1</summary>\n\nA zeppelin",
    ],
)
def test_handout_is_plain_markdown(book, expected):
    assert expected in prose(book / "_build/html/handouts/00-first.ipynb")


def test_handout_and_site_agree_on_references_to_another_chapter(book):
    sentence = "See Theorem 0.1, (0.1), Figure 0.1, Exercise 0.2 and Chapter 0."
    assert sentence in prose(book / "_build/html/handouts/01-second.ipynb")
    assert sentence in page(book / "_build/html/book/01-second.html").get_text()


def test_handout_shows_each_printed_line_once(book):
    last = cells(book / "_build/html/handouts/01-second.ipynb")[-1]
    assert [output.text for output in last.outputs] == ["no slides\nhere\n"]


def test_without_a_repository_the_buttons_lead_to_the_handout_and_the_wheel(book):
    path = book / "_build/html/book/00-first.html"
    handout, wheel = (path.parent / link for link in buttons(path))
    assert f"%pip install {wheel.name}" in prose(handout)
    with zipfile.ZipFile(wheel) as archive:
        assert "lectures_lib/datasets/penguins.csv" in archive.namelist()


def test_student_edition_leaks_nothing(book, secrets):
    assert secrets.found_in(book / "_build/student") == {}


def test_search_for_leaks_finds_every_kind_in_the_full_edition(book, secrets):
    leaks = secrets.found_in(book / "_build/html")
    for name in "book/00-first.html", "handouts/00-first.ipynb":
        assert "every quokka knows that the cross term vanishes" in leaks[name]
        assert "hidden product 12345 6789 print the product is" in leaks[name]
        assert "the product is 83810205" in leaks[name]
    assert "an image" in leaks["handouts/00-first.ipynb"]
    assert "zeppelin" in " ".join(leaks["searchindex.js"])
    assert len([name for name in leaks if name.startswith("_images/")]) == 1


def test_student_handout_has_a_cell_for_the_answer_after_each_exercise(book):
    handout = cells(book / "_build/student/handouts/00-first.ipynb")
    answers = [
        answer.cell_type
        for cell, answer in zip(handout, handout[1:], strict=False)
        if cell.source.startswith("> **Exercise")
    ]
    assert answers == ["code", "markdown"]


def test_student_edition_does_not_point_to_the_repository(book):
    for name in "book/00-first.html", "handouts/00-first.ipynb":
        assert REPOSITORY.encode() not in (book / "_build/student" / name).read_bytes()


def test_deck_has_the_tagged_cells_and_no_solution(book, secrets):
    deck = page(book / "_build/slides/00-first.html")
    assert [h.get_text() for h in deck.select("h2")] == [
        "Results",
        "The n sides",
        "Results",
    ]
    assert deck.img["alt"] == "A <line>"
    assert "plt.plot" not in deck.get_text()
    assert deck.footer.get_text().startswith("Figure 0.1.")
    assert secrets.found_in(book / "_build/slides") == {}
    index = page(book / "_build/slides/index.html")
    assert [a["href"] for a in index.select("a")] == ["00-first.html"]
