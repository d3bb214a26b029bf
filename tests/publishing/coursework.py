"""The sample book, with a second chapter that has every kind of exercise."""

import yaml

from publishing.refresh import refresh
from tests.publishing import sample
from tests.publishing.sample import code, text

HIDDEN = {"tags": ["remove-input", "remove-output"]}
SET_UP = """\
import numpy as np

from lectures_lib.exercises import check, check_function

rng = np.random.default_rng(1)"""
CHECK = """\
def {0}_inputs(rng):
    return {{"y": rng.normal(size=5)}}


check_function({0}, {0}_inputs, hint="Look again.", key="")"""


def exercise(label, question, work, solution, **metadata):
    return [
        text(f"```{{exercise}}\n:label: {label}\n{question}\n```", **metadata),
        *work,
        text(f"```{{solution-start}} {label}\n:class: dropdown\n```"),
        *solution,
        text("```{solution-end}\n```"),
    ]


def coding(name, result):
    work = [
        code(f'def {name}(y):\n    """Of y."""\n    ...', tags=["starter"]),
        code(CHECK.format(name), tags=["check", "hide-input"]),
    ]
    solution = [code(f"def {name}_solution(y):\n    return {result}")]
    return exercise(f"ex-{name}", f"Complete `{name}`.", work, solution)


def chapter():
    released_markup = [
        code("def double(x): ...", tags=["starter"]),
        code("check(double(2), 4)"),
    ]
    return [
        text("# Second"),
        code(SET_UP, tags=["hide-input"]),
        code("heights = np.array([1.0, 2, 6])\nunrelated = 7"),
        code("wasted = rng.normal()\nlimit = 3\nassert unrelated > limit", **HIDDEN),
        code("print(rng.normal())\nassert unrelated == 7", tags=["hide-input"]),
        code("for height in heights:\n    assert height > 0", tags=["hide-input"]),
        text("The {term}`mean <average>` is known {cite:p}`ockham`."),
        text("```{prf:proof}\n:class: optional\nPlainly.\n```"),
        *coding("spread", "y.max() - y.min()"),
        *coding("centred", "y - y.mean()"),
        *exercise("ex-why", "Why?", [], [text("Because.")], tags=["written"]),
        *exercise("ex-data", "The mean?", [], [code("print(heights.mean())")]),
        *exercise("ex-old", "Double.", released_markup, [code("double = 'replaced'")]),
    ]


def write_book(folder):
    sample.write_book(folder)
    sample.save(chapter(), folder / "book/01-second.ipynb")
    refresh(folder / "book/01-second.ipynb")
    (folder / "book/references.bib").write_text(
        "@book{ockham, author={Ockham, William}, title={Summa}, year=1323,"
        "publisher={X}}"
    )
    (folder / "book/a.md").write_text(
        "# Words\n\n```{glossary}\naverage\n  A middle.\n```\n\n"
        "```{bibliography}\n```\n"
    )
    return folder


def release(folder, names):
    path = folder / "_config.yml"
    settings = yaml.safe_load(path.read_bytes()) | {"released_solutions": names}
    path.write_text(yaml.safe_dump(settings))
