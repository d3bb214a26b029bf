"""Build each edition in a working folder, and move it to ``_build`` if it is sound."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import yaml
from jupyter_book.sphinx import build_sphinx

from publishing import PublishingError
from publishing.print.pdf import require_tex, typeset
from publishing.settings import book_settings
from publishing.slides.decks import write_decks

BUILD = Path("_build")


@dataclass(frozen=True)
class Workspace:
    """One run of the chapters, from which any number of formats are written."""

    name: str
    student: bool = False

    @property
    def folder(self) -> Path:
        return (BUILD / "work" / self.name).resolve()

    def sphinx(self, builder: str, *, link_editions: bool = False) -> bool:
        """Re-run what has changed and write it. True if there was no warning."""
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = self.folder / "settings.yml"
        settings.write_text(yaml.safe_dump(book_settings()), encoding="utf-8")
        status = build_sphinx(
            Path.cwd(),
            self.folder / builder,
            noconfig=True,
            path_config=settings,
            confoverrides={
                "external_toc_path": "_toc.yml",
                "latex_individualpages": False,
                "nitpicky": True,
                "nb_execution_raise_on_error": False,  # its warning shows the cell
                "nb_execution_show_tb": True,
                "student_edition": self.student,
                "link_editions": link_editions,
            },
            builder=builder,
            warningiserror=True,
            keep_going=True,
            jobs=os.cpu_count(),
        )
        return not status

    def write(self, builder: str, *, link_editions: bool = False) -> Path:
        with ProcessPoolExecutor(1) as process:  # extensions patch Sphinx for good
            build = process.submit(self.sphinx, builder, link_editions=link_editions)
        if not build.result():
            self.clear()  # or the next build would skip the pages that warned
            raise PublishingError("The build failed: see the messages above.")
        return self.folder / builder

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


def _deliver(source: Path, name: str) -> None:
    target = BUILD / name
    if source.is_dir():
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(source, target)
    else:
        target.parent.mkdir(exist_ok=True)
        shutil.copy(source, target)
    print(f"Built {target}")
