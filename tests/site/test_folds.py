"""Self-checks that answer back, and everything that unfolds."""

import pytest
from playwright.sync_api import expect

from tests.site.specimens import ANSWERS
from tests.site.visit import CHAPTERS, source

REPLIES = [
    ("Not quite.", "Three leaves one over"),
    ("Right.", "Four is twice two"),
    ("Not quite.", "Five is prime"),
]


def question(page, form):
    return page.locator(".self-check").nth(list(ANSWERS).index(form))


@pytest.mark.parametrize("form", ["listed", "in paragraphs", "in one paragraph"])
def test_each_option_gets_its_verdict_and_its_reason(specimen, form):
    box = question(specimen(scripts=False), form)
    reply = box.locator(".reply:visible")
    expect(reply).to_have_count(0)
    for option, (verdict, reason) in zip(
        box.locator("label").all(), REPLIES, strict=True
    ):
        option.click()
        expect(reply).to_contain_text(verdict)
        expect(reply).to_contain_text(reason)
        if form != "in one paragraph":
            assert sum(other in reply.inner_text() for _, other in REPLIES) == 1


def test_an_option_is_picked_by_touch_or_keyboard(specimen):
    box = question(specimen(phone=True), "listed")
    box.locator("label").first.tap()
    expect(box.locator(".reply:visible")).to_contain_text("Not quite.")
    box.page.keyboard.press("ArrowDown")
    expect(box.locator(".reply:visible")).to_contain_text("Right.")


def test_an_answer_that_names_no_option_gives_no_verdict(specimen):
    box = question(specimen(), "with no letter")
    expect(box.get_by_role("listitem")).to_have_count(3)
    expect(box.get_by_role("radio")).to_have_count(0)


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_question_in_the_book_has_one_right_option(site_url, name):
    for box in source(name).select(".self-check:has(li, .choice)"):
        assert len(box.select(".reply.right")) == 1, box.text


@pytest.mark.parametrize(
    ("name", "label", "hidden"),
    [
        ("00-first", "Proof (optional)", "Cut the large square"),
        ("00-first", "Answer", "(b) is right."),
        ("00-first", "Solution to", "Use a ruler"),
        ("00-first", "Show the code", "import matplotlib"),
        ("01-second", "Show", "A folded aside"),
    ],
)
def test_a_fold_opens_from_the_keyboard_with_scripts_off(specimen, name, label, hidden):
    page = specimen(f"book/{name}", scripts=False)
    fold = page.locator("details", has=page.locator("summary", has_text=label)).first
    expect(fold.get_by_text(hidden)).to_be_hidden()
    fold.locator("summary").press("Enter")
    expect(fold.get_by_text(hidden)).to_be_visible()


def test_an_optional_proof_is_in_the_type_of_the_text(specimen):
    page = specimen()
    size = page.locator("article").evaluate("text => getComputedStyle(text).fontSize")
    expect(page.get_by_text("Cut the large square")).to_have_css("font-size", size)


def test_the_exercise_named_in_a_solutions_bar_opens_that_solution(specimen):
    page = specimen()
    bar = page.locator(".solution summary").last
    bar.scroll_into_view_if_needed()
    before = bar.bounding_box()
    bar.click(position={"x": 200, "y": 10})
    expect(page.get_by_text("ends solution 2")).to_be_visible()
    expect(page.get_by_text("ends solution 1")).to_be_hidden()
    assert bar.bounding_box()["y"] == pytest.approx(before["y"], abs=1)


@pytest.mark.parametrize("phone", [False, True])
def test_back_returns_to_the_same_place_with_the_same_folds(specimen, phone):
    page = specimen(phone=phone)
    for bar in page.locator(".solution summary").all():
        bar.click()
    link = page.get_by_role("link", name="the second chapter").last
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    top = link.bounding_box()["y"]
    link.click()
    page.wait_for_url("**/01-second.html")
    page.go_back()
    expect(link).to_be_in_viewport()
    assert link.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_link_into_a_fold_opens_it(specimen):
    page = specimen()
    page.get_by_text("ends solution 2").evaluate("p => location.hash = p.id = 'here'")
    expect(page.locator("#here")).to_be_in_viewport()
