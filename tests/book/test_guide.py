"""The instructor's table names results by labels that they have."""

import re

from tests.book.reading import ROOT, Chapter


def test_each_result_is_where_the_guide_says():
    guide = (ROOT / "docs/instructor.md").read_text(encoding="utf-8")
    links = re.findall(r"\(\.\./(book/\S+\.ipynb)#([\w-]+)\)", guide)
    assert links
    book = {file: Chapter(ROOT / file) for file, _ in links}
    for file, label in links:
        if book[file].path.exists() and book[file].is_ours:
            labels = {d.options.get("label") for d in book[file].directives}
            assert label in labels, "take it out of the table in docs/instructor.md"
