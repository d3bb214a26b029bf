"""Mathematics as a reader sees it, with or without scripts."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.publishing.sample import code, publish, save, text, write_book
from tests.site.firefox import firefox
from tests.site.visit import PHONE, overflow


@pytest.mark.parametrize(
    "place", ["article h1", ".bd-links", ".bd-toc", "figcaption", ".theorem"]
)
def test_it_is_typeset_with_scripts_off(specimen, place):
    box = specimen(scripts=False).locator(place)
    expect(box.get_by_role("math").first).to_be_visible()
    expect(box).not_to_contain_text("\\")


def test_long_formulas_wrap_on_a_phone(specimen):
    page = specimen(phone=True)
    assert overflow(page.locator("#equation-eq-sum .formula")) == 0
    assert overflow(page.locator("p", has_text="A long formula")) == 0
    expect(page.locator("#equation-eq-sum")).to_contain_text("a12x12+a13x13")


def test_a_long_display_keeps_to_one_line_where_there_is_room(specimen):
    page = specimen()
    page.set_viewport_size({"width": 1600, "height": 900})
    page.add_style_tag(content="article { font-size: 12px !important }")
    assert page.locator("#equation-eq-sum .formula").bounding_box()["height"] < 35


def test_rows_too_wide_for_a_phone_scroll_and_keep_their_number(specimen):
    equation = specimen(phone=True).locator("#equation-eq-rows")
    formula = equation.locator(".formula")
    expect(formula).to_have_attribute("tabindex", "0")
    assert formula.locator("math").bounding_box()["x"] > 0
    formula.press("ArrowRight")
    expect(formula).not_to_have_js_property("scrollLeft", 0)
    number = equation.locator(".eqno").bounding_box()
    assert number["x"] + number["width"] <= PHONE["width"]


def test_a_long_brace_spans_its_terms(specimen):
    braced = specimen().locator("munder > munder")
    ink = np.array(Image.open(BytesIO(braced.screenshot())).convert("L")) < 200
    assert ink.shape[1] > 300  # wider than one tile of Chromium's canvas
    assert ink.mean(axis=1).max() > 0.9


def test_a_bad_formula_fails_the_build_and_names_its_place(tmp_path):
    write_book(tmp_path)
    (tmp_path / "book/a.md").write_text("# A\n\nFine.\n\n$$\nx^\n$$\n")
    cells = [text("# Second"), code("1"), text("Fine.\n\nBut $\\hta y$ is not.")]
    save(cells, tmp_path / "book/01-second.ipynb")
    run = publish(tmp_path, "book")
    assert run.returncode
    assert r"01-second.ipynb, cell 3: Cannot typeset $\hta y$: Unknown" in run.stdout
    assert "a.md, line 5: Cannot typeset $x^$" in run.stdout


def test_firefox_stretches_and_wraps_it_too(specimen_url, tmp_path):
    with firefox(tmp_path) as tab:
        tab.open(f"{specimen_url}book/00-first.html", PHONE)
        loaded = "[...document.fonts].filter((f) => f.status === 'loaded')"
        fonts = tab.evaluate(f"{loaded}.map((f) => f.family).join()")
        assert "Book Math" in fonts and "Font Awesome" not in fonts
        width = "$('munder > munder > {}').getBoundingClientRect().width".format
        assert tab.evaluate(f"{width('mo')} / {width('mrow')}") > 0.95
        for box in "$('article')", "$('#equation-eq-sum .formula')":
            assert tab.evaluate(f"{box}.scrollWidth - {box}.clientWidth") == 0
