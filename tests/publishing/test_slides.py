import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_notebook

from publishing.slides.decks import slides_of, write_decks
from tests.publishing.sample import SLIDE, page, save, text


def read(*cells):
    """The title and words of each slide."""
    return [
        (slide.title, BeautifulSoup(slide.body, "html.parser").text.split())
        for slide in slides_of(new_notebook(cells=list(cells)))
    ]


def test_a_heading_titles_the_slides_under_it_and_never_ends_one():
    assert read(
        text("## 2.1. One\n\nFirst.\n\n## 2.2. Two\n\n### Part", **SLIDE),
        text("Second.\n\n### Within\n\nThird.", **SLIDE),
        text("## Three\n\nFourth.", slide_title="Its own", **SLIDE),
    ) == [
        ("One", ["First."]),
        ("Part", ["Second.", "Within", "Third."]),
        ("Its own", ["Fourth."]),
    ]


def test_a_proof_stops_at_its_mark():
    proof = text("**Proof (optional).** Plain. ∎\n\nA remark.", **SLIDE)
    assert read(proof) == [("", ["Proof", "(optional).", "Plain.", "∎"])]


def test_a_formula_is_typeset_and_keeps_its_punctuation():
    (slide,) = slides_of(new_notebook(cells=[text("If ($x$), or $y$ is.", **SLIDE)]))
    parts = BeautifulSoup(slide.body, "html.parser").select(".unbroken:has(math)")
    assert [part.text for part in parts] == ["(x),", "y"]


@pytest.fixture
def decks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a", "b", "dropped":
        save([text(f"# Deck {name}"), text("$x$", **SLIDE)], f"{name}.ipynb")
    save([text("# No slides")], "plain.ipynb")
    toc = "format: jb-book\nroot: plain\nchapters: [{file: b}, {file: a}]"
    (tmp_path / "_toc.yml").write_text(toc)
    write_decks(tmp_path, tmp_path / "slides", {"title": "Book"})
    return tmp_path / "slides"


def test_the_decks_follow_the_table_of_contents(decks):
    links = page(decks / "index.html").select("a")
    assert [link.text for link in links] == ["Deck b", "Deck a"]
    assert {path.stem for path in decks.glob("*.html")} == {"index", "a", "b"}


def test_the_licences_ship_with_the_decks(decks):
    licences = " ".join(path.read_text("utf-8") for path in decks.rglob("LICENSE*"))
    for owner in "Hakim El Hattab", "Adobe", "STIX":
        assert owner in licences
