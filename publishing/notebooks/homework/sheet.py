"""Set a homework sheet: some exercises, and only the code that they need."""

import ast
import re
import tempfile
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from publishing import PublishingError, editions
from publishing.notebooks import keys
from publishing.notebooks.exercises import Exercise, exercises, tags
from publishing.notebooks.homework import master_path
from publishing.notebooks.homework.set_up import with_set_up
from publishing.notebooks.writing import store
from publishing.refresh import run
from publishing.sources import cells_of
from publishing.toc import chapters

SHEETS = Path("_build/homework")
MARKING_SEED = 1000  # the checks on a sheet draw their inputs from 0 upwards
TITLE = re.compile(r"\*\*(Exercise [\d.]*\d)")
INSTRUCTIONS = """\
# Homework: {name}

Run the cells from the top, and answer where each exercise shows. Each function and \
each written answer is worth a point. Functions are marked on more inputs than their \
checks try. Add cells if you like, but delete none. Results and figures are numbered \
as in the book.

Before you hand it in, restart the kernel and run all cells. \
Name the file after yourself."""
# nbgrader gives no mark to a cell that warns, so what the function prints is dropped.
HIDDEN_TEST = """{inputs}

### BEGIN HIDDEN TESTS
from IPython.utils.capture import capture_output
from lectures_lib import exercises as _exercises

for _key in {keys}:
    with capture_output():
        _verdict = _exercises.verdict({arguments}, key=_key)
    if not _verdict.startswith(_exercises.CORRECT):
        raise AssertionError(_verdict)
print(_verdict)
### END HIDDEN TESTS"""


class Chapter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cells = cells_of(path)
        self.exercises = exercises(self.cells)

    def handout(self, folder: Path) -> list[NotebookNode]:
        return cells_of(folder / self.path.name)

    def names(self, folder: Path) -> list[str]:
        """Its number on the site, if it has one, and its file's name."""
        title = self.handout(folder)[0].source
        return [*re.findall(r"\A# (\d+)\. ", title), self.path.stem]


def set_homework(name: str, numbers: list[str], labels: list[str]) -> None:
    """Write the sheet, and the master copy that marks it."""
    master = master_path(name)
    book = [Chapter(path) for path in chapters()]
    if not numbers and not labels:
        raise PublishingError('Choose with CHAPTERS="1 2 3", or EXERCISES="ex-a ex-b".')
    _require_known("exercise", labels, [e.label for c in book for e in c.exercises])
    editions.handouts()
    built = editions.BUILD / "handouts"
    _require_known("chapter", numbers, [n for c in book for n in c.names(built)])
    cells = [new_markdown_cell(INSTRUCTIONS.format(name=name))]
    for chapter in book:
        is_whole = bool(set(numbers) & set(chapter.names(built)))
        if chosen := [e for e in chapter.exercises if is_whole or e.label in labels]:
            handout = chapter.handout(built)
            if len(cells) == 1:
                cells += [cell for cell in handout if "install" in tags(cell)]
            cells += _part(chapter, chosen, handout)
    if len(cells) == 1:
        raise PublishingError("These chapters have no exercises.")
    for index, cell in enumerate(cells):
        flags = {"grade": False, "solution": False, "locked": False}
        plain = flags | {"grade_id": f"cell-{index}", "schema_version": 3}
        cell.metadata.nbgrader = plain | cell.metadata.get("nbgrader", {})
    store(cells, master)
    for cell in cells:
        cell.metadata.pop("marked_by", None)
    store(cells, SHEETS / master.name)
    print(f"Built {SHEETS / master.name}. Keep {master}, which marks it, to yourself.")


def _require_known(kind: str, given: list[str], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise PublishingError(
            f"There is no {kind} {', '.join(unknown)}. Choose from: {' '.join(known)}"
        )


def _part(
    chapter: Chapter, chosen: list[Exercise], handout: list[NotebookNode]
) -> list[NotebookNode]:
    """One chapter's share of the sheet."""
    cells = [new_markdown_cell(f"#{handout[0].source.splitlines()[0]}")]
    rehearsal, tests = [], []
    for exercise, set_up in with_set_up(chapter.cells, chosen):
        if "{solution" in exercise.cells[0].source:
            raise PublishingError(
                f"Give {exercise.label}'s solution a cell of its own."
            )
        own = [c for c in handout if c.metadata.get("exercise") == exercise.label]
        own[0].source = re.sub(r"(?m)^#.*\n+", "", own[0].source)  # any heading
        for cell in own:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        if set_up:
            source = f"# Set-up. Run it again after another chapter's.\n{set_up}"
            own.insert(0, new_code_cell(source, metadata={"tags": ["set-up"]}))
        cells += own
        rehearsal += deepcopy(own)
        checks = list(keys.checks(own))
        for check in checks:
            key = check.new_key(f"seed={MARKING_SEED}")
            source = f"{check.definition(exercise.solution)}\nprint({key})"
            rehearsal.append(keys.hidden_cell(source))
            tests.append((check, rehearsal[-1]))
        question = own[bool(set_up)]
        column = (TITLE.findall(question.source) or [exercise.label])[0]
        for cell in own:
            cell.metadata.column = column
        if exercise.is_written or not checks:
            _give_a_point(question, f"{exercise.label}-by-hand", task=True)
        for number, check in enumerate(checks):
            _give_a_point(check.cell, f"{exercise.label}-check-{number}", grade=True)
    with tempfile.TemporaryDirectory() as empty, chdir(empty):
        run(
            new_notebook(cells=rehearsal),
            Path(f"The sheet's part of {chapter.path.name}"),
        )
    for check, printer in tests:
        _add_hidden_test(check, printer.outputs[-1].text.split()[-1])
    return cells


def _give_a_point(cell: NotebookNode, name: str, **kind: bool) -> None:
    grade_id = re.sub(r"[^a-zA-Z0-9_-]", "-", name)
    cell.metadata.nbgrader = kind | {"grade_id": grade_id, "locked": True, "points": 1}


def _add_hidden_test(check: keys.Check, key: str) -> None:
    call = check.call
    options = [k for k in call.keywords if k.arg != "key"]
    inputs = check.cell.source.replace(
        ast.get_source_segment(check.cell.source, call), ""
    )
    before = check.cell.metadata.get("marked_by")
    check.cell.metadata.marked_by = HIDDEN_TEST.format(
        inputs=before or inputs.strip(),
        keys=f"[\n    {check.key},\n    {key!r},\n]",
        arguments=", ".join(map(ast.unparse, [*call.args, *options])),
    )
