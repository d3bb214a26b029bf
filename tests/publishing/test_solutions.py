import pytest

from publishing import PublishingError
from publishing.notebooks.exercises import exercises
from publishing.notebooks.solutions import without_solutions
from tests.publishing.sample import code, text

START, END = "```{solution-start} ex-a\n```", "```{solution-end}\n```"
HIDDEN = ["remove-input", "remove-output"]


@pytest.mark.parametrize("fence", ["```", "````", ":::"])
def test_everything_between_the_gates_is_removed(fence):
    start, end = (gate.replace("```", fence) for gate in (START, END))
    cells = [text("before"), text(start), code("x"), text(f"So.\n\n{end}\n"), code("y")]
    assert [cell.source for cell in without_solutions(cells)] == ["before", "y"]


@pytest.mark.parametrize(
    "sources",
    [[START, "more"], [START, f"{END}\n\nand more", "next exercise", START, END]],
)
def test_solution_that_does_not_end_is_refused(sources):
    with pytest.raises(PublishingError, match="ex-a does not end"):
        without_solutions([text(source) for source in sources])


@pytest.mark.parametrize(
    ("tags", "work", "solution", "answers"),
    [
        ([], [], [text("A proof."), code("assert 1", tags=HIDDEN)], ["markdown"]),
        (["written"], [], [code("print(1)")], ["markdown"]),
        ([], [], [code("print(1)")], ["code", "markdown"]),
        ([], [], [text("It is {eval}`y.mean()`.")], ["code", "markdown"]),
        ([], [code("def f(): ...", tags=["starter"])], [code("1")], []),
        (["written"], [code("def f(): ...", tags=["starter"])], [], ["markdown"]),
    ],
)
def test_an_exercise_asks_for_the_right_kind_of_answer(tags, work, solution, answers):
    question = text("```{exercise}\n:label: ex-a\nDo it.\n```", tags=tags)
    (exercise,) = exercises([question, *work, text(START), *solution, text(END)])
    assert (exercise.cells, exercise.answers) == ([question, *work], answers)
