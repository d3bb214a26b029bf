"""Reads the chapters and the claim tests, for the checks in this folder."""

import ast
from functools import cached_property
from pathlib import Path

from publishing import toc
from publishing.sources import directives_in, prose_of, read_notebook

ROOT = Path(__file__).resolve().parents[2]
RESULTS = {
    f"prf:{kind}"
    for kind in ("theorem", "lemma", "proposition", "corollary", "example", "algorithm")
}


class Chapter:
    def __init__(self, path):
        self.path = path

    @cached_property
    def notebook(self):
        return read_notebook(self.path)

    @property
    def cells(self):
        return self.notebook.cells

    @property
    def is_ours(self):
        """Ours name themselves in their metadata, so a copy is not held to the mark."""
        named = self.notebook.metadata.get("full_chapter") == self.path.stem
        return named or self.path == ROOT / "templates/chapter.ipynb"

    @property
    def prose(self):
        """Each cell's Markdown, or its caption and alt text, with its number."""
        return [(f"cell {i + 1}", prose_of(cell)) for i, cell in enumerate(self.cells)]

    @property
    def code_cells(self):
        """Each code cell, with words that help to find it."""
        return [
            (f"cell {i + 1} ({cell.source.strip().splitlines()[0]!r})", cell)
            for i, cell in enumerate(self.cells)
            if cell.cell_type == "code" and cell.source.strip()
        ]

    @cached_property
    def directives(self):
        return [
            directive
            for i, cell in enumerate(self.cells)
            if cell.cell_type == "markdown"
            for directive in directives_in(cell.source, i)
        ]

    def named(self, *names):
        return [directive for directive in self.directives if directive.name in names]

    @property
    def result_labels(self):
        return {
            d.options["label"] for d in self.named(*RESULTS) if "label" in d.options
        }


def chapters(root=ROOT):
    """The notebooks that _toc.yml lists, and the template."""
    paths = [*toc.chapters(root), *root.glob("templates/*.ipynb")]
    return [Chapter(path) for path in paths]


def claimed_labels(paths):
    """The labels in the claim marks of the tests in these files."""
    return {
        ast.literal_eval(label)
        for path in paths
        for test in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(test, ast.FunctionDef) and test.name.startswith("test")
        for decorator in test.decorator_list
        for call in ast.walk(decorator)
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("mark.claim")
        for label in call.args
    }
