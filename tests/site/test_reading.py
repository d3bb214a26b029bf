"""What a reader does: arrive, move about, search, unfold, download and touch."""

import re
from itertools import pairwise

import nbformat
import pytest
from playwright.sync_api import expect

from tests.site.visit import CHAPTERS, PAGES, SITE, source


def test_the_root_leads_to_the_front_page(visit, site_url):
    page = visit(PAGES[-1]).page
    page.goto(site_url)
    expect(page).to_have_url(f"{site_url}{PAGES[0]}.html")


def test_previous_and_next_follow_the_table_of_contents(visit, site_url):
    for first, second in pairwise(PAGES):
        for name, link, target in (
            (first, ".right-next", second),
            (second, ".left-prev", first),
        ):
            href = source(name).select_one(link)["href"]
            assert (SITE / name).parent / href == SITE / f"{target}.html"
    page = visit(PAGES[0]).page
    page.locator(".right-next").click()
    expect(page).to_have_url(f"{site_url}{PAGES[1]}.html")
    page.locator(".left-prev").click()
    expect(page).to_have_url(f"{site_url}{PAGES[0]}.html")


@pytest.mark.parametrize(("number", "name"), list(enumerate(CHAPTERS)))
def test_numbers_carry_the_chapter_counted_from_zero(site_url, number, name):
    labels = source(name).select("article :is(.section-number, .caption-number, .eqno)")
    assert {re.search(r"\d+", label.text)[0] for label in labels} == {str(number)}


def test_the_notebook_downloads(visit):
    page = visit(CHAPTERS[0]).page
    page.get_by_role("button", name="Downloads").click()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").click()
    assert CHAPTERS[0].endswith(
        download.value.suggested_filename.removesuffix(".ipynb")
    )
    notebook = nbformat.read(download.value.path(), as_version=4)
    assert any(cell.cell_type == "code" for cell in notebook.cells)


def test_the_theme_button_switches_the_theme(visit):
    page = visit(PAGES[0]).page
    page.locator(".theme-switch-button:visible").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_phone_reaches_the_chapters_by_touch(visit, site_url):
    page = visit(PAGES[0], phone=True).page
    page.locator(".primary-toggle:visible").tap()
    page.locator(".bd-links a:visible").nth(1).tap()
    expect(page).to_have_url(f"{site_url}{PAGES[1]}.html")


def test_every_icon_is_drawn_from_the_small_font(visit):
    opened = visit(CHAPTERS[0])
    opened.page.get_by_role("button", name="Downloads").click()
    opened.settle()
    assert any("icons.woff" in url for url in opened.requests)
    assert not [url for url in opened.requests if "fa-solid" in url]


def test_what_is_bundled_has_its_licence(site_url):
    owners = {
        "vendor/minisearch.js": "licences/minisearch.txt",
        "math.woff": "LICENSE-stix-two-math.txt",
        "icons.woff": "licences/fontawesome-free.txt",
        "clipboard.min.js": "licences/clipboard.txt",
        "scripts/bootstrap.js": "licences/bootstrap.txt",
        "scripts/pydata-sphinx-theme.js": "licences/pydata-sphinx-theme.txt",
        "basic.css": "licences/sphinx.txt",
    }
    for file, licence in owners.items():
        assert (SITE / "_static" / file).exists()
        assert "copyright" in (SITE / "_static" / licence).read_text("utf-8").lower()
