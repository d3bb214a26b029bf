"""Searching: what comes first, how it reads, and where it leads."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.visit import PAGES, source


def search(page, query):
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type(f"{query}\n")
    page.wait_for_url(re.compile(r"search\.html\?q="))
    expect(page.locator("#search-status")).not_to_be_empty()
    return page.locator("#search-results li")


def first_hits(page, queries):
    """The address of the first hit for each query, typed into the search page."""
    return page.locator("article input").evaluate(
        """(input, queries) => queries.map((query) => {
            input.value = query;
            input.dispatchEvent(new Event("input"));
            return document.querySelector("#search-results a")?.href ?? "";
        })""",
        queries,
    )


@pytest.mark.parametrize("phone", [False, True])
def test_a_hit_opens_its_section_with_the_match_marked_and_in_view(specimen, phone):
    page = specimen("book/c", phone=phone)
    hits = search(page, "Leverages")
    expect(hits.first).to_contain_text("the weight that it has on its own fit")
    expect(hits.nth(1)).to_contain_text("The diagonal entry hi of the hat matrix.")
    hits.first.get_by_role("link").click()
    expect(page).to_have_url(re.compile("#pull$"))
    expect(page.locator("mark")).to_have_text("leverage")
    expect(page.locator("mark")).to_be_in_viewport()


def test_a_match_in_a_folded_solution_is_unfolded(specimen):
    page = specimen("book/c")
    search(page, "zeppelin").first.get_by_role("link").click()
    expect(page.locator("mark").first).to_be_in_viewport()


def test_a_slip_of_the_keyboard_is_forgiven(specimen):
    hit = search(specimen("book/c"), "pythagorus").first
    expect(hit.locator("mark")).to_have_text("Pythagoras")


def test_text_stays_text(specimen):
    page = specimen("book/c")
    expect(search(page, "<img src=x>").first).to_contain_text("<img src=x>")
    expect(page.locator("article img")).to_have_count(0)
    page.locator("article input").fill("qqqq (*[")
    expect(page.get_by_role("status")).to_have_text("No sections match.")


def test_search_works_from_a_disk(browser, specimen_site):
    with browser.new_page() as page:
        page.goto((specimen_site / "index.html").as_uri())
        page.wait_for_url(re.compile("book/index"))
        search(page, "leverage").first.get_by_role("link").click()
        expect(page.locator("mark")).to_be_in_viewport()


def test_a_glossary_term_finds_its_definition_first(visit):
    terms = [dt for name in PAGES for dt in source(name).select(".glossary > dt")]
    if not terms:
        pytest.skip("the course has no glossary")
    opened = visit("search")
    names = [term.text.removesuffix("#") for term in terms]
    wrong = []
    for term, url in zip(terms, first_hits(opened.page, names), strict=True):
        name, number = re.search(
            rf"{opened.site_url}(.*)\.html\?at=(\d+)", url
        ).groups()
        passage = source(name).find(attrs={"data-passage": number})
        in_bold = passage.select(f'strong a[href$="#{term["id"]}"]')
        if passage is not term and not in_bold:
            wrong.append((term.text, url))
    assert not wrong


def test_a_library_name_finds_its_entry_first(visit):
    names = [dt["id"] for name in PAGES for dt in source(name).select("dt.py[id]")]
    if not names:
        pytest.skip("the course has no page on the library")
    queries = [name.replace("lectures_lib.", "ll.") for name in names]
    hits = first_hits(visit("search").page, queries)
    assert [url.partition("#")[2] for url in hits] == names


def test_excerpts_are_prose_with_the_match_marked(visit):
    hits = search(visit(PAGES[0]).page, "model")
    assert hits.count()
    expect(hits.filter(has_not=hits.page.locator("mark"))).to_have_count(0)
    assert not re.findall(r"\\[a-z(]|\$|#$", "\n".join(hits.all_inner_texts()))
