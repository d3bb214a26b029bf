"""Set a sheet and mark a class, through the two commands."""

import csv
import shutil
from unittest.mock import patch

import nbformat
import pytest
from nbgrader.api import Gradebook

from publishing.notebooks.exercises import tags
from publishing.notebooks.homework.marking import Course
from publishing.toc import chapters
from tests.publishing import coursework
from tests.publishing.answers import VERDICTS, coding_exercises, fill_in
from tests.publishing.killing import kill_once
from tests.publishing.sample import ROOT, code, page, publish

LOOP = "def spread(y):\n    import time\n    while True:\n        time.sleep(1)"
WARNS = """\
%pip install --log installed nothing.whl
def spread(y):
    np.log(0)
    return np.ptp(y)"""
# Right for the eight inputs that the sheet's check tries, and for no other.
MEMORISED = """\
def spread(y):
    seen = [np.random.default_rng(seed).normal(size=5)[0] for seed in range(8)]
    return np.ptp(y) if y[0] in seen else 0"""
ODD_NAME = "=Zoë [late], 2"


def succeed(folder, *arguments):
    run = publish(folder, *map(str, arguments))
    assert run.returncode == 0, run.stdout


def marks(folder):
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


def test_every_coding_exercise_of_the_book_marks_each_answer(built, tmp_path, request):
    labels = {e.label for path in chapters(ROOT) for e, _ in coding_exercises(path)}
    if not labels:
        pytest.skip("no chapter has a check_function")
    name = "test-every-exercise"
    sheet = built / f"homework/{name}.ipynb"
    for path in sheet, ROOT / f"marking/{name}.ipynb":
        request.addfinalizer(lambda path=path: path.unlink(missing_ok=True))
    succeed(ROOT, "homework", name, "--exercises", *labels)
    for student in VERDICTS:
        answered = fill_in(nbformat.read(sheet, 4), chapters(ROOT), student)
        nbformat.write(answered, tmp_path / f"{student}.ipynb")
    succeed(ROOT, "mark", name, tmp_path, "--timeout", 300)
    for student, row in marks(tmp_path).items():
        *scores, total, _note = row.values()
        mark = int(student == "right")
        assert (scores, total) == ([str(mark)] * len(labels), str(mark * len(labels)))
        feedback = page(tmp_path / f"feedback/{student}.html").get_text()
        assert feedback.count(VERDICTS[student]) >= len(labels)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = coursework.write_book(tmp_path_factory.mktemp("book"))
    succeed(folder, "homework", "week1", "--chapters", "1")
    return folder


def submit(book, path, spread=None, keep=lambda cell: True):
    sheet = nbformat.read(book / "_build/homework/week1.ipynb", 4)
    fill_in(sheet, [book / "book/01-second.ipynb"], "right")
    index, starter = next(
        (i, c) for i, c in enumerate(sheet.cells) if "starter" in tags(c)
    )
    sheet.cells.insert(index + 1, code(spread or starter.source))
    sheet.cells = list(filter(keep, sheet.cells))
    nbformat.write(sheet, path)


@pytest.fixture(scope="module")
def handed_in(book, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "week [1]"
    folder.mkdir()
    submit(book, folder / f"{ODD_NAME}.ipynb", WARNS)
    submit(book, folder / "loops.ipynb", LOOP)
    submit(book, folder / "exits.ipynb", "import os\nos._exit(1)")
    submit(book, folder / "memorised.ipynb", MEMORISED)
    submit(
        book,
        folder / "deleted.ipynb",
        keep=lambda cell: not tags(cell) & {"set-up", "check", "starter"},
    )
    (folder / "corrupt.ipynb").write_text('{"cells": [')
    before = {path: path.read_bytes() for path in folder.iterdir()}
    succeed(book, "mark", "week1", folder, "--timeout", 20)
    assert before == {path: path.read_bytes() for path in before}
    assert not list(folder.rglob("installed"))
    return folder


@pytest.mark.parametrize(
    ("student", "scores", "note"),
    [
        (f"'{ODD_NAME}", "1,1,,,,2", "to mark by hand: Exercise 1.3, 1.4, 1.5"),
        ("memorised", "0,1,,,,1", "to mark by hand"),
        ("loops", "0,1,,,,1", "(an endless loop?) in Exercise 1.1;"),
        ("deleted", "1,0,,,,1", "cells deleted in Exercise 1.1, 1.2, 1.5;"),
        ("exits", ",,,,,", "could not be run"),
        ("corrupt", ",,,,,", "corrupt"),
    ],
)
def test_each_notebook_gets_a_row_and_feedback(handed_in, student, scores, note):
    *given, written = marks(handed_in)[student].values()
    assert ",".join(given) == scores and note in written
    assert (handed_in / "feedback" / f"{student.lstrip(chr(39))}.html").exists()


def test_marking_again_keeps_the_marks_that_were_given_by_hand(
    book, handed_in, tmp_path
):
    folder = shutil.copytree(handed_in, tmp_path / "again")
    with Gradebook(f"sqlite:///{folder}/nbgrader/gradebook.db") as gradebook:
        for name, score in ("ex-why-by-hand", 0.5), ("ex-centred-check-0", 0.25):
            gradebook.find_grade(
                name, "week1", "week1", "memorised"
            ).manual_score = score
        gradebook.db.commit()
    submit(book, folder / "memorised.ipynb")  # a better attempt
    (folder / "deleted.ipynb").unlink()
    succeed(book, "mark", "week1", folder, "--timeout", 20)
    before, after = marks(handed_in), marks(folder)
    assert "changed since you marked it" in after["memorised"]["note"]
    assert ",".join(after.pop("memorised").values()).startswith("1,0.25,0.5,,,1.75,")
    assert (
        after["deleted"]["total"] == "1" and "no longer" in after.pop("deleted")["note"]
    )
    assert after == {student: before[student] for student in after}


@pytest.fixture
def marked_wrong(book, tmp_path):
    """A student's file, which has been marked once and lost the first mark."""
    submit(book, tmp_path / "student.ipynb", MEMORISED)
    succeed(book, "mark", "week1", tmp_path)
    assert marks(tmp_path)["student"]["total"] == "1"
    return tmp_path / "student.ipynb"


def test_killed_marking_keeps_the_marks_and_can_be_run_again(book, marked_wrong):
    folder = marked_wrong.parent
    before, started = marks(folder), folder / ".started"
    waits_once = f"""\
import pathlib, time
if not (started := pathlib.Path({str(started)!r})).exists():
    started.touch()
    time.sleep(600)
def spread(y):
    return np.ptp(y)"""
    submit(book, marked_wrong, waits_once)
    kill_once(started, book, "mark", "week1", folder, "--timeout", 600)
    assert marks(folder) == before
    succeed(book, "mark", "week1", folder)
    assert marks(folder)["student"]["total"] == "2"


def test_a_new_attempt_is_marked_though_its_run_was_stopped_before_it_began(
    book, marked_wrong, monkeypatch
):
    submit(book, marked_wrong)
    monkeypatch.chdir(book)
    stop = patch.object(Course, "convert", side_effect=KeyboardInterrupt)
    with stop, pytest.raises(KeyboardInterrupt):
        Course("week1", marked_wrong.parent, 20).mark(marked_wrong)
    succeed(book, "mark", "week1", marked_wrong.parent)
    assert marks(marked_wrong.parent)["student"]["total"] == "2"
