"""What must hold on every page, with everything on it unfolded."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from tests.site.visit import PAGES, SITE, Visit, overflow, source

OPENED = [*PAGES, "search"]
VIEWS = [(False, "light"), (True, "dark"), (True, "light"), (False, "dark")]
RAW_MARKUP = re.compile(
    r"\$|\\[A-Za-z(\[]|`|\*\*|\]\(|^:\w+:|:::|\?\?|np\.(?:float|int)\d"
    r"|\{(?:eval|eq|ref|numref|prf:\w+|exercise|solution[\w-]*|admonition)\}",
    re.MULTILINE,
)


@pytest.fixture(scope="module", params=OPENED)
def opened(request, browser, site_url):
    visit = Visit(browser, site_url, request.param)
    visit.unfold()
    yield visit
    visit.close()


@cache
def anchors(path):
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    return {element["id"] for element in page.select("[id]")}


def test_links_and_anchors_lead_somewhere(opened):
    broken = []
    for link in opened.page.locator("a[href]").evaluate_all(
        "all => all.map(a => a.href)"
    ):
        if urlsplit(link).netloc != urlsplit(opened.site_url).netloc:
            continue
        name, _, anchor = unquote(link.removeprefix(opened.site_url)).partition("#")
        path = SITE / name
        if not path.is_file() or (anchor and anchor not in anchors(path)):
            broken.append(link)
    assert not broken


def test_mathematics_is_typeset(opened):
    assert not opened.page.locator("merror, .math:not(:has(math))").count()


def test_no_markup_is_left_in_the_text(opened):
    prose = opened.page.locator("main").evaluate("""(main) => {
        const copy = main.cloneNode(true);
        copy.querySelectorAll("pre, code, script, style, .math, .sig")
            .forEach((element) => element.replaceWith(" "));
        return copy.textContent;
    }""")
    assert not [line for line in prose.splitlines() if RAW_MARKUP.search(line)]


def test_figures_exist_and_are_described(opened):
    for figure in source(opened.name).select("article img"):
        # Sphinx falls back on the file's name, which has no spaces.
        assert " " in figure["alt"], f"no alt text: {figure['alt']!r}"
        assert ((SITE / opened.name).parent / figure["src"]).is_file()


@pytest.mark.parametrize("phone", [False, True])
def test_page_does_not_scroll_sideways(opened, phone):
    opened.show(phone=phone, theme="light")
    # The theme hides some overflow, so look for it in the article too.
    for box in opened.page.locator("html, article").all():
        assert overflow(box) <= 1


def test_page_is_accessible(opened):
    # The audit is slow and the pages share their styles, so the views take turns.
    phone, theme = VIEWS[OPENED.index(opened.name) % len(VIEWS)]
    opened.show(phone=phone, theme=theme)
    context = {"exclude": ["math"]}  # thousands of letters, in the colour of the text
    options = {"resultTypes": ["violations"], "preload": False}
    report = Axe().run(opened.page, context, options).response
    assert not [
        f"{violation['id']}: {node['html'][:150]} {node['failureSummary']}"
        for violation in report["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def test_no_request_leaves_the_site(opened):
    inside = (opened.site_url, "data:", "blob:")
    assert not [url for url in opened.requests if not url.startswith(inside)]


def test_no_console_errors(opened):
    assert not opened.errors
