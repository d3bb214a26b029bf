import pytest
from nbformat.v4 import new_output

from publishing.notebooks import names
from tests.publishing.sample import code


def needed_by_last(*cells):
    found = names.statements(cells)
    return names.joined(names.needed(found, found[-1:])).splitlines()[:-1]


@pytest.mark.parametrize(
    "source",
    [  # a line that ends in # is not needed by the last
        "a = 1 #\na = 2\nb = 3 #\nprint(a)",
        "a = 1\na += 1\nprint(a)",
        "a = [2, 1]\na.sort()\na[0] = 5\nprint(a) #\nprint(a)",
        "path = new()\ntable.to_csv(path)\nprint(read(path))",
        "import numpy as np\nimport os #\nprint(np.pi)",
        "x = 1 #\ndef f(x): return x\nprint(f(2))",
        "x = 1\ndef f(x=x): return x\nprint(f())",
        "def f(): return late\nlate = 1\nprint(f())",
        "g = lambda: f()\ndef f(): return late\nlate = 1\nprint(g())",
        "i = 1 #\nprint([i for i in range(2)])",
        "i = [1]\nprint([i for i in i])",
        "i = 1 #\ntotal = 0\nfor i in range(3): total += i\nprint(total)",
        "a = 1\nif False: a = 2\nprint(a)",
        "r = default_rng(1)\na = r.normal()\nx = r.normal()\nr.normal() #\nprint(x)",
        "r = default_rng(1)\ndef draw(): return r.normal()\ndraw()\nprint(draw())",
    ],
)
def test_a_statement_needs_what_decides_its_result_and_no_more(source):
    lines = source.splitlines()[:-1]
    assert needed_by_last(code(source)) == [s for s in lines if not s.endswith("#")]


def test_a_module_is_changed_only_where_it_is_imported_or_seeded():
    cells = "import m\nm.style()", "m.show()\nm.random.seed(1)", "print(m)"
    assert needed_by_last(*map(code, cells)) == [
        "import m",
        "m.style()",
        "m.random.seed(1)",
    ]


def test_a_method_whose_result_is_shown_changes_nothing():
    shown = code("table = load()\ntable.head()")
    shown.outputs = [new_output("execute_result", {"text/plain": "rows"})]
    assert needed_by_last(shown, code("print(table)")) == ["table = load()"]


@pytest.mark.parametrize("source", ["%env A=1\na = 1", "a = 1; b = 2"])
def test_a_cell_that_cannot_be_split_is_kept_whole(source):
    assert needed_by_last(code(source), code("print(a)")) == source.splitlines()
