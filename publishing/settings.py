"""The book's settings: ``_config.yml``, laid over those that the editions rely on."""

from pathlib import Path
from typing import Any

import yaml

from publishing import PublishingError

DEFAULTS = Path(__file__).with_name("settings.yml")
BIBLIOGRAPHY = "book/references.bib"
# A _config.yml may name these, but publishing.extension does their work.
BUILT_IN = {
    "chapters_from_zero",
    "explorables",
    "theme_fixes",
    "sphinx-mathjax-offline",
}


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.safe_load(file)
    except (OSError, yaml.YAMLError) as error:
        raise PublishingError(f"{path.name} cannot be read: {error}") from None
    if not isinstance(content, dict):
        raise PublishingError(f"{path.name} must hold lines of the form 'name: value'.")
    return content


def book_settings(folder: Path = Path()) -> dict[str, Any]:
    """The Jupyter Book settings of the book in this folder."""
    defaults = read_yaml(DEFAULTS)
    bibliographies = [str(path.resolve()) for path in folder.glob(BIBLIOGRAPHY)]
    defaults["sphinx"]["config"]["bibtex_bibfiles"] = bibliographies
    settings: dict[str, Any] = _overlaid(defaults, read_yaml(folder / "_config.yml"))
    sphinx = settings["sphinx"]
    sphinx["extra_extensions"] = [
        name for name in sphinx["extra_extensions"] if name not in BUILT_IN
    ]
    sphinx["local_extensions"] = {
        name: str((folder / path).resolve())
        for name, path in (sphinx.get("local_extensions") or {}).items()
        if name not in BUILT_IN
    }
    return settings


def _overlaid(default: Any, own: Any) -> Any:
    """Dictionaries merge and lists add up; otherwise the book's own value wins."""
    if isinstance(default, dict) and isinstance(own, dict):
        return default | {key: _overlaid(default.get(key), own[key]) for key in own}
    if isinstance(default, list) and isinstance(own, list):
        return default + [item for item in own if item not in default]
    return default if own is None else own
