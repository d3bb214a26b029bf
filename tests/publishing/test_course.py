"""An instructor reshapes a course that is already built, and every edition follows."""

import pytest

from tests.publishing import course
from tests.publishing.sample import build, page, prose, run_pytest, words


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return course.write_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def before(folder):
    build(folder, "handouts")
    return prose(folder / "_build/handouts/03-uses.ipynb")


@pytest.fixture(scope="module")
def log(folder, before):
    """The first build reuses what it can of the old course."""
    course.reshape(folder)
    printed = build(folder, "slides")
    build(folder, "student")
    return printed


@pytest.fixture(params=["work/full/html", "student"])
def site(request, folder, log):
    return folder / "_build" / request.param


def test_the_whole_course_counts_from_zero(before):
    assert "Chapter 1 has Theorem 1.1, in Section 1.1." in before
    assert "Lemma 0.1 gives equation (0.1), Figure 0.1 and Exercise 0.1." in before
    assert "See Chapter 0, or the start, on leverages (Akaike, 1974)." in before
    assert "The mean is 2." in before


@pytest.mark.parametrize("sentence", course.SENTENCES)
def test_site_handout_and_deck_follow(folder, site, sentence):
    assert sentence in words(site / "book/03-uses.html")
    assert sentence in prose(site / "handouts/03-uses.ipynb")
    assert sentence in words(folder / "_build/slides/03-uses.html")


def test_the_front_page_has_the_title_and_maps_the_course(site):
    front = page(site / "book/index.html")
    assert front.article.h1.get_text().startswith("Stats <b>& ‘more’")
    assert course.TITLE in front.title.get_text()
    assert not front.select("b")
    rows = [row.get_text(" ", strip=True) for row in front.select("article tbody tr")]
    assert rows == ["Lectures", "1. Uses", "2. Tests When?", "3. Mine"]


def test_other_pages_follow(site):
    assert "H omitted F 2" in words(site / "book/notation.html")
    assert "Theorem 3.1" in words(site / "book/mine.html")


def test_nothing_is_left_of_a_dropped_page(folder, site):
    for edition in site, folder / "_build/slides":
        assert not [*edition.rglob("00-basics*"), *edition.rglob("glossary*")]


def test_an_optional_proof_is_labelled(folder, site):
    assert "**Proof (optional).** Look. ∎" in prose(site / "handouts/01-tests.ipynb")
    assert "Proof (optional) Look." in words(site / "book/01-tests.html")


def test_the_build_lists_each_place_once_and_is_otherwise_quiet(log):
    assert [line for line in log.splitlines() if not line.startswith("Running")] == [
        "These refer to pages that _toc.yml omits, and are now plain words:",
        "  book/03-uses.ipynb, cell 3: 00-basics.ipynb",
        "  book/notation.md, line 5: 00-basics.ipynb",
        "  book/03-uses.ipynb, cell 3: glossary.md",
        "  book/03-uses.ipynb, cell 3: works.md",
        "Built _build/slides",
    ]


def test_the_tests_follow_the_table_of_contents(folder, log):
    (folder / "tests/claims").mkdir(parents=True)
    for name in "00_basics", "01_tests":
        (folder / f"tests/claims/test_{name}.py").write_text("def test_it(): ...")
    build(folder, "refresh", "book/mine.ipynb")
    run = run_pytest(folder, "book", "tests")
    assert run.returncode == 0, run.stdout
    assert "mine" in run.stdout and "test_01_tests" in run.stdout
    assert "basics" not in run.stdout
