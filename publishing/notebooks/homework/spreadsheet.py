"""Write the marks as a table that a spreadsheet reads as it is meant."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
NOT_READ_AS_TEXT = re.compile(rf"[\W\d]|(true|false|{MONTH}[ ./-]*\d[\d ,./-]*)$", re.I)


def as_text(name: str) -> str:
    """An apostrophe keeps a name from becoming a formula, a number or a date."""
    return f"'{name}" if NOT_READ_AS_TEXT.match(name) else name


def write_marks(rows: Sequence[Sequence[str]], path: Path, record: Path) -> Path:
    """Write to the path, or beside it if it has been edited. Returns where."""
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    text = table.getvalue()
    content = text.encode("ascii" if text.isascii() else "utf-8-sig")  # as Excel needs
    record.mkdir(exist_ok=True)  # of each table as it was written
    stem, number = path.stem, 1
    while path.exists() and not _is_as_written(path, record / path.name):
        number += 1
        path = path.with_stem(f"{stem}-{number}")
    for copy in path, record / path.name:
        copy.write_bytes(content)
    return path


def _is_as_written(path: Path, written: Path) -> bool:
    return written.exists() and written.read_bytes() == path.read_bytes()
