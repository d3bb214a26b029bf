"""Explorables as a reader meets them: on a phone, on a poor connection, from disk."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.proj3d import proj_transform
from playwright.sync_api import expect

from lectures_lib import figures
from tests.site.visit import PAGES, SITE

WITH_EXPLORABLES = [
    name
    for name in PAGES
    if (page := SITE / f"{name}.html").exists()
    and b'class="explorable ' in page.read_bytes()
]
SMALL_PHONE = {"width": 375, "height": 550}
HEADER = 56  # pixels that the page keeps at the top of the screen
SCRIPTS = "**/explorables/*.js"
FAULTS = """(root) => {
  const box = (element) => element.getBoundingClientRect(), frame = box(root);
  const all = (selector) => [...root.querySelectorAll(selector)];
  const words = all("text, span, select, .explorable-x, .explorable-y, [role=status]");
  const outside = (b) => b.left < frame.left || b.right > frame.right
    || b.top < frame.top || b.bottom > frame.bottom;
  const meet = (a, b) => a.left < b.right && b.left < a.right
    && Math.abs(a.top - b.top) < 0.7 * a.height;
  const ticks = all(".explorable-panel > svg > text");
  const named = (fault, found) => found.map((e) => `${fault}: ${e.textContent}`);
  return [
    named("outside", words.filter((e) => outside(box(e)))),
    named("small", words.filter((e) => parseFloat(getComputedStyle(e).fontSize) < 11)),
    named("flat", all(".explorable-panel > svg").filter((e) => box(e).height < 110)),
    named("crowded", ticks.filter(
      (a) => ticks.some((b) => a !== b && meet(box(a), box(b))))),
  ].flat();
}"""


@pytest.fixture
def phone(browser):
    with browser.new_context(
        viewport=SMALL_PHONE, has_touch=True, reduced_motion="reduce"
    ) as context:
        yield context.new_page()


@pytest.fixture
def chapter(site_url):
    if not WITH_EXPLORABLES:
        pytest.skip("the course has no explorable")
    return f"{site_url}{WITH_EXPLORABLES[0]}.html"


def reach(explorable):
    explorable.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    expect(explorable).to_contain_class("ready")
    return explorable


def drawing(explorable):
    return explorable.locator(".explorable-panels").inner_html()


def centre(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def show(page, marks, panel, readout="slope {}", slopes=range(11)):
    """Put an explorable with one slider on a page that is long enough to scroll."""
    result = figures.explore(
        lambda slope: (marks, readout.format(slope)),
        [figures.Control("Slope", slopes)],
        [panel],
    )
    html = result._repr_mimebundle_()[0]["text/html"]
    page.set_content(f'<!doctype html><body style="padding: 200px 0 2000px">{html}')
    return page.locator(".explorable.ready")


def swipe(page, start, by):
    device = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, start + by, 20)):
        kind = "touchMove" if step else "touchStart"
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
        device.send("Input.dispatchTouchEvent", touch)
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("name", WITH_EXPLORABLES)
def test_each_fits_a_phone_and_every_control_moves_it(phone, site_url, name):
    phone.goto(f"{site_url}{name}.html")
    phone.evaluate("""() => {
        document.querySelectorAll("article details").forEach((d) => (d.open = true));
        return document.fonts.ready;
    }""")
    sizes = "all => all.map((e) => [e.offsetWidth, e.offsetHeight])"
    explorables = phone.locator(".explorable:visible")
    reserved = explorables.evaluate_all(sizes)
    for explorable in map(reach, explorables.all()):
        assert explorable.bounding_box()["height"] <= SMALL_PHONE["height"] - HEADER
        picture = explorable.locator(".explorable-panels")
        height = picture.bounding_box()["height"]
        for control in explorable.locator("input, select").all():
            label = control.evaluate("control => control.labels[0].innerText")
            seen = set()
            for key in "Home", "End", "PageDown":
                control.press(key)
                seen.add(drawing(explorable))
                assert explorable.evaluate(FAULTS) == []
                assert picture.bounding_box()["height"] == pytest.approx(height, abs=1)
            assert label.strip() and len(seen) > 1, f"{label!r} changes nothing"
    assert explorables.evaluate_all(sizes) == reserved


def test_an_explorable_is_fetched_only_when_it_is_near(phone, chapter):
    fetched = []
    phone.on("request", lambda request: fetched.append(request.url))
    phone.goto(chapter, wait_until="networkidle")
    last = phone.locator(".explorable").last
    if last.bounding_box()["y"] < 5000:
        pytest.skip("the explorable is near the top of its page")
    files = last.get_attribute("data-key"), last.locator("img").evaluate("i => i.src")
    assert not [url for url in fetched if any(file in url for file in files)]
    reach(last)


def test_the_still_stays_with_a_message_until_a_retry_succeeds(phone, chapter):
    phone.route(SCRIPTS, lambda route: route.abort())
    phone.goto(chapter)
    explorable = phone.locator(".explorable").first
    explorable.scroll_into_view_if_needed()
    for _ in range(2):
        expect(explorable.get_by_role("alert")).to_contain_text("could not be loaded")
        expect(explorable.locator("img")).not_to_have_js_property("naturalWidth", 0)
        expect(explorable.locator("img")).to_be_in_viewport(ratio=0.9)
        expect(explorable.locator("input, select")).to_have_count(0)
        with phone.expect_event("requestfailed"):
            explorable.get_by_role("button", name="Try again").tap()
    phone.unroute(SCRIPTS)
    explorable.get_by_role("button", name="Try again").tap()
    expect(explorable.get_by_role("status")).to_be_visible()
    expect(explorable.get_by_role("alert")).to_have_count(0)


def test_it_works_when_the_site_is_opened_from_disk(phone, chapter):
    phone.goto((SITE / f"{WITH_EXPLORABLES[0]}.html").resolve().as_uri())
    explorable = reach(phone.locator(".explorable").first)
    expect(explorable.get_by_role("status")).to_be_visible()


def test_a_swipe_up_from_a_slider_scrolls_but_a_tap_or_drag_sets_it(phone):
    explorable = show(phone, [figures.points(1, 1)], figures.Panel("x", "y"))
    slider, readout = (
        explorable.get_by_label("Slope").first,
        explorable.get_by_role("status"),
    )
    slider.tap()
    expect(readout).to_have_text("slope 5")
    swipe(phone, centre(slider), [170, 0])
    expect(readout).to_have_text("slope 10")
    swipe(phone, centre(slider), [5, -150])
    phone.wait_for_function("scrollY > 50")
    expect(readout).to_have_text("slope 10")
    expect(slider).to_have_value("10")


def test_a_3d_view_turns_with_its_slider_and_lets_the_page_scroll(phone):
    marks = [figures.line([0, 1, 1], [0, 0, 2], [0, 0, 1])]
    explorable = show(phone, marks, figures.Panel("a", "b", "c"))
    turn, before = explorable.get_by_label("Rotate the view"), drawing(explorable)
    picture = explorable.locator(".solid")
    x, y = centre(picture)
    phone.mouse.move(x, y)
    phone.mouse.down()
    phone.mouse.move(x - 80, y, steps=4)
    phone.mouse.up()
    phone.mouse.move(x, y)
    expect(turn).to_have_value("40")
    assert drawing(explorable) != before
    turn.fill("0")
    assert drawing(explorable) == before
    swipe(phone, centre(picture), [100, 0])
    expect(turn).to_have_value("-50")
    phone.mouse.wheel(0, 100)
    phone.wait_for_function("scrollY > 50")
    swipe(phone, centre(picture), [0, -200])
    phone.wait_for_function("scrollY > 200")


@pytest.mark.parametrize(
    ("limits", "log", "value", "label"),
    [
        ((-1, 1), False, -0.5, "−0.5"),
        ((1, -1), False, 0.5, "0.5"),
        ((1995, 2025), False, 2010, "2010"),
        ((0, 4e-9), False, 2e-9, "2×10⁻⁹"),
        ((2, 6), True, 4, "4"),
        ((8, 120), True, 20, "20"),
        ((400, 1e5), True, 1e4, "10,000"),
        ((1e-6, 1e12), True, 1, "10⁰"),
    ],
)
def test_a_point_lies_where_the_axes_say(phone, limits, log, value, label):
    panel = figures.Panel("x", "y", xlim=limits, ylim=limits, xlog=log, ylog=log)
    explorable = show(phone, [figures.points(value, value)], panel)
    side, below = map(centre, explorable.get_by_text(label, exact=True).all())
    point = centre(explorable.locator("circle"))
    assert point == pytest.approx([below[0], side[1]], abs=1)
    assert explorable.evaluate(FAULTS) == []


def test_a_3d_view_is_the_one_that_print_shows(phone):
    corners = np.array([[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    panel = figures.Panel("", "", "", eye=(25, 40))
    circles = show(phone, [figures.points(*corners)], panel).locator("circle").all()
    live = np.array([centre(circle) * [1, -1] for circle in circles])
    ax = Figure().add_subplot(projection="3d", proj_type="ortho", box_aspect=(1, 1, 1))
    ax.set(xlim=(0, 1), ylim=(0, 1), zlim=(0, 1))
    ax.view_init(*panel.eye)
    printed = np.transpose(proj_transform(*corners, ax.get_proj())[:2])
    live, printed = ((p - p[0]) / np.linalg.norm(p - p[0]) for p in (live, printed))
    assert live == pytest.approx(printed, abs=0.01)


def test_words_stay_words(phone):
    words = "<i>a</i> & </script>"
    marks = [figures.text(words, 0, 0), figures.points(0, 0, label=words)]
    explorable = show(phone, marks, figures.Panel(words, words, title=words), words)
    expect(explorable.get_by_text(words).filter(visible=True)).to_have_count(6)


def test_a_slider_moved_below_zero_shows_a_minus_sign(phone):
    marks, panel = [figures.line([0, 1], [0, 1])], figures.Panel("x", "y")
    explorable = show(phone, marks, panel, slopes=[0, -1.5])
    explorable.locator("input").press("End")
    expect(explorable.locator("label")).to_have_text("Slope −1.5")
