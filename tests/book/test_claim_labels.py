"""The book's labelled results and the tests in tests/claims match one another."""

import shutil

import pytest

from publishing import toc
from tests.book.reading import ROOT, Chapter, chapters, claimed_labels


def mismatches(book, claims_folder, omitted=()):
    """Our chapters need a test of each result. Any other may lose or gain results."""
    results = {
        label: chapter.path.name
        for chapter in book
        if chapter.is_ours
        for label in chapter.result_labels
    }
    known = {label for chapter in [*book, *omitted] for label in chapter.result_labels}
    files = {*claims_folder.glob("test_*.py")}
    free = {
        claims_folder / toc.claims_name(chapter.path)
        for chapter in [*book, *omitted]
        if not chapter.is_ours
    }
    claimed = claimed_labels(files)
    return [
        f'{results[label]}: add a test marked @pytest.mark.claim("{label}")'
        for label in sorted(results.keys() - claimed)
    ] + [
        f"a test in tests/claims names {label!r}, but no result has that label"
        for label in sorted(claimed_labels(files - free) - known)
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


def test_an_instructors_version_of_a_chapter_may_lack_a_result(tmp_path):
    shutil.copy(ROOT / "templates/chapter.ipynb", tmp_path / "02-cut.ipynb")
    (tmp_path / "test_02_cut.py").write_text(MARK.replace("mean", "gone") + TEST)
    assert mismatches([Chapter(tmp_path / "02-cut.ipynb")], tmp_path) == []
