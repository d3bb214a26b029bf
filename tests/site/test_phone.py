"""Reading on a phone: figures, printed text, menus, and what a chapter costs."""

import pytest
from playwright.sync_api import expect

from benchmarks.pages import MOST_KILOBYTES, MOST_SHIFT, first_visit
from tests.site.visit import CHAPTERS, PAGES, PHONE, overflow


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_is_small_and_holds_still(browser, site_url, name):
    cost = first_visit(browser, f"{site_url}{name}.html")
    assert cost.kilobytes <= MOST_KILOBYTES
    assert cost.shift < MOST_SHIFT


def test_text_fonts_that_come_late_move_no_line(browser, specimen_url):
    with browser.new_page(viewport=PHONE) as page:
        held = []
        page.route("**/fonts/*.woff2", lambda route: held.append(route))
        page.goto(f"{specimen_url}book/01-second.html", wait_until="domcontentloaded")
        page.wait_for_function(
            "performance.getEntriesByName('first-contentful-paint')[0]"
        )
        link = page.get_by_role("link", name="Theorem")
        before = link.bounding_box()
        for route in held:
            route.continue_()
        page.wait_for_load_state()
        page.evaluate("document.fonts.ready.then(() => {})")
        assert held and link.bounding_box() == before


def test_one_tap_enlarges_a_figure_and_another_closes_it(specimen):
    page = specimen(phone=True)
    address, still = page.url, page.locator("figure img")
    still.scroll_into_view_if_needed()
    expect(still).not_to_have_js_property("naturalWidth", 0)
    still.tap()
    large = page.get_by_role("dialog").get_by_role("img")
    box, small = large.bounding_box(), still.bounding_box()
    # Drawn at 100 pixels an inch, a 7 pt exponent is then over 11 px.
    assert box["width"] >= 1.2 * still.evaluate("img => img.naturalWidth")
    assert box["width"] / box["height"] == pytest.approx(
        small["width"] / small["height"], rel=0.01
    )
    assert overflow(page.locator("#zoom > div")) > 0
    page.get_by_role("button", name="Close").tap()
    expect(large).to_be_hidden()
    expect(still).to_be_in_viewport()
    assert page.url == address


@pytest.mark.parametrize("words", ["A sentence that goes on", "A long message"])
def test_printed_sentences_wrap(specimen, words):
    assert overflow(specimen(phone=True).locator(".output pre", has_text=words)) == 0


@pytest.mark.parametrize("part", [".cell_input", ".output"])
def test_code_and_columns_scroll_and_nothing_lies_over_them(specimen, part):
    wide = specimen(phone=True).locator(f"{part} pre", has_text="column")
    wide.tap(position={"x": wide.bounding_box()["width"] - 15, "y": 15})
    expect(wide.page.locator(".copybtn:visible")).to_have_count(0)
    expect(wide).to_have_attribute("tabindex", "0")
    wide.press("ArrowRight")
    expect(wide).not_to_have_js_property("scrollLeft", 0)


def test_choosing_a_section_closes_the_menu(specimen):
    page = specimen(phone=True)
    page.locator(".secondary-toggle").tap()
    page.get_by_role("dialog").get_by_role("link", name="Pull").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("heading", name="Pull")).to_be_in_viewport()


def test_downloading_closes_the_menu(specimen):
    page = specimen(phone=True)
    page.get_by_role("button", name="Downloads").tap()
    with page.expect_download():
        page.get_by_role("link", name="Notebook").tap()
    expect(page.locator(":is(.dropdown-menu, .tooltip):visible")).to_have_count(0)


def test_switching_the_theme_leaves_no_tooltip(specimen):
    page = specimen(phone=True)
    button = page.locator(".theme-switch-button:visible")
    button.tap()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".tooltip")).to_be_attached()
    expect(page.locator(".tooltip")).to_be_hidden()


def test_no_button_floats_over_the_text(specimen):
    expect(specimen(phone=True).get_by_text("Back to top")).to_have_count(0)


@pytest.mark.parametrize("phone", [False, True])
def test_the_sidebar_shows_the_current_page_however_far_down(visit, site_url, phone):
    page = visit(PAGES[0], phone=phone).page
    page.set_viewport_size(page.viewport_size | {"height": 500})
    page.goto(f"{site_url}{PAGES[-1]}.html")
    if phone:
        page.locator(".primary-toggle").tap()
    expect(page.locator(".bd-links a.current")).to_be_in_viewport(ratio=0.9)
