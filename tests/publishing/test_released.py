"""A chapter and a _config.yml in the markup of version 1.0 still build and test."""

import shutil
from pathlib import Path

import pytest

from tests.book import rules
from tests.book.reading import Chapter
from tests.publishing import sample
from tests.publishing.sample import build, page, prose, run_pytest, words

RELEASED = Path(__file__).with_name("released")
TOC = """\
format: jb-book
root: book/index
parts: [{numbered: 2, chapters: [{file: book/00-projection}, {file: book/chapter}]}]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = sample.write_book(tmp_path_factory.mktemp("released"))
    shutil.copy(sample.ROOT / "conftest.py", folder)
    shutil.copy(RELEASED / "_config.yml", folder)
    shutil.copy(RELEASED / "chapter.ipynb.txt", folder / "book/chapter.ipynb")
    sample.save([sample.text("# Projection")], folder / "book/00-projection.ipynb")
    (folder / "_toc.yml").write_text(TOC)
    return folder


def test_it_builds_with_its_own_settings(folder):
    build(folder, "slides")
    site = folder / "_build/work/full/html"
    assert "Theorem 1.1" in prose(site / "handouts/chapter.ipynb")
    assert "Theorem 1.1" in words(folder / "_build/slides/chapter.html")
    assert "The course authors" in words(site / "book/chapter.html")
    assert page(site / "book/index.html").article.h1.get_text().startswith("Front")


def test_it_passes_nbval_and_is_not_held_to_the_newer_rules(folder):
    run = run_pytest(folder, "book/chapter.ipynb")
    assert run.returncode == 0 and "skipped" not in run.stdout, run.stdout
    assert not rules.faults(Chapter(folder / "book/chapter.ipynb"))
