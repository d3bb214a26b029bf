"""Build each edition in a working folder, and move it to ``_build`` if it is sound."""

import os
import shutil
from contextlib import redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import yaml
from jupyter_book.sphinx import build_sphinx
from sphinx.util import texescape
from sphinx.util.console import nocolor

from publishing import PublishingError, report, toc
from publishing.print.pdf import require_tex, typeset
from publishing.references import TO_OMITTED
from publishing.report import Fault
from publishing.settings import book_settings
from publishing.slides.decks import write_decks
from publishing.sources import read_notebook
from publishing.workers import workers

BUILD = Path("_build")
LISTED: set[str] = set()  # the references to omitted pages that have been printed


@dataclass(frozen=True)
class Workspace:
    """One run of the chapters, from which any number of formats are written."""

    name: str
    student: bool = False

    @property
    def folder(self) -> Path:
        return (BUILD / "work" / self.name).resolve()

    def write(self, builder: str, *, link_editions: bool = False) -> Path:
        """Re-run what has changed and write it, or say all that is wrong."""
        output = self.folder / builder
        self._prepare(output)
        # A new process, since extensions patch Sphinx for good and import the library.
        with workers(1, "spawn") as process:
            build = process.submit(self._sphinx, builder, link_editions)
        faults, omissions = build.result()
        _list_once(omissions)
        for fault in faults:  # or the next build would skip the page, and so pass
            self._forget(fault.source)
        if faults:
            raise PublishingError("\n\n".join(fault.text for fault in faults))
        return output

    def _prepare(self, output: Path) -> None:
        settings = book_settings()
        texescape.init()  # Jupyter Book would hand the title to TeX as it stands
        title = texescape.escape(str(settings["title"]), "xelatex")
        settings["latex"]["latex_documents"].setdefault("title", title)
        for chapter in toc.chapters():
            read_notebook(chapter)  # to name the line of any that is malformed
        pages, record = str(toc.pages()), output.with_suffix(".pages")
        if not record.exists() or record.read_text(encoding="utf-8") != pages:
            shutil.rmtree(output, ignore_errors=True)  # it may hold a dropped page
        output.mkdir(parents=True, exist_ok=True)
        record.write_text(pages, encoding="utf-8")
        (self.folder / "settings.yml").write_text(yaml.safe_dump(settings))

    def _sphinx(self, builder: str, link: bool) -> tuple[list[Fault], list[str]]:
        nocolor()
        with redirect_stderr(StringIO()) as log:
            failed = build_sphinx(
                Path.cwd(),
                self.folder / builder,
                noconfig=True,
                path_config=self.folder / "settings.yml",
                confoverrides={
                    "external_toc_path": "_toc.yml",
                    "latex_individualpages": False,
                    "nitpicky": True,
                    "nb_execution_raise_on_error": False,  # a warning names the cell
                    "student_edition": self.student,
                    "link_editions": link,
                },
                builder=builder,
                quiet=True,
                warningiserror=True,
                keep_going=True,
                jobs=os.cpu_count(),
            )
        faults = report.faults_in(log.getvalue()) if failed else []
        if isinstance(failed, BaseException):
            faults.append(Fault("The build broke off, so no page is up to date."))
        return faults, report.omissions(TO_OMITTED)

    def _forget(self, source: Path | None) -> None:
        """Have this page read again, or every page if the fault is not in one."""
        kept = self.folder / ".doctrees"
        page = source and kept / source.with_suffix(".doctree")
        stale = page if source in toc.pages() and page else kept / "environment.pickle"
        stale.unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def site(self, *, link_editions: bool = False) -> Path:
        """The site with its handouts, from a new run of every chapter."""
        self.clear()
        return self.write("html", link_editions=link_editions)

    def slides(self, site: Path) -> Path:
        folder = self.folder / "slides"
        shutil.rmtree(folder, ignore_errors=True)
        write_decks(site / "handouts", folder, book_settings())
        return folder

    def pdf(self) -> Path:
        return typeset(self.write("latex") / "book.tex")


FULL = Workspace("full")
STUDENT = Workspace("student", student=True)


def book() -> None:
    """Run every chapter and build the site."""
    _deliver(FULL.site(), "html")


def student() -> None:
    """Build the site and handouts without solutions."""
    _deliver(STUDENT.site(), "student")


def handouts() -> None:
    """Build plain notebooks, with solutions."""
    _deliver(FULL.write("html") / "handouts", "handouts")


def slides() -> None:
    """Build a deck for each chapter."""
    _deliver(FULL.slides(FULL.write("html")), "slides")


def pdf() -> None:
    """Typeset the book."""
    require_tex()
    _deliver(FULL.pdf(), "pdf/book.pdf")


def editions() -> None:
    """Build everything, and link the PDF and slides from both sites."""
    require_tex()
    for workspace, name in (FULL, "html"), (STUDENT, "student"):
        site = workspace.site(link_editions=True)
        decks, printed = workspace.slides(site), workspace.pdf()
        _deliver(site, name)
        _deliver(decks, f"{name}/slides")
        _deliver(printed, f"{name}/book.pdf")
    _deliver(BUILD / "html/handouts", "handouts")
    _deliver(BUILD / "html/slides", "slides")
    _deliver(BUILD / "html/book.pdf", "pdf/book.pdf")


def _list_once(omissions: list[str]) -> None:
    if new := [line for line in omissions if line not in LISTED]:
        heading = "These refer to pages that _toc.yml omits, and are now plain words:"
        print(heading, *new, sep="\n  ", flush=True)
        LISTED.update(new)


def _deliver(source: Path, name: str) -> None:
    target = BUILD / name
    if source.is_dir():
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(source, target)
    else:
        target.parent.mkdir(exist_ok=True)
        shutil.copy(source, target)
    print(f"Built {target}")
