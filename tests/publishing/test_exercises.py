"""Rules for the exercises of the book's own chapters, and of the template."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from publishing.notebooks import names
from publishing.notebooks.keys import checks
from publishing.notebooks.solutions import split_solutions
from publishing.sources import cells_of
from publishing.toc import chapters
from tests.publishing.answers import VERDICTS, rehearse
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


@pytest.fixture(scope="module")
def elsewhere():
    """Another process, since chapters change matplotlib's settings."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        yield process


@each_source
def test_each_key_is_fresh_and_gives_each_answer_its_verdict(elsewhere, path):
    for name, verdicts in elsewhere.submit(rehearse, path).result().items():
        assert verdicts == VERDICTS, f"{name}: run `make refresh`"
