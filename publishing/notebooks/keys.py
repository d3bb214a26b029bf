"""Keep the `key` of each `check_function` true to the exercise's solution."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from publishing.notebooks import names, trials
from publishing.notebooks.exercises import exercises


@dataclass(frozen=True)
class Check:
    """A call of `check_function`, and the cell that it is in."""

    cell: NotebookNode
    call: ast.Call

    @property
    def function(self) -> str:
        return ast.unparse(self.call.args[0])

    @property
    def inputs(self) -> str:
        return ast.unparse(self.call.args[1])

    @property
    def key(self) -> str:
        """As it is written, with its quotation marks."""
        keys = (ast.unparse(k.value) for k in self.call.keywords if k.arg == "key")
        return next(keys, "''")

    def new_key(self, option: str = "") -> str:
        """An expression for the key, once the solution has run."""
        arguments = f"{self.function}_solution, {self.inputs}"
        return f"_make_key({arguments}, {option or f'old={self.key}'})"

    def definition(self, solution: list[NotebookNode]) -> str:
        """As much of the solution's code as its function needs."""
        found = names.statements(solution)
        wanted = [s for s in found if f"{self.function}_solution" in s.binds]
        return names.joined(names.needed(found, wanted))

    def with_key(self, key: str) -> str:
        """The cell's source with this key, laid out as ruff would leave it."""
        source, call = self.cell.source, self.call
        parts = [*call.args, *(k for k in call.keywords if k.arg != "key")]
        arguments = [
            *(ast.get_source_segment(source, p) for p in parts),
            f'key="{key}"',
        ]
        lines = "".join(f"    {argument},\n" for argument in arguments)
        written = ast.get_source_segment(source, call)
        return str(source.replace(written, f"check_function(\n{lines})"))


def checks(cells: list[NotebookNode]) -> Iterator[Check]:
    for cell in cells:
        if cell.cell_type != "code" or "check_function(" not in cell.source:
            continue
        try:
            statements = ast.parse(cell.source).body
        except SyntaxError:  # reported when the cell runs
            continue
        for statement in statements:
            match statement:
                case ast.Expr(ast.Call(ast.Name("check_function"), [_, _]) as call):
                    yield Check(cell, call)


def hidden_cell(source: str) -> NotebookNode:
    cell: NotebookNode = new_code_cell(
        f"from {trials.__name__} import make_key as _make_key\n\n{source}",
        metadata={"tags": ["remove-input", "remove-output", "key"]},
    )
    return cell


def guards(cells: list[NotebookNode], *, withheld: bool) -> list[NotebookNode]:
    """Cells to run after these, which fail if a key is empty or out of date."""
    found = []
    for exercise in exercises(cells):
        for check in checks(exercise.cells):
            definition = check.definition(exercise.solution) if withheld else ""
            message = f"the key of {check.function} is out of date: run make refresh"
            found.append(
                hidden_cell(
                    f"{definition}\nif {check.new_key()} != {check.key}:\n"
                    f"    raise ValueError({message!r})"
                )
            )
    return found


@contextmanager
def filled_in(notebook: NotebookNode) -> Iterator[None]:
    """Run the notebook inside this, and its keys will be those of its solutions."""
    found, length = list(checks(notebook.cells)), len(notebook.cells)
    notebook.cells += [hidden_cell(f"print({check.new_key()})") for check in found]
    yield
    for index, printer in enumerate(notebook.cells[length:]):
        check = list(checks(notebook.cells))[index]  # afresh: two may share a cell
        check.cell.source = check.with_key(printer.outputs[-1].text.split()[-1])
    del notebook.cells[length:]
