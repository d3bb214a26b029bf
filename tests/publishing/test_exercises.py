"""Rules for the exercises of the book's own chapters, and of the template."""

import pytest
from matplotlib import rc_context

from lectures_lib import exercises as library
from publishing.notebooks import names
from publishing.notebooks.exercises import exercises
from publishing.notebooks.homework.set_up import with_set_up
from publishing.notebooks.homework.sheet import MARKING_SEED
from publishing.notebooks.keys import checks
from publishing.notebooks.solutions import split_solutions
from publishing.sources import cells_of
from publishing.toc import chapters
from tests.publishing.answers import VERDICTS, answers
from tests.publishing.sample import ROOT, code, text

SOURCES = [*chapters(ROOT), *ROOT.glob("templates/*.ipynb")]
each_source = pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)


def rebound_names(cells):
    """What solutions bind that is also bound outside them."""
    bound = {True: set(), False: set()}
    for is_solution, group in split_solutions(cells):
        bound[is_solution].update(*(s.binds for s in names.statements(group)))
    return bound[True] & bound[False] - {"fig", "ax", "_"}


def test_the_rule_sees_a_solution_that_replaces_the_students_function():
    start, end = text("```{solution-start} ex\n```"), text("```{solution-end}\n```")
    solution = code("def f(y): return y\nfor n in range(2): fig = [y for y in [n]]")
    cells = [code("n = y = fig = 1\ndef f(y): ..."), start, solution, end]
    assert rebound_names(cells) == {"f", "n"}


@each_source
def test_no_solution_rebinds_a_name_of_the_chapter_or_the_student(path):
    cells = cells_of(path)
    if not any(checks(cells)):  # with `check`, a solution had to replace the starter
        pytest.skip("the chapter has no check_function")
    assert rebound_names(cells) == set()


@each_source
def test_each_key_is_fresh_and_gives_each_answer_its_verdict(path, capsys):
    cells = cells_of(path)
    coding = [exercise for exercise in exercises(cells) if any(checks(exercise.cells))]
    scope = {"_exercises": library}
    for exercise, set_up in with_set_up(cells, coding):
        with rc_context():
            exec(set_up, scope)
        for check in checks(exercise.cells):
            for student, answer in answers(exercise, check).items():
                capsys.readouterr()
                exec(f"{answer}\n{check.cell.source}", scope)
                verdict = capsys.readouterr().out
                assert verdict.startswith(VERDICTS[student]), "run `make refresh`"
            assert eval(check.new_key(), scope) == eval(check.key), "run `make refresh`"
            eval(check.new_key(f"seed={MARKING_SEED}"), scope)  # refuses a bad input
