"""The book's labelled results and the tests in tests/claims match one another."""

import pytest

from publishing import toc
from tests.book.reading import ROOT, Chapter, chapters, claimed_labels


def mismatches(book, claims_folder, omitted=()):
    """Our chapters need a test of each result; any other may have them."""
    results = {
        label: chapter.path.name
        for chapter in book
        if chapter.is_ours
        for label in chapter.result_labels
    }
    known = {label for chapter in [*book, *omitted] for label in chapter.result_labels}
    claimed = claimed_labels(claims_folder)
    return [
        f'{results[label]}: add a test marked @pytest.mark.claim("{label}")'
        for label in sorted(results.keys() - claimed)
    ] + [
        f"a test in tests/claims names {label!r}, but no result has that label"
        for label in sorted(claimed - known)
    ]


def test_every_result_has_a_test_and_every_test_a_result():
    omitted = [Chapter(path) for path in toc.omitted(ROOT) if path.suffix == ".ipynb"]
    if faults := mismatches(chapters(), ROOT / "tests/claims", omitted):
        pytest.fail("\n".join(faults), pytrace=False)


MARK = '@pytest.mark.claim("thm-template-mean")\n'
TEST = "def test_it(): ...\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (MARK + TEST, []),
        (TEST, ["add a test"]),
        ("# " + MARK + TEST, ["add a test"]),
        (MARK + "def helper(): ...", ["add a test"]),
        (MARK.replace("mean", "typo") + TEST, ["add a test", "no result has"]),
    ],
)
def test_a_missing_or_stray_mark_is_caught(tmp_path, source, expected):
    (tmp_path / "test_sample.py").write_text(source)
    faults = mismatches([Chapter(ROOT / "templates/chapter.ipynb")], tmp_path)
    assert all(words in fault for words, fault in zip(expected, faults, strict=True))
