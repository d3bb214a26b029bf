import re
import subprocess

import pytest

from tests.publishing.sample import CHAPTERS, cells, prose

A4_WIDTH, MARGIN = 595, 71  # points


@pytest.fixture(scope="module", params=["html", "student"])
def edition(built, request):
    return built / request.param


def pdftotext(edition, *options):
    command = ["pdftotext", *options, edition / "book.pdf", "-"]
    return subprocess.check_output(command, encoding="utf-8")


def test_no_reference_is_unresolved(edition):
    assert "??" not in pdftotext(edition)


def test_paper_gives_no_verdict_on_an_exercise(edition):
    assert "Not attempted yet." not in pdftotext(edition).splitlines()


def test_no_word_reaches_into_the_margin(edition):
    words = re.findall(r'xMax="([\d.]+)".*>(.+)</word>', pdftotext(edition, "-bbox"))
    assert len(words) > 1000
    assert [word for x, word in words if float(x) > A4_WIDTH - MARGIN + 6] == []


def test_everything_has_the_number_that_it_has_in_the_handouts(edition):
    printed = pdftotext(edition, "-layout")
    for name in CHAPTERS:
        text = prose(edition / f"handouts/{name}.ipynb")
        for title in re.findall(r"^[> ]*\*\*([A-Z][a-z]+ \d+\.\d+\.?)", text, re.M):
            assert re.search(rf"^\s*{re.escape(title)}(?!\d)", printed, re.M), title
        for number in re.findall(r"\\tag\{([\d.]+)\}", text):
            assert f" ({number})\n" in printed


def test_every_figure_and_explorable_is_printed_as_an_image(edition):
    listing = subprocess.check_output(["pdfimages", "-list", edition / "book.pdf"])
    figures = [
        output
        for name in CHAPTERS
        for cell in cells(edition / f"handouts/{name}.ipynb")
        for output in cell.get("outputs", [])
        if any("image" in kind or "plotly" in kind for kind in output.get("data", {}))
    ]
    assert listing.count(b" image ") >= len(figures) > 0


def test_the_glossary_gives_the_pages_on_which_its_terms_are_used(edition):
    pages = pdftotext(edition, "-layout").split("\f")
    by_number = {page.split()[-1]: page for page in pages if page.strip()}
    glossary = "\n".join(page for page in pages if page.lstrip().startswith("Glossary"))
    entry = r"(?m)^(\S.*)\n(?: +\S.*\n)*? +(?:.*[.”] +)?(\d+(?:, \d+)*)$"
    entries = re.findall(entry, glossary)
    assert len(entries) > 10 or not glossary
    named = [
        term[:5].lower() in " ".join(by_number[number].lower().split())
        for term, numbers in entries
        for number in numbers.split(", ")
    ]
    # A few uses are in other words, as "LOO" is for leave-one-out.
    assert named.count(False) <= len(named) / 10
