"""A reference shows what it names, without leaving the page."""

import json
import re
from functools import cache
from urllib.parse import unquote, urljoin

import pytest
from playwright.sync_api import expect

from tests.site.visit import PAGES, SITE, source

SHOWN = {
    "Theorem 0.1": "The squares add up",
    "(0.1)": "a2+b2=c2",
    "Figure 0.1": "The line [1, 2]",
    "leverage": "The diagonal entry",
    "Exercise 0.1": "Draw it.",
    "ols()": "Fit by least squares.",
}


def link(page, name):
    return page.locator("article p").get_by_role("link", name=name).first


@pytest.mark.parametrize("action", ["hover", "focus", "tap"])
def test_each_kind_shows_in_place_across_chapters(specimen, action):
    page = specimen("book/01-second", phone=action == "tap")
    address, preview = page.url, page.locator("#preview")
    for name, content in SHOWN.items():
        getattr(link(page, name), action)()
        expect(preview).to_contain_text(content)
        expect(preview).to_be_in_viewport(ratio=0.99)
        box, words = preview.bounding_box(), link(page, name).bounding_box()
        assert (
            box["y"] >= words["y"] + words["height"]
            or words["y"] >= box["y"] + box["height"]
        )
        for picture in preview.locator("img").all():
            expect(picture).not_to_have_js_property("naturalWidth", 0)
        page.keyboard.press("Escape")
        expect(preview).to_be_hidden()
    assert page.url == address


def test_it_closes_when_the_reader_moves_on(specimen):
    for phone, action in (False, "hover"), (True, "tap"):
        page = specimen("book/01-second", phone=phone)
        getattr(link(page, "Theorem"), action)()
        expect(page.locator("#preview")).to_be_visible()
        getattr(page.locator("article h1"), action)()
        expect(page.locator("#preview")).to_be_hidden()


@pytest.mark.parametrize(
    ("name", "target"), [("Go there", "#thm-sides"), ("Figure", "#fig-line")]
)
def test_its_links_lead_to_the_other_chapter(specimen, name, target):
    page = specimen("book/01-second", phone=True)
    link(page, "Theorem").tap()
    page.locator("#preview").get_by_role("link", name=name).tap()
    expect(page.locator(target)).to_be_in_viewport()


def test_a_click_or_enter_still_follows_the_link(specimen):
    for follow in lambda link: link.click(), lambda link: link.press("Enter"):
        page = specimen("book/01-second")
        follow(link(page, "Theorem"))
        expect(page).to_have_url(re.compile("00-first.html#thm-sides"))


def test_a_tap_follows_a_link_that_has_no_preview(specimen):
    page = specimen("book/01-second", phone=True)
    link(page, "The end").tap()
    expect(page).to_have_url(re.compile("#sec-end"))


def test_a_tap_follows_the_link_if_the_preview_cannot_be_fetched(browser, specimen_url):
    with browser.new_context(has_touch=True) as context:
        page = context.new_page()
        page.route("**/_previews/**", lambda route: route.abort())
        page.goto(f"{specimen_url}book/01-second.html")
        link(page, "Theorem").tap()
        expect(page).to_have_url(re.compile("#thm-sides"))


def test_previews_work_from_a_disk(browser, specimen_site):
    with browser.new_page() as page:
        messages = []
        page.on("console", lambda message: messages.append(message.type))
        page.goto((specimen_site / "book/01-second.html").as_uri())
        link(page, "Theorem").hover()
        expect(page.locator("#preview")).to_contain_text(SHOWN["Theorem 0.1"])
        assert "error" not in messages


@cache
def previews(address):
    script = (SITE / "_previews" / address).with_suffix(".js").read_text("utf-8")
    return json.loads(script[script.index("(") + 1 : script.rindex(")")])


@pytest.mark.parametrize("name", PAGES)
def test_every_reference_in_the_book_has_one(site_url, name):
    kinds = "Theorem|Lemma|Proposition|Corollary|Definition|Algorithm|Figure|Exercise"
    missing = []
    for reference in source(name).select("article a.reference.internal[href*='#']"):
        numbered = re.match(rf"\s*(({kinds}) |\()\d", reference.text)
        if numbered or reference.select(".std-term"):
            address, _, label = urljoin(f"{name}.html", reference["href"]).partition(
                "#"
            )
            if unquote(label) not in previews(address):
                missing.append(reference["href"])
    assert not missing
