"""What every chapter must have. Each rule yields a sentence for each fault it finds."""

import json
import re
from itertools import pairwise, zip_longest

MACHINE_PATH = re.compile(
    r"(?<![\w.])/(home|Users|root|tmp|var|opt|usr|work)/\w|\b[A-Z]:\\\\\w|site-packages"
)


def every_cell_has_been_run(chapter):
    for where, cell in chapter.code_cells:
        if cell.execution_count is None:
            yield f"{where} has not been run: run `make refresh`"
            return


def is_small(chapter):
    if (size := chapter.path.stat().st_size) > 600_000:
        yield f"it takes {size // 1000} kB, over 600: give its explorables fewer states"


def outputs_are_clean(chapter):
    for where, cell in chapter.code_cells:
        for output in cell.outputs:
            data = output.get("data", {})
            words = [output.get(key) for key in ("text", "evalue", "traceback")]
            words += [data[kind] for kind in data if kind.startswith("text/")]
            if output.get("name") == "stderr":
                yield f"{where} writes a warning or a progress bar to stderr"
            if MACHINE_PATH.search(json.dumps(words)):
                yield f"{where} prints a path on the machine that ran it"
            if re.search(r"(?m)^Not quite:", output.get("text", "")):
                yield f"{where} fails the check of an exercise"


def has_two_described_figures(chapter):
    count = 0
    for where, cell in chapter.code_cells:
        texts = [out.get("data", {}).get("text/plain", "") for out in cell.outputs]
        images = sum(text.startswith("<Figure") for text in texts)
        images += "figures.explore(" in cell.source and bool(texts)
        if not images or "remove-output" in cell.metadata.get("tags", []):
            continue
        count += 1
        if images > 1:
            yield f"{where} draws {images} figures: give each a cell of its own"
        for group, key in ("figure", "name"), ("figure", "caption"), ("image", "alt"):
            if not cell.metadata.get("mystnb", {}).get(group, {}).get(key):
                yield f"{where} needs mystnb.{group}.{key} in its cell metadata"
    if count < 2:
        yield f"it needs two figures, and has {count}"


def has_three_answered_self_checks(chapter):
    count = 0
    for question, answer in pairwise([*chapter.named("admonition"), None]):
        if question.has_class("self-check"):
            count += 1
            if not (
                answer and all(map(answer.has_class, ("dropdown", "self-check-answer")))
            ):
                yield (
                    f"self-check {question.argument!r} needs an admonition after it "
                    "with `:class: dropdown self-check-answer`"
                )
    if count < 3:
        yield f"it needs three self-checks, and has {count}"


def has_four_solved_exercises(chapter):
    exercises = chapter.named("exercise")
    solved = {start.argument for start in chapter.named("solution-start")}
    for exercise in exercises:
        if exercise.options.get("label") not in solved:
            yield f"exercise {exercise.argument!r} needs a label and a solution-start"
    if len(exercises) < 4:
        yield f"it needs four exercises, and has {len(exercises)}"


def solutions_are_gated_and_folded(chapter):
    gates = chapter.named("solution-start", "solution-end")
    for start, end in zip_longest(gates[::2], gates[1::2]):
        if not end or (start.name, end.name) != ("solution-start", "solution-end"):
            yield f"the {start.name} in cell {start.cell + 1} has no partner"
            return
        if not start.has_class("dropdown"):
            yield f"the solution to {start.argument} needs `:class: dropdown`"
    for solution in chapter.named("solution"):
        yield f"the solution to {solution.argument} needs solution-start and -end"


def starters_can_be_checked(chapter):
    for (where, cell), (_, after) in pairwise([*chapter.code_cells, ("", {})]):
        if "starter" in cell.metadata.get("tags", []):
            outputs = [*cell.outputs, *after.get("outputs", [])]
            if not any("Not attempted yet." in out.get("text", "") for out in outputs):
                yield f"{where} is a starter, and needs a call of `check` after it"


RULES = [
    every_cell_has_been_run,
    is_small,
    outputs_are_clean,
    has_two_described_figures,
    has_three_answered_self_checks,
    has_four_solved_exercises,
    solutions_are_gated_and_folded,
    starters_can_be_checked,
]
