import pytest

from publishing.notebooks.exercises import exercises, tags
from publishing.notebooks.solutions import released_chapters
from publishing.toc import chapters
from tests.publishing.leaks import Secrets
from tests.publishing.sample import ROOT, cells

WITHHELD = [
    path.stem
    for path in chapters(ROOT)
    if path.stem not in released_chapters(ROOT)
    and "{solution-start}" in path.read_text("utf-8")
]


@pytest.fixture(scope="module")
def secrets(built):
    return Secrets(ROOT)


def test_no_withheld_solution_survives_anywhere_in_the_student_folder(built, secrets):
    assert secrets.found_in(built / "student") == {}


@pytest.mark.skipif(not WITHHELD, reason="every solution is released")
def test_the_same_search_finds_solutions_all_over_the_full_edition(built, secrets):
    leaks = secrets.found_in(built / "html")
    assert {"book.pdf", "searchindex.js"} <= set(leaks)
    for name in WITHHELD:
        assert {f"book/{name}.html", f"handouts/{name}.ipynb"} <= set(leaks)
    for found in leaks["book.pdf"], *(v for k, v in leaks.items() if "_images" in k):
        assert ("an image" in found) == bool(secrets.images)


@pytest.mark.parametrize("path", chapters(ROOT), ids=lambda path: path.stem)
def test_each_exercise_has_a_place_for_its_answer(built, path):
    handout = cells(built / "student/handouts" / path.name)
    places = {c.metadata.exercise for c in handout if tags(c) & {"answer", "starter"}}
    assert places == {exercise.label for exercise in exercises(cells(path))}
    assert len(places) == path.read_text("utf-8").count("{exercise}")
