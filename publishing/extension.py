"""The Sphinx extension that joins the editions to the book's build."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata
from sphinx_proof.domain import ProofDomain

from publishing import library

PARTS = (
    "running",
    "changes",
    "chapters_from_zero",
    "front_page",
    "citations",
    "proofs",
    "references",
    "notebooks",
    "site",
    "print",
)


def allow_parallel_reading(app: Sphinx, config: Config) -> None:
    """These have nothing to merge after a parallel read, but do not say so."""
    ProofDomain.merge_domaindata = lambda *_: None
    app.setup_extension("sphinx_multitoc_numbering")
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True


def share_out_chapters(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Sphinx gives each process a run of pages; spread the slow ones among the runs."""
    step = max(app.parallel, 1)
    pages[:] = [page for start in range(step) for page in pages[start::step]]


def only_our_source(app: Sphinx, module: str) -> tuple[str, dict[str, Any]] | None:
    """The library reference links to no other package's source."""
    return None if module.partition(".")[0] == "lectures_lib" else ("", {})


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in PARTS:
        app.setup_extension(f"publishing.{part}")
    app.connect("config-inited", allow_parallel_reading)
    app.connect("env-before-read-docs", share_out_chapters)
    app.connect("viewcode-find-source", only_our_source)
    app.connect("build-finished", library.build_wheel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
