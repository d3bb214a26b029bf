"""The Python examples outside the notebooks run, and print what their pages show."""

import pytest
from markdown_it import MarkdownIt

from tests.book.reading import ROOT

# book/data.md includes the last of these.
PAGES = [
    "book/reading-files.md",
    "README.md",
    "book/index.md",
    "lectures_lib/datasets/SOURCES.md",
]


def examples(markdown):
    """Each python block, with the text block straight after it or else None."""
    tokens = MarkdownIt().parse(markdown)
    return [
        (block.content, after.content if after and after.info == "text" else None)
        for block, after in zip(tokens, [*tokens[1:], None], strict=True)
        if block.info == "python"
    ]


def test_examples_are_paired_with_their_output():
    page = (
        "```python\na\n```\n\n```text\nb\n```\n\n```bash\nc\n```\n\n```python\nd\n```"
    )
    assert examples(page) == [("a\n", "b\n"), ("d\n", None)]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run_in_an_empty_folder(page, tmp_path, monkeypatch, capsys):
    blocks = examples((ROOT / page).read_text(encoding="utf-8"))
    assert blocks, f"{page} has no python block"
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, shown in blocks:
        exec(compile(code, page, "exec"), names)
        printed = capsys.readouterr().out
        if shown is not None:
            assert printed == shown
