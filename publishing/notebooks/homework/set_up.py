"""The part of a chapter's code that some of its exercises need."""

import ast
from collections.abc import Iterator
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from publishing import PublishingError
from publishing.notebooks import names
from publishing.notebooks.exercises import Exercise, exercises, tags
from publishing.notebooks.solutions import without_solutions


def with_set_up(
    chapter: list[NotebookNode], chosen: list[Exercise]
) -> Iterator[tuple[Exercise, str]]:
    """Each exercise, with the chapter's code that it needs and that has not yet run."""
    stand_ins = {}  # by the id of an exercise's last cell: the code a student may write
    for exercise in chosen:
        has_code = "code" in [*exercise.answers, *(c.cell_type for c in exercise.cells)]
        used = sorted(n for n in exercise.reads if n.isidentifier() and has_code)
        stand_ins[id(exercise.cells[-1])] = new_code_cell("\n".join(["pass", *used]))
    cells = []
    for cell in without_solutions(chapter):
        if "raises-exception" not in tags(cell):
            cells.append(cell)
        cells += [stand_ins[id(cell)]] if id(cell) in stand_ins else []
    owners = {id(c): e for e in chosen for c in [*e.cells, stand_ins[id(e.cells[-1])]]}
    found = names.statements(cells)
    wanted = [s for s in found if id(s.cell) in owners]
    for statement in wanted:  # a student's own draws need not follow the chapter's
        statement.reads = {n for n in statement.reads if not n.endswith(".state")}
    if any(statement.reads for statement in wanted):
        wanted += [s for s in found if s.cell is found[0].cell and _is_preamble(s)]
    set_up = ""
    for owner, group in groupby(
        names.needed(found, wanted), lambda s: owners.get(id(s.cell))
    ):
        if owner is None:
            set_up = _code(list(group), chapter)
        else:
            yield owner, set_up
            set_up = ""


def _is_preamble(statement: names.Statement) -> bool:
    """An import, or a call such as `figures.use_style()`, that any answer may want."""
    match statement.node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Call(ast.Attribute())):
            return True
    return False


def _code(statements: list[names.Statement], chapter: list[NotebookNode]) -> str:
    for statement in statements:
        if "starter" in tags(statement.cell):
            label = next(
                e.label for e in exercises(chapter) if statement.cell in e.cells
            )
            raise PublishingError(f"Add {label} to EXERCISES: another builds on it.")
    by_cell = groupby(statements, lambda statement: id(statement.cell))
    return "\n\n".join(names.joined(group) for _, group in by_cell)
