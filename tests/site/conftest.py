"""Serves the built site from a sub-path of localhost, and opens it in Chromium.

Set BOOK_SITE to test a folder other than _build/html.
"""

from contextlib import contextmanager

import pytest

from benchmarks.pages import QuietHandler, chromium, serving
from tests.publishing.sample import build
from tests.site.specimens import write_specimens
from tests.site.visit import SITE, Visit

PREFIX = "a-course/"


class SubPathHandler(QuietHandler):
    def do_GET(self):
        if self.path.startswith(f"/{PREFIX}"):
            self.path = self.path.replace(PREFIX, "", 1)
            super().do_GET()
        else:
            self.send_error(404)


@pytest.fixture(scope="session")
def site_url():
    if not (SITE / "index.html").exists():
        pytest.exit(f"There is no site in {SITE}: run `make book` first.", returncode=1)
    with serving(SITE, SubPathHandler) as url:
        yield url + PREFIX


@pytest.fixture(scope="session")
def specimen_site(tmp_path_factory):
    """A small book with one of each thing, whatever the real chapters hold."""
    folder = write_specimens(tmp_path_factory.mktemp("specimens"))
    build(folder, "book")
    return folder / "_build/html"


@pytest.fixture(scope="session")
def specimen_url(specimen_site):
    with serving(specimen_site, SubPathHandler) as url:
        yield url + PREFIX


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def visiting(browser, url):
    """Opens pages of a site, and afterwards requires that nothing went wrong."""
    visits = []

    def open_page(name, **options):
        visits.append(Visit(browser, url, name, **options))
        return visits[-1]

    yield open_page
    for opened in visits:
        opened.close()
    assert not [error for opened in visits for error in opened.errors]


@pytest.fixture
def visit(browser, site_url):
    with visiting(browser, site_url) as open_page:
        yield open_page


@pytest.fixture
def specimen(browser, specimen_url):
    with visiting(browser, specimen_url) as open_page:
        yield lambda name="book/00-first", **options: open_page(name, **options).page
