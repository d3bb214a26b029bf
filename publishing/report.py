"""Turn Sphinx's warnings into an account of a build: causes first, by file and cell."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from publishing.running import LINES_PER_CELL, STOPPED

WARNING = re.compile(r"(?m)^(?:(\S.*?)(?::(\d*))?:+ )?(?:WARNING|ERROR|CRITICAL): ")
CATEGORY = re.compile(r"(?m) \[(?:myst|mystnb|ref|docutils)[\w.]*\]$")


@dataclass(frozen=True)
class Fault:
    """What is wrong, and the source that it is in, if that is known."""

    text: str
    source: Path | None = None


def faults_in(log: str) -> list[Fault]:
    before, *parts = WARNING.split(log)
    faults = [Fault(before.strip())] if not parts else []
    for file, line, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        text = CATEGORY.sub("", text.strip())
        source = _source(file) if file else None
        where = place(source, int(line or 0)) if source else file
        faults.append(Fault(f"{where}: {text}" if where else text, source))
    return sorted(dict.fromkeys(faults), key=lambda fault: STOPPED not in fault.text)


def place(source: Path, line: int) -> str:
    """Such as "book/02-f-test.ipynb, cell 7", counting every cell from 1."""
    unit, number = _position(source, line)
    return f"{source.as_posix()}, {unit} {number}" if number else source.as_posix()


def omissions(references: set[tuple[Path, Path, int]]) -> list[str]:
    """A line for each omitted page and each source that refers to it."""
    found = defaultdict(set)
    for omitted, source, line in references:
        unit, number = _position(source, line)
        found[omitted, source, unit].add(number)
    return [
        f"{source.as_posix()}, {unit}{'s' * (len(numbers) > 1)} "
        f"{', '.join(map(str, sorted(numbers)))}: {omitted.name}"
        for (omitted, source, unit), numbers in sorted(found.items())
    ]


def _position(source: Path, line: int) -> tuple[str, int]:
    is_notebook = source.suffix == ".ipynb"
    return ("cell", line // LINES_PER_CELL) if is_notebook else ("line", line)


def _source(file: str) -> Path | None:
    path = Path(re.sub(r"(\.ipynb|\.md)\.\w+$", r"\1", file))  # MyST adds a suffix
    inside = path.is_relative_to(Path.cwd()) and path.is_file()
    return path.relative_to(Path.cwd()) if inside else None
