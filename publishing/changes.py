"""Decide what a rebuild must run and write again.

Sphinx goes by the time at which it finished a page, and so misses a save made while
the page ran. Nor does it rewrite a page when a number that the page quotes has moved.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from publishing.settings import BIBLIOGRAPHY

SOURCES = ("book/**/*", "lectures_lib/**/*", "_config.yml", "_toc.yml")
DATA = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".py")  # that a chapter may read


def snapshot() -> dict[Path, str]:
    """The version of each source, but for editors' and Python's scratch files."""
    versions = {}
    for path in (path for pattern in SOURCES for path in Path().glob(pattern)):
        is_scratch = any(part.startswith((".", "__pycache__")) for part in path.parts)
        with suppress(OSError):  # the file is being replaced
            if path.is_file() and not is_scratch:
                status = path.stat()
                versions[path] = _version(path, status.st_mtime_ns, status.st_size)
    return versions


@cache
def _version(path: Path, time: int, size: int) -> str:
    """A chapter may write its data file each time it runs, which changes nothing."""
    is_data = path.parts[0] == "book" and path.suffix in DATA
    return sha256(path.read_bytes()).hexdigest() if is_data else f"{time} {size}"


def pages_to_read(app: Sphinx, env: Any, *_: set[str]) -> list[str]:
    before, env.snapshot = getattr(env, "snapshot", {}), snapshot()
    changed = {path for path, _ in before.items() ^ env.snapshot.items()}
    return [page for page in env.found_docs if any(_uses(env, page, changed))]


def _uses(env: Any, page: str, files: set[Path]) -> Iterator[bool]:
    source = Path(env.doc2path(page))
    needs = {Path(env.srcdir, p).resolve() for p in (source, *env.dependencies[page])}
    code = source.read_text(encoding="utf-8") if source.suffix == ".ipynb" else ""
    for path in files:
        yield path.resolve() in needs
        yield bool(code) and path.parts[0] == "lectures_lib"
        yield path.suffix in DATA and path.stem in code


def pages_to_write(app: Sphinx, env: Any) -> list[str]:
    """Those read since this format was written; all, if what they may quote changed."""
    quotable = [
        env.toc_secnumbers,
        env.toc_fignumbers,
        {page: title.astext() for page, title in env.titles.items()},
        sorted(str(item) for d in env.domains.values() for item in d.get_objects()),
        env.snapshot.get(Path(BIBLIOGRAPHY)),
    ]
    shape = sha256(json.dumps(quotable, sort_keys=True, default=str).encode())
    stamps = {page: f"{at} {shape.hexdigest()}" for page, at in env.all_docs.items()}
    record = Path(app.doctreedir, f"{app.builder.name}.json")
    written = json.loads(record.read_bytes()) if record.exists() else {}
    record.write_text(json.dumps(stamps))
    return [page for page in stamps if stamps[page] != written.get(page)]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("env-get-outdated", pages_to_read)
    app.connect("env-get-updated", pages_to_write, priority=900)
    return {"parallel_read_safe": True}
