"""A student's copies, solutions released by chapter, and homework, on a small book."""

import shutil

import nbformat
import pytest

from publishing import PublishingError
from publishing.notebooks.exercises import tags
from publishing.notebooks.homework.spreadsheet import as_text, write_marks
from publishing.notebooks.solutions import released_chapters
from publishing.notebooks.study import update_copies
from publishing.refresh import refresh, run
from publishing.version import version
from tests.publishing import coursework
from tests.publishing.answers import fill_in
from tests.publishing.leaks import Secrets
from tests.publishing.sample import ROOT, build, cells, prose, publish

SECOND = "01-second.ipynb"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = coursework.write_book(tmp_path_factory.mktemp("book"))
    coursework.release(folder, ["00-first"])
    made = publish(folder, "study", "--no-lab")
    assert made.returncode == 0, made.stdout
    return folder


def code_of(path):
    return "\n".join(cell.source for cell in cells(path) if cell.cell_type == "code")


def printed(notebook, path):
    run(notebook, path)
    return [o.text.strip() for c in notebook.cells for o in c.get("outputs", [])]


def test_run_all_runs_no_solution_and_no_hidden_assertion(book):
    path = book / "study" / SECOND
    for word in "_solution", "replaced", "assert", "limit", "heights.mean":
        assert word not in code_of(path)
    assert "<summary>Solution to Exercise 1.1</summary>\n\n```python" in prose(path)
    notebook = fill_in(nbformat.read(path, 4), [book / "book" / SECOND], "right")
    draw = cells(book / "book" / SECOND)[4].outputs[0].text.strip()
    assert printed(notebook, path) == [draw, *["Correct."] * 2, "Not attempted yet."]


def test_a_copy_has_terms_citations_and_optional_proofs_in_plain_words(book):
    text = prose(book / "study" / SECOND)
    assert "The mean is known (Ockham, 1323)." in text
    assert "**Proof (optional).** Plainly. ∎" in text
    assert "pip install" not in text


def test_each_answer_has_its_place_before_any_check(book):
    places = {}
    for cell in cells(book / "study" / SECOND):
        if tags(cell) & {"starter", "answer", "check"}:
            place = "text" if cell.cell_type == "markdown" else min(tags(cell))
            places.setdefault(cell.metadata.exercise, []).append(place)
    assert places == {
        "ex-spread": ["starter", "check"],
        "ex-centred": ["starter", "check"],
        "ex-why": ["text"],
        "ex-data": ["answer", "text"],
        "ex-old": ["starter"],
    }


def test_a_changed_copy_is_kept_and_the_others_follow_the_book(book, tmp_path, capsys):
    handouts = shutil.copytree(book / "_build/handouts", tmp_path / "handouts")
    update_copies(handouts, study := tmp_path / "study")
    (study / SECOND).write_text("my work")
    for path in handouts.glob("*.ipynb"):
        path.write_bytes(path.read_bytes().replace(b"Exercise", b"Problem"))
    for _ in range(2):
        update_copies(handouts, study)
        assert (study / SECOND).read_text() == "my work"
        assert "Problem 0.1" in prose(study / "00-first.ipynb")
        assert f"{SECOND} has your work in it" in capsys.readouterr().out
    (study / SECOND).rename(study / "mine.ipynb")
    update_copies(handouts, study)
    assert "Problem 1.1" in prose(study / SECOND)


def test_the_student_edition_shows_the_solutions_of_released_chapters_alone(book):
    build(book, "student")
    site = book / "_build/student"
    shutil.rmtree(site / "_static")  # megabytes of other people's scripts
    for name in "book/00-first.html", "handouts/00-first.ipynb":
        assert b"quokka" in (site / name).read_bytes()
    secrets = Secrets(book)
    assert secrets.found_in(site) == {}
    assert set(secrets.found_in(book / "_build/handouts")) == {SECOND}


def test_a_wrong_name_in_the_list_of_released_chapters_is_an_error(tmp_path):
    folder = coursework.sample.write_book(tmp_path)
    coursework.release(folder, ["book/00-first.ipynb"])
    assert released_chapters(folder) == ["00-first"]
    coursework.release(folder, ["00-frist"])
    with pytest.raises(PublishingError, match="names 00-frist.* are 00-first, 01-sec"):
        released_chapters(folder)


def test_a_key_is_stable_and_a_stale_one_fails_the_build(tmp_path):
    folder = coursework.write_book(tmp_path)
    path = folder / "book" / SECOND
    assert not refresh(path)
    path.write_bytes(path.read_bytes().replace(b"y.max() - y.min()", b"y.max()"))
    coursework.release(folder, ["00-frist"])
    failed = publish(folder, "student")
    assert failed.returncode
    assert "the key of spread is out of date: run make refresh" in failed.stdout
    assert "names 00-frist" in failed.stdout


def test_a_sheet_has_only_its_exercises_and_runs_in_an_empty_folder(book, tmp_path):
    made = publish(book, "homework", "a", "--exercises", "ex-data", "ex-spread")
    assert made.returncode == 0, made.stdout
    assert "Running" not in made.stdout  # though study/ has appeared since they ran
    sheet = book / "_build/homework/a.ipynb"
    assert [line for line in prose(sheet).splitlines() if "**Exercise" in line] == [
        "> **Exercise 1.1**",
        "> **Exercise 1.4**",
    ]
    assert "heights = " in code_of(sheet)
    for word in "unrelated", "wasted", "centred", "_solution", "HIDDEN", "marked_by":
        assert word not in sheet.read_text("utf-8")
    assert printed(nbformat.read(sheet, 4), tmp_path / "a") == ["Not attempted yet."]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["../a", "--chapters", "1"], "Name the sheet with letters"),
        (["a"], "Choose with CHAPTERS"),
        (
            ["a", "--exercises", "ex-sprad"],
            "no exercise ex-sprad. Choose from: ex-draw",
        ),
    ],
)
def test_a_sheet_that_cannot_be_set_is_refused(book, arguments, cause):
    refused = publish(book, "homework", *arguments)
    assert refused.returncode and cause in refused.stdout


@pytest.mark.parametrize(
    "name", ["=1+1", "+a", "-a", "@a", "007", "1e5", "Mar 3", "TRUE"]
)
def test_a_name_stays_text_in_a_spreadsheet(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Zoë", "May", "mark_2", "O'Neil, Ann", "李明"])
def test_an_ordinary_name_is_left_alone(name):
    assert as_text(name) == name


def test_a_table_in_which_marks_were_typed_is_never_overwritten(tmp_path):
    def write(mark):
        return write_marks([["ann", mark]], tmp_path / "marks.csv", tmp_path / "record")

    assert write("0") == write("1") == tmp_path / "marks.csv"
    write("1").write_text("ann,typed")
    assert write("2") == write("3") == tmp_path / "marks-2.csv"
    assert (tmp_path / "marks.csv").read_text() == "ann,typed"


def test_new_data_give_the_library_a_new_version(tmp_path):
    shutil.copytree(ROOT / "lectures_lib", tmp_path / "lectures_lib")
    assert version(tmp_path) == version()
    (tmp_path / "lectures_lib/datasets/new.csv").write_text("x\n1\n")
    assert version(tmp_path) != version()
