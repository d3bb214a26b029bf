"""Three students' answers to the coding exercises of a notebook."""

import re
from contextlib import redirect_stdout
from io import StringIO

import matplotlib

from publishing.notebooks.exercises import exercises, tags
from publishing.notebooks.homework.set_up import with_set_up
from publishing.notebooks.homework.sheet import MARKING_SEED
from publishing.notebooks.keys import checks
from publishing.notebooks.trials import make_key
from publishing.sources import cells_of

VERDICTS = {
    "untouched": "Not attempted yet.",
    "constant": "Not quite",
    "right": "Correct.",
}


def coding_exercises(chapter):
    """Each exercise of the chapter's source that has a `check_function`, with it."""
    found = exercises(cells_of(chapter))
    return [(exercise, check) for exercise in found for check in checks(exercise.cells)]


def answers(exercise, check):
    """What each student leaves in the starter's cell."""
    (starter,) = (cell.source for cell in exercise.cells if "starter" in tags(cell))
    name, solution = check.function, check.definition(exercise.solution)
    first = f"{name}_solution(**{check.inputs}(np.random.default_rng(0)))"
    return {
        "untouched": starter,
        # The constant that is hardest to catch: the right answer to the first input.
        "constant": f"{solution}\n\ndef {name}(**arguments):\n    return {first}",
        "right": re.sub(rf"\b{name}_solution\b", name, solution),
    }


def fill_in(notebook, chapters, student):
    """Write one student's answers in a sheet or a handout."""
    for exercise, check in (e for c in chapters for e in coding_exercises(c)):
        for cell in notebook.cells:
            if cell.metadata.get("exercise") == exercise.label and "starter" in tags(
                cell
            ):
                cell.source = answers(exercise, check)[student]
    return notebook


def rehearse(chapter):
    """Do every exercise with only a sheet's set-up; return each function's verdicts."""
    matplotlib.use("agg")
    cells, scope, verdicts = cells_of(chapter), {"_make_key": make_key}, {}
    for exercise, set_up in with_set_up(cells, exercises(cells)):
        exec(set_up, scope)
        if "code" in exercise.answers:
            exec("\n".join(exercise.shown_code), scope)
        for check in checks(exercise.cells):
            given = verdicts[check.function] = {}
            for student, answer in answers(exercise, check).items():
                with redirect_stdout(StringIO()) as printed:
                    exec(f"{answer}\n{check.cell.source}", scope)
                given[student] = re.split("[:\n]", printed.getvalue())[0]
            eval(check.new_key(f"seed={MARKING_SEED}"), scope)  # refuses a bad input
    return verdicts
