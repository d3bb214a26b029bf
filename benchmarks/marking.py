"""Time `make mark` on a simulated class: python -m benchmarks.marking [students]."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from publishing.notebooks.exercises import exercises, tags
from publishing.notebooks.homework import master_path
from publishing.notebooks.keys import checks
from publishing.sources import cells_of
from publishing.toc import chapters

NAME = "benchmark"
SHEET = Path(f"_build/homework/{NAME}.ipynb")


def publish(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "publishing", *arguments], check=True)


def answered_sheet() -> str:
    """The sheet, with the code of the book's solutions in the cells for answers."""
    sheet = nbformat.read(SHEET, as_version=4)
    book = {e.label: e for path in chapters() for e in exercises(cells_of(path))}
    for cell in sheet.cells:
        if cell.cell_type == "code" and tags(cell) & {"starter", "answer"}:
            exercise = book[cell.metadata.exercise]
            cell.source = "\n".join(exercise.shown_code)
            for check in checks(exercise.cells):
                cell.source = cell.source.replace(
                    f"{check.function}_solution", check.function
                )
    return str(nbformat.writes(sheet))


def write_class(folder: Path, size: int) -> None:
    """One student in 40 loops for ever, one is corrupt, and the rest are right."""
    right = answered_sheet()
    looping = nbformat.reads(right, as_version=4)
    starter = next(cell for cell in looping.cells if "starter" in tags(cell))
    starter.source = starter.source.partition(":\n")[0] + ":\n    while True: pass"
    unusual = {38: nbformat.writes(looping), 39: right[:100]}
    for number in range(size):
        path = folder / f"student-{number}.ipynb"
        path.write_text(unusual.get(number % 40, right), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=120)
    size = parser.parse_args().students
    publish("homework", NAME, "--chapters", "1", "2", "3")
    with tempfile.TemporaryDirectory() as folder:
        write_class(Path(folder), size)
        for run in "first", "second":
            start, before = time.perf_counter(), os.times()
            publish("mark", NAME, folder)
            seconds, cpu = (
                time.perf_counter() - start,
                sum(os.times()[2:4]) - sum(before[2:4]),
            )
            print(f"{size} students, {run} run: {seconds:.0f} s, {cpu:.0f} s of CPU")
        print(*Path(folder, "marks.csv").read_text("utf-8").splitlines()[:2], sep="\n")
    for path in SHEET, master_path(NAME):
        path.unlink()


if __name__ == "__main__":
    main()
