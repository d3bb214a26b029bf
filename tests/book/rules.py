"""Our standard for a full chapter. Each rule yields a sentence for each fault."""

import ast
import json
import re
from copy import deepcopy
from itertools import pairwise, zip_longest

from IPython.core.inputtransformer2 import TransformerManager

from publishing.outputs import without_figures

MACHINE_PATH = re.compile(
    r"(?<![\w.])/(home|Users|root|tmp|var|opt|usr|work)/\w|\b[A-Z]:\\\\\w|site-packages"
)
CHAPTER_LINK = re.compile(r"\[(?:Chapter\s)?\d+\]\([\w-]+\.ipynb\)")
TYPED_NUMBER = re.compile(
    r"(?i)\b(?:chapters?\s+\d+|(?:section|theorem|lemma|proposition|corollary|example"
    r"|definition|algorithm|figure|exercise|equation)s?\s+\(?\d+\.\d+"
    r"|(?:next|previous|last|following|preceding)\s+(?:two\s+|three\s+)?chapters?)\b"
)
FORMULA = re.compile(r"(?s)\\.|`[^`\n]+`|\$\$.*?\$\$|(\$(?:\\.|[^$\\])+\$[A-Za-z\d]?)")
OPTION = re.compile(r"(?m)^- \*\*\((\w)\)\*\* +\S")


def every_cell_has_been_run(chapter):
    for where, cell in chapter.code_cells:
        if cell.execution_count is None:
            yield f"{where} has not been run: run `make refresh`"
            return


def stores_no_pictures(chapter):
    for where, cell in chapter.code_cells:
        if without_figures(deepcopy(cell.outputs)) != cell.outputs:
            yield f"{where} stores a picture: run `make refresh`"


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
                yield f"{where} is a starter, and needs a check after it"


def assertions_are_hidden_and_quote_the_prose(chapter):
    prose = " ".join(" ".join(text.split()) for _, text in chapter.prose)
    for where, cell in chapter.code_cells:
        tree = ast.parse(TransformerManager().transform_cell(cell.source))
        asserts = [node for node in ast.walk(tree) if isinstance(node, ast.Assert)]
        tags = set(cell.metadata.get("tags", []))
        if asserts and not tags >= {"remove-input", "remove-output"}:
            yield f"{where} asserts, so needs the tags remove-input and remove-output"
        for node in asserts:
            words = str(getattr(node.msg, "value", "")).split()
            if not isinstance(node.msg, ast.Constant) or len(words) < 2:
                yield f"{where}, line {node.lineno}, needs a message of a few words"
            elif (quoted := " ".join(words)) not in prose or "{eval}" in quoted:
                yield f"{where} quotes {quoted!r}, which the prose does not say"


def types_no_numbers(chapter):
    for (where, prose), cell in zip(chapter.prose, chapter.cells, strict=True):
        code = cell.source if cell.cell_type == "code" else ""
        text = "\n".join([prose, code, cell.metadata.get("slide_title", "")])
        for typed in TYPED_NUMBER.findall(CHAPTER_LINK.sub("link", text)):
            yield f"{where} says {typed!r}: use a link or a label, which follows a move"


def every_option_is_explained(chapter):
    for question, answer in pairwise(chapter.named("admonition")):
        if question.has_class("self-check"):
            name, options = question.argument, OPTION.findall(question.body)
            right = re.match(r"\*\*\((\w)\)\*\* is right\.\n\n", answer.body)
            if not right or right[1] not in options:
                yield f"the answer to {name!r} must begin `**(a)** is right.`, alone"
            if OPTION.findall(answer.body) != options:
                yield f"the answer to {name!r} needs a list item for each option"


def no_letter_follows_a_formula(chapter):
    for where, text in chapter.prose:
        for formula in FORMULA.findall(text):
            if formula and not formula.endswith("$"):
                yield f"{where} has {formula!r}, which VS Code shows raw"


RULES = [
    every_cell_has_been_run,
    stores_no_pictures,
    outputs_are_clean,
    has_two_described_figures,
    has_three_answered_self_checks,
    every_option_is_explained,
    has_four_solved_exercises,
    solutions_are_gated_and_folded,
    starters_can_be_checked,
    assertions_are_hidden_and_quote_the_prose,
    types_no_numbers,
    no_letter_follows_a_formula,
]


def faults(chapter):
    """Of an instructor's own page we ask only that nbval has outputs to compare."""
    rules = RULES if chapter.is_ours else [every_cell_has_been_run]
    return [fault for rule in rules for fault in rule(chapter)]
