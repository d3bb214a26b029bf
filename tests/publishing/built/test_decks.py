"""The decks as a lecturer uses them, from disk and with no network."""

import shutil
from contextlib import chdir

import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect, sync_playwright

from lectures_lib import figures
from publishing import toc
from publishing.slides.decks import write_decks
from tests.publishing.sample import ROOT, SLIDE, buttons, cells, code, save, text

CHAPTERS = [
    path.stem
    for path in toc.chapters(ROOT)
    if any("slide" in cell.metadata.get("tags", []) for cell in cells(path))
]
SMALLEST_TYPE = 22  # pixels, on a slide 720 high
FAULTS = """(smallest) => {
  const slide = Reveal.getCurrentSlide(), body = slide.querySelector('.body');
  const edge = slide.getBoundingClientRect();
  const boxes = (parts) => [...slide.querySelectorAll(parts)]
    .map((element) => element.getBoundingClientRect());
  const faults = {
    'overflows': boxes('h2, p, li, pre, table, img, math, .explorable > *')
      .some((box) => box.right > edge.right || box.bottom > edge.bottom)
      || body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth,
    'is empty': !body.querySelector('img') && !body.innerText.trim(),
    'is too full': parseFloat(getComputedStyle(body).fontSize) < smallest,
    'has a small picture': boxes('.body > img, .explorable-panels')
      .some((box) => box.height < 250),
    'has a still explorable': slide.querySelector('.explorable:not(.ready)'),
    'ends in a heading': body.querySelector(':is(h2, h3, h4):last-child'),
    'shows markup': /\\*\\*|```|\\{[a-z:]+\\}`|\\\\[a-z]{3}/.test(slide.innerText),
  };
  const title = slide.querySelector('h2').textContent;
  return Object.keys(faults).filter((f) => faults[f]).map((f) => `${title}: ${f}`);
}"""

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def present(browser):
    """Opens a deck, and afterwards requires that nothing failed or left the disk."""
    tab = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("requestfailed", lambda request: faults.append(request))

    def open_deck(path, slide=0):
        tab.goto(f"{path.as_uri()}#/{slide}")
        tab.wait_for_selector(".reveal.ready")
        return tab

    yield open_deck
    tab.close()
    assert faults == []


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """A deck of three slides, with an explorable on the second."""
    explorable = figures.explore(
        lambda k, side: ([figures.points(k, len(side))], f"{k} {side}"),
        [figures.Control("K", range(5)), figures.Control("Side", ["left", "right"])],
        [figures.Panel("x", "y")],
    )
    live = code("", slide_title="Live", **SLIDE)
    data, _ = explorable._repr_mimebundle_()
    alt = {"image/png": {"alt": "A point"}}
    live.outputs = [new_output("display_data", data, metadata=alt)]
    folder = tmp_path_factory.mktemp("deck")
    first, last = text("## First\n\nOne.", **SLIDE), text("## Last\n\nTwo.", **SLIDE)
    save([text("# Title"), first, live, last], folder / "one.ipynb")
    (folder / "_toc.yml").write_text("root: one")
    with chdir(folder):
        write_decks(folder, folder / "slides", {"title": "Book"})
    return folder / "slides/one.html"


def title(tab):
    return tab.locator("section.present > h2")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_slide_fits(built, present, name):
    tab, faults = present(built / f"slides/{name}.html"), []
    for _ in range(tab.evaluate("Reveal.getTotalSlides()") - 1):
        tab.keyboard.press("ArrowRight")
        faults += tab.evaluate(FAULTS, SMALLEST_TYPE)
    assert tab.evaluate("Reveal.isLastSlide()")
    assert faults == []


def test_a_click_or_an_arrow_on_the_screen_turns_the_slide(present, sample):
    tab = present(sample)
    for name in "First", "Live":
        tab.mouse.click(640, 600)
        expect(title(tab)).to_have_text(name)
    tab.get_by_role("button", name="previous slide").click()
    expect(title(tab)).to_have_text("First")
    tab.get_by_role("button", name="next slide").click()
    expect(title(tab)).to_have_text("Live")


def test_an_explorable_and_the_deck_share_the_mouse_and_keys(present, sample):
    tab = present(sample, slide=2)
    readout = tab.locator(".explorable").get_by_role("status")
    slider, menu = tab.get_by_role("slider"), tab.get_by_role("combobox")
    expect(tab.get_by_role("img", name="A point")).to_be_visible()
    slider.drag_to(title(tab))  # from the middle of its track to past the end
    tab.get_by_role("img", name="A point").click()
    slider.click()
    expect(readout).to_have_text("2 left")
    expect(title(tab)).to_have_text("Live")
    tab.keyboard.press("ArrowRight")
    expect(title(tab)).to_have_text("Last")
    tab.keyboard.press("ArrowLeft")
    slider.press("ArrowRight")
    menu.press("ArrowDown")
    expect(readout).to_have_text("3 right")
    slider.press("PageDown")  # what a clicker sends
    expect(title(tab)).to_have_text("Last")
    tab.keyboard.press("PageUp")
    expect(readout).to_have_text("3 right")


@pytest.mark.parametrize("edition", ["html", "student"])
def test_site_links_each_chapter_to_its_deck_and_the_pdf(built, edition):
    for name in CHAPTERS:
        links = buttons(built / edition / f"book/{name}.html")
        for target in f"slides/{name}.html", "book.pdf":
            assert f"../{target}" in links
            assert (built / edition / target).is_file()
