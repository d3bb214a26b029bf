"""The exercises of a chapter's source: their cells, and the answers they ask for."""

import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from publishing.notebooks import names
from publishing.notebooks.solutions import split_solutions

OPENS = re.compile(r"(?m)^[`:~]{3,} *\{exercise\}")
LABEL = re.compile(r"(?m)^:label: *(\S+)")
SOLVES = re.compile(r"\{solution-start\} *(\S*)")
ENDS = re.compile(r"(?m)^#|\{solution")
CODE_SPAN = re.compile(r"(\{[\w:]+\})?`([^`\n]+)`")


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def is_hidden(cell: NotebookNode) -> bool:
    """Whether the site shows nothing of the cell."""
    return "remove-cell" in tags(cell) or {"remove-input", "remove-output"} <= tags(
        cell
    )


@dataclass
class Exercise:
    label: str
    cells: list[NotebookNode]  # the question, then any starter and check
    solution: list[NotebookNode] = field(default_factory=list)

    @property
    def is_written(self) -> bool:
        return "written" in tags(self.cells[0])

    @property
    def has_starter(self) -> bool:
        return any("starter" in tags(cell) for cell in self.cells)

    @property
    def answers(self) -> list[str]:
        """The types of the cells that a student needs, beyond any starter."""
        if self.has_starter:
            return ["markdown"] * self.is_written
        computes = self.shown_code or self._spans(self.solution, "{eval}")
        if self.is_written or (self.solution and not computes):
            return ["markdown"]
        return ["code", "markdown"]

    @property
    def reads(self) -> set[str]:
        """The chapter's names that the question mentions or the solution uses."""
        code = self.shown_code or [
            *(cell.source for cell in self.solution if cell.cell_type == "code"),
            *self._spans(self.solution, "{eval}"),
        ]
        mentioned = " ".join(self._spans(self.cells, ""))
        used = names.reads(names.parse("\n".join(code)))
        return used | set(re.findall(r"(?<![\w.])\w+", mentioned))

    @property
    def shown_code(self) -> list[str]:
        code = [cell for cell in self.solution if cell.cell_type == "code"]
        return [cell.source for cell in code if not is_hidden(cell)]

    @staticmethod
    def _spans(cells: list[NotebookNode], role: str) -> list[str]:
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        return [text for used, text in CODE_SPAN.findall(prose) if used == role]


def exercises(cells: list[NotebookNode]) -> list[Exercise]:
    found: list[Exercise] = []
    solutions = {}
    is_open = False
    for is_solution, group in split_solutions(cells):
        text = group[0].source if group[0].cell_type == "markdown" else ""
        if is_solution:
            solutions[SOLVES.findall(text)[0]] = group
        if opening := OPENS.search(text):
            label = LABEL.search(text, opening.end())
            found.append(Exercise(label[1] if label else f"exercise-{len(found)}", []))
        is_open = bool(opening) or is_open and not ENDS.search(text)
        if is_open:
            found[-1].cells.append(group[0])
    for exercise in found:
        exercise.solution = solutions.get(exercise.label, [])
    return found
