"""Slower checks on the sample book, each of which needs builds of its own."""

import pytest

from tests.publishing import sample
from tests.publishing.sample import (
    REPOSITORY,
    build,
    buttons,
    configure,
    prose,
)


def test_repository_brings_buttons_and_only_changes_are_run_again(tmp_path):
    folder = sample.write_book(tmp_path)
    configure(folder, REPOSITORY + ".git")
    count_runs = "print('.', end='', file=open('{}.runs', 'a'), flush=True)"
    for name in "00-first", "01-second":
        chapter = [sample.text(f"# {name}"), sample.code(count_runs.format(name))]
        sample.save(chapter, folder / f"book/{name}.ipynb")

    def runs_after_touching(name):
        (folder / name).touch()
        build(folder, "handouts")
        return [len(path.read_text()) for path in sorted(folder.glob("book/*.runs"))]

    assert runs_after_touching("_toc.yml") == [1, 1]
    assert runs_after_touching("book/01-second.ipynb") == [1, 2]
    assert runs_after_touching("lectures_lib/datasets/engel.csv") == [2, 3]

    links = buttons(folder / "_build/work/full/html/book/00-first.html")
    assert f"{REPOSITORY}/edit/main/book/00-first.ipynb" in links
    assert any(link.startswith(f"{REPOSITORY}/issues/new") for link in links)
    assert any("mybinder.org/v2/gh/someone/course/main" in link for link in links)
    handout = prose(folder / "_build/handouts/00-first.ipynb")
    assert f"%pip install git+{REPOSITORY}@main" in handout


@pytest.mark.parametrize(
    ("command", "cell", "messages"),
    [
        (
            "book",
            sample.code("ratio = 1 / 0"),
            ["01-second.ipynb, cell 2", "ratio = 1 / 0"],
        ),
        (
            "student",
            sample.text("```{solution-start} ex-draw\n```"),
            ["01-second.ipynb: ", "ex-draw does not end"],
        ),
        (
            "student",
            sample.text("```{solution} ex-draw\nNot gated.\n```"),
            ["01-second.ipynb: ", "a solution cannot be removed"],
        ),
    ],
)
def test_faulty_chapter_is_named_and_nothing_is_delivered(
    tmp_path, command, cell, messages
):
    folder = sample.write_book(tmp_path)
    sample.save([sample.text("# Second"), cell], folder / "book/01-second.ipynb")
    run = sample.publish(folder, command)
    assert run.returncode != 0
    for message in messages:
        assert message in run.stdout
    assert [path.name for path in (folder / "_build").iterdir()] == ["work"]
