import pytest

from publishing import PublishingError
from publishing.notebooks.solutions import without_solutions
from tests.publishing.sample import code, text

START, END = "```{solution-start} ex-a\n```", "```{solution-end}\n```"


@pytest.mark.parametrize("fence", ["```", "````", ":::"])
def test_everything_between_the_gates_becomes_one_empty_cell(fence):
    start, end = (gate.replace("```", fence) for gate in (START, END))
    cells = [text("before"), text(start), code("x"), text(f"So.\n\n{end}\n"), code("y")]
    assert [cell.source for cell in without_solutions(cells)] == ["before", "", "y"]


@pytest.mark.parametrize(
    "sources",
    [[START, "more"], [START, f"{END}\n\nand more", "next exercise", START, END]],
)
def test_solution_that_does_not_end_is_refused(sources):
    with pytest.raises(PublishingError, match="ex-a does not end"):
        without_solutions([text(source) for source in sources])
