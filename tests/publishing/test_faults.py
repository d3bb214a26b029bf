"""A fault is reported with its cause first, and with its file and cell."""

import os
import shutil

import pytest

from publishing import PublishingError, toc
from publishing.settings import book_settings
from publishing.sources import read_notebook
from tests.publishing import sample
from tests.publishing.sample import code, publish, run_pytest, save, text


def test_a_typo_comes_first_and_each_mistyped_label_has_its_cell(tmp_path):
    folder = sample.write_book(tmp_path)
    solution = "```{solution-start} ex-a\n```", "Words.", "```{solution-end}\n```"
    roles = "prf:ref", "eq", "numref", "ref", "term"
    first = [
        text("# First\n\n```{exercise}\n:label: ex-a\nDo it.\n```"),
        *map(text, solution),  # which this edition takes out
        *(text(f"```{{note}}\nSee {{{role}}}`typo`.\n```") for role in roles),
        text("[Chapter 1](01-secnod.ipynb)"),
        code("import warnings\n\nwarnings.warn('Take care')"),
    ]
    save(first, folder / "book/00-first.ipynb")
    second = [text("# Second"), code("x = 1\ny = sqr(x)"), text("{eval}`y`"), code("y")]
    save(second, folder / "book/01-second.ipynb")
    run = publish(folder, "student")
    assert run.returncode
    report = run.stdout[run.stdout.index("book/") :]
    stop, *others = report.strip().split("\n\n")
    assert stop == (
        "book/01-second.ipynb, cell 2: the chapter stopped here. "
        "NameError: name 'sqr' is not defined\n    y = sqr(x)"
    )
    assert {fault.partition(":")[0] for fault in others} == {
        f"book/00-first.ipynb, cell {cell}" for cell in range(5, 12)
    }
    assert "UserWarning: Take care" in report
    assert not (folder / "_build/student").exists()


def test_a_single_backslash_is_placed(tmp_path):
    path = tmp_path / "chapter.ipynb"
    save([text(r"$\hat y$")], path)
    lines = path.read_text().replace(r"\\hat", r"\hat").splitlines()
    path.write_text("\n".join(lines))
    line = 1 + next(i for i, words in enumerate(lines) if "hat" in words)
    with pytest.raises(PublishingError, match=f"chapter.ipynb, line {line}: .* twice"):
        read_notebook(path)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("root: book/absent", "lists book/absent, but there is no such page"),
        ("root: [", "(?s)_toc.yml cannot be read.*line 1"),
        ("format: jb-book", "_toc.yml cannot be read: 'root'"),
        ("", "_toc.yml must hold"),
    ],
)
def test_a_faulty_table_of_contents_is_named(tmp_path, contents, message):
    (tmp_path / "_toc.yml").write_text(contents)
    with pytest.raises(PublishingError, match=message):
        toc.pages(tmp_path)


def test_the_instructors_settings_win_and_lists_add_up(tmp_path):
    own = "execute: {timeout: 5}\nsphinx: {extra_extensions: [sphinx.ext.todo]}"
    (tmp_path / "_config.yml").write_text(own)
    settings = book_settings(tmp_path)
    assert settings["execute"]["timeout"] == 5
    assert settings["execute"]["execute_notebooks"] == "inline"
    assert {"sphinx.ext.todo", "sphinx_proof"} < {
        *settings["sphinx"]["extra_extensions"]
    }


WINDOWS = """\
import warnings

def test_it():
    warnings.warn("Proactor event loop does not implement add_reader", RuntimeWarning)
"""
FONT_CACHE = """\
import logging
logging.getLogger("matplotlib.font_manager").warning(
    "Matplotlib is building the font cache; this may take a moment."
)"""


def test_nbval_fails_only_at_the_assertion_and_names_its_sentence(tmp_path):
    shutil.copy(sample.ROOT / "conftest.py", tmp_path)
    (tmp_path / "_toc.yml").write_text("root: chapter")
    (tmp_path / "test_windows.py").write_text(WINDOWS)
    cells = [code(FONT_CACHE), code("x = 3\nx;"), text("It is small.")]
    cells += [code("assert 2 * x < 1"), code("undefined")]
    for cell in cells[:2]:
        cell.execution_count = 1  # so that nbval compares, and expects no output
    save(cells, tmp_path / "chapter.ipynb")
    run = run_pytest(tmp_path)
    assert "1 failed, 3 passed, 1 skipped" in run.stdout
    assert (
        "chapter.ipynb, cell 4: AssertionError\n    assert 2 * x < 1\n"
        "Found: 2 * x = 6\nThe text before it: “It is small.”"
    ) in run.stdout


@pytest.mark.skipif(os.name != "posix", reason="there are no socket files")
def test_kernels_that_start_together_cannot_clash_over_a_port(tmp_path):
    folder = sample.write_book(tmp_path)
    shutil.copy(sample.ROOT / "conftest.py", folder)
    portless = code('assert get_ipython().kernel.parent.transport == "ipc"')
    for name in "00-first", "01-second":
        save([text(f"# {name}"), portless], folder / f"book/{name}.ipynb")
    sample.build(folder, "refresh")
    sample.build(folder, "book")
    assert "2 passed" in run_pytest(folder, "book").stdout


LATE_INTERRUPT = """\
kernel = get_ipython().kernel
execute = kernel.shell_handlers["execute_request"]

async def interrupted(*request):
    await execute(*request)
    raise KeyboardInterrupt

kernel.shell_handlers["execute_request"] = interrupted"""


def test_an_interrupt_after_the_last_cell_is_not_called_an_error(tmp_path):
    save([code(LATE_INTERRUPT), code("1")], tmp_path / "chapter.ipynb")
    assert sample.build(tmp_path, "refresh", "chapter.ipynb") == (
        "chapter.ipynb: updated\n"
    )


def test_a_temporary_folder_too_deep_for_a_socket_will_do(tmp_path, monkeypatch):
    (deep := tmp_path / ("deep" * 25)).mkdir()
    monkeypatch.setenv("TMPDIR", str(deep))
    save([code("1")], tmp_path / "chapter.ipynb")
    assert "updated" in sample.build(tmp_path, "refresh", "chapter.ipynb")
