"""The pages of the course, as ``_toc.yml`` lists them, and the pages it leaves out."""

from pathlib import Path

from sphinx_external_toc.api import SiteMap
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from publishing import PublishingError
from publishing.settings import read_yaml

SUFFIXES = (".ipynb", ".md", ".rst")


def pages(folder: Path = Path()) -> list[Path]:
    """The source of every page, in reading order."""
    site_map = _site_map(folder)

    def from_here(name: str) -> list[Path]:
        found = _sources(folder, name)
        if not found:
            raise PublishingError(f"_toc.yml lists {name}, but there is no such page.")
        for subtree in site_map[name].subtrees:
            for item in subtree.items:
                if item in subtree.files():
                    found += from_here(item)
                elif item in subtree.globs():
                    found += _sources(folder, item)
        return found

    return list(dict.fromkeys(from_here(site_map.root.docname)))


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


def _sources(folder: Path, pattern: str) -> list[Path]:
    patterns = [pattern.removesuffix(suffix) + suffix for suffix in SUFFIXES]
    return sorted(path for each in patterns for path in folder.glob(each))
