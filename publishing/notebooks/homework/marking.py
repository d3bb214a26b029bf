"""Mark a folder of homework with nbgrader, which runs the students' code."""

import logging
import os
import shutil
import sysconfig
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from tqdm import tqdm
from traitlets.config import Config

from publishing import PublishingError
from publishing.connection import kernel_connection
from publishing.notebooks.homework import COURSE, master_path
from publishing.notebooks.homework.spreadsheet import as_text, write_marks
from publishing.notebooks.homework.submissions import for_marking, read_cells, restored
from publishing.notebooks.writing import store
from publishing.sources import cells_of
from publishing.workers import workers

CORRUPT = "the file is corrupt: it cannot be read as a notebook"
CRASHED = "the notebook could not be run: its code crashed Python, or loops for ever"


@dataclass(frozen=True)
class Course:
    """nbgrader's own folder, which is kept inside the folder of submissions."""

    name: str
    folder: Path
    timeout: int

    @property
    def root(self) -> Path:
        return self.folder / COURSE

    @property
    def database(self) -> str:
        return f"sqlite:///{self.root / 'gradebook.db'}?timeout=120"

    @cached_property
    def master(self) -> list[NotebookNode]:
        return cells_of(master_path(self.name))

    @property
    def columns(self) -> dict[str, list[str]]:
        """For each exercise, the names of the cells that carry its points."""
        columns = defaultdict(list)
        for cell in self.master:
            if "points" in cell.metadata.nbgrader:
                columns[cell.metadata.column].append(cell.metadata.nbgrader.grade_id)
        return columns

    def path(self, step: str, student: str = ".") -> Path:
        return self.root / step / student / self.name / f"{self.name}.ipynb"

    def convert(self, kind: Any, step: str, student: str = ".") -> None:
        """Run one of nbgrader's steps on one notebook."""
        logging.basicConfig(filename=self.root / "marking.log", force=True)
        logging.captureWarnings(True)
        converter = kind(
            coursedir=CourseDirectory(
                root=str(self.root), db_url=self.database, assignment_id=self.name
            ),
            config=Config(
                Execute={"timeout": self.timeout},
                KernelManager=kernel_connection(),
            ),
            force=True,
        )
        # It would find the file by a glob, which names such as "Ann [late]" defeat.
        converter.init_notebooks = lambda: None
        folder = converter.coursedir.format_path(step, student, self.name)
        converter.assignments = {folder: [os.path.join(folder, f"{self.name}.ipynb")]}
        converter.start()

    def open(self) -> None:
        """Give nbgrader the sheet. If that has changed, everyone is run again."""
        source = self.path("source")
        if source.exists():
            old = cells_of(source)
            if _points(old) != _points(self.master):
                raise PublishingError(
                    f"{self.folder} was marked for other exercises than {self.name} "
                    "now has. Set that sheet again, or copy the files to a new folder."
                )
        is_new = store([*map(for_marking, self.master)], source)
        if is_new or not self.path("release").exists():
            shutil.rmtree(self.root / "submitted", ignore_errors=True)
            self.convert(GenerateAssignment, "source")

    def mark(self, path: Path) -> list[str]:
        """Mark one notebook unless it is as before; write its feedback and its row."""
        student, result = path.stem, self.path("autograded", path.stem)
        feedback = self.folder / "feedback" / f"{student}.html"
        if (submitted := read_cells(path)) is None:
            return self.not_marked(student, CORRUPT, feedback)
        cells, deleted = restored(submitted, self.master)
        if is_new := store(cells, self.path("submitted", student)):
            result.unlink(missing_ok=True)  # or it would stand, if this run is stopped
        try:
            if not _has_run(result) or self.loops(result):
                self.convert(Autograde, "submitted", student)
        except NbGraderException:
            return self.not_marked(student, CRASHED, feedback)
        notes = [*_deletions(deleted, self.master), *self.loops(result)]
        if is_new and self.scores(student, by_hand_only=True):
            notes.append("it or the sheet has changed since you marked it by hand")
        try:
            self.convert(GenerateFeedback, "autograded", student)
            shutil.copy(self.path("feedback", student).with_suffix(".html"), feedback)
        except NbGraderException:
            notes.append(f"no feedback could be written: see {COURSE}/marking.log")
        return self.row(student, notes)

    def not_marked(self, student: str, cause: str, feedback: Path) -> list[str]:
        page = f"<!doctype html><meta charset=utf-8><h1>{escape(student)}</h1>"
        feedback.write_text(f"{page}<p>Not marked: {cause}.</p>\n", encoding="utf-8")
        return self.row(student, [cause], by_hand_only=True)

    def loops(self, result: Path) -> list[str]:
        stopped = {"CellTimeoutError", "KeyboardInterrupt"}
        places, column = [], "the first cells"
        for cell in cells_of(result):
            column = cell.metadata.get("column", column)
            if any(
                output.get("ename") in stopped for output in cell.get("outputs", [])
            ):
                places.append(column)
        note = f"timed out after {self.timeout} s (an endless loop?) in "
        return [note + _listed(places)] if places else []

    def scores(self, student: str, by_hand_only: bool) -> dict[str, float]:
        """The marks that have been given, by the name of their cell."""
        scores = {}
        with Gradebook(self.database) as book, suppress(MissingEntry):
            for grade in book.find_submission(self.name, student).notebooks[0].grades:
                automatic = grade.auto_score is not None and not by_hand_only
                if automatic or grade.manual_score is not None:
                    scores[grade.name] = grade.score
        return scores

    def row(
        self, student: str, notes: list[str], by_hand_only: bool = False
    ) -> list[str]:
        scores = self.scores(student, by_hand_only)
        given = [
            [scores[n] for n in names if n in scores] for names in self.columns.values()
        ]
        waiting = [c for c, names in self.columns.items() if set(names) - set(scores)]
        if waiting and not by_hand_only:
            notes = [*notes, f"to mark by hand: {_listed(waiting)}"]
        sums = map(_sum, [*given, list(scores.values())])
        return [as_text(student), *sums, "; ".join(notes)]


def mark(name: str, folder: Path, timeout: int) -> None:
    if not master_path(name).exists():
        raise PublishingError(
            f"There is no {master_path(name)}: set {name} with `make homework` first."
        )
    files = sorted(p for p in folder.glob("[!.]*") if p.is_file())
    notebooks = [path for path in files if path.suffix == ".ipynb"]
    if not notebooks:
        raise PublishingError(f"There is no STUDENT.ipynb in {folder}.")
    for path in files:
        if path.suffix not in {".ipynb", ".csv"}:
            print(f"{path.name} is not marked: its name does not end in .ipynb.")
    course = Course(name, folder.resolve(), timeout)
    if others := {p.name for p in course.root.glob("source/*")} - {name}:
        raise PublishingError(
            f"{folder} holds the marks of {others.pop()}, not {name}."
        )
    scripts = sysconfig.get_path("scripts")  # nbgrader runs alembic by its name
    os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    course.open()
    (folder / "feedback").mkdir(exist_ok=True)
    print(f"Running the code of {len(notebooks)} students, with your permissions.")
    with workers() as pool:
        rows = list(
            tqdm(pool.map(course.mark, notebooks), total=len(notebooks), disable=None)
        )
    marked = {path.name for path in course.root.glob("autograded/*/")}
    for student in sorted(marked - {path.stem for path in notebooks}):
        rows.append(course.row(student, ["the file is no longer in the folder"]))
    header = ["student", *course.columns, "total", "note"]
    table = write_marks([header, *rows], folder / "marks.csv", course.root / "tables")
    if table.name != "marks.csv":
        print(f"{folder / 'marks.csv'} has been edited, and is left as it is.")
    print(f"Wrote {table} and {folder / 'feedback'}.")
    print(f'To mark by hand: make formgrader FROM="{folder}", then make mark again.')


def _points(cells: list[NotebookNode]) -> set[str]:
    return {
        c.metadata.nbgrader.grade_id for c in cells if "points" in c.metadata.nbgrader
    }


def _deletions(deleted: list[NotebookNode], master: list[NotebookNode]) -> list[str]:
    if len(deleted) == len(master):
        return ["all the sheet's cells are deleted: is this another notebook?"]
    places = [c.metadata.column for c in deleted if "column" in c.metadata]
    return [f"cells deleted in {_listed(places)}"] if places else []


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(columns)).replace(", Exercise", ",")


def _sum(marks: list[float]) -> str:
    return f"{sum(marks):g}" if marks else ""


def _has_run(result: Path) -> bool:
    """nbgrader writes this file twice: before running it, and after marking it."""
    return result.exists() and any(c.get("execution_count") for c in cells_of(result))
