"""The instructor's table names results by the labels and titles that they have."""

import re

from tests.book.reading import ROOT, Chapter


def test_each_result_is_where_the_guide_says():
    guide = (ROOT / "docs/instructor.md").read_text(encoding="utf-8")
    links = re.findall(r"\[([^\]]+)\]\(\.\./(book/\S+\.ipynb)#([\w-]+)\)", guide)
    assert links
    book = {file: Chapter(ROOT / file) for _, file, _ in links}
    for title, file, label in links:
        if book[file].path.exists() and book[file].is_ours:
            titles = {d.options.get("label"): d.argument for d in book[file].directives}
            assert titles.get(label) == title, f"mend docs/instructor.md at {label}"
