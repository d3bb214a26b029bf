"""The pages of the course, as ``_toc.yml`` lists them, and the pages it leaves out."""

from collections.abc import Iterator
from pathlib import Path

from sphinx_external_toc.api import SiteMap, TocTree
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from publishing import PublishingError
from publishing.settings import read_yaml

SUFFIXES = (".ipynb", ".md", ".rst")


def pages(folder: Path = Path()) -> list[Path]:
    """The source of every page, in reading order."""
    site_map = _site_map(folder)

    def with_descendants(path: Path) -> Iterator[Path]:
        yield path
        name = path.relative_to(folder)
        entry = site_map.get(name.as_posix()) or site_map.get(
            name.with_suffix("").as_posix()
        )
        for part in entry.subtrees if entry else []:
            for child in listed(part, folder):
                yield from with_descendants(child)

    root = _existing(folder, site_map.root.docname)[0]
    return list(dict.fromkeys(with_descendants(root)))


def listed(part: TocTree, folder: Path = Path()) -> list[Path]:
    """The pages that one part lists."""
    names = [item for item in part.items if isinstance(item, str)]  # not the URLs
    return [path for name in names for path in _existing(folder, name)]


def chapters(folder: Path = Path()) -> list[Path]:
    """The pages that are notebooks."""
    return [path for path in pages(folder) if path.suffix == ".ipynb"]


def omitted(folder: Path = Path()) -> list[Path]:
    """The pages in ``book`` that the course leaves out."""
    unlisted = set(_sources(folder, "book/**/*")) - set(pages(folder))
    return sorted(p for p in unlisted if p.parent.name != ".ipynb_checkpoints")


def _site_map(folder: Path) -> SiteMap:
    try:
        return parse_toc_data(read_yaml(folder / "_toc.yml"))
    except MalformedError as error:
        raise PublishingError(f"_toc.yml cannot be read: {error}") from None


def _existing(folder: Path, name: str) -> list[Path]:
    if not (found := _sources(folder, name)):
        raise PublishingError(f"_toc.yml lists {name}, but there is no such page.")
    return found


def _sources(folder: Path, pattern: str) -> list[Path]:
    patterns = [pattern.removesuffix(suffix) + suffix for suffix in SUFFIXES]
    return sorted(path for each in patterns for path in folder.glob(each))


def claims_name(chapter: Path) -> str:
    """The name of the file in tests/claims that tests a chapter's results."""
    return f"test_{chapter.stem.replace('-', '_')}.py"
