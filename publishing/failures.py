"""Say why a chapter stopped: the cause, then the cell, and the sentence at stake."""

import re
import textwrap
from collections.abc import Sequence

from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from publishing.sources import prose_of

COLOUR = re.compile(r"\x1b\[[\d;]*m")
MARKUP = re.compile(r"(?m)^(?:[`:]{3,}.*|:[\w-]+:.*|% .*|\(\S+\)=|#+ .*)$")
FAILING_LINE = re.compile(r"(?m)^-+> *\d+ +(.*)")


def explain(
    cells: Sequence[NotebookNode], index: int, error: NotebookNode | Exception
) -> str:
    """Describe what stopped ``cells[index]``: an error output, or an exception."""
    if isinstance(error, CellExecutionError):
        error = next(o for o in cells[index].outputs if o.output_type == "error")
    if isinstance(error, Exception):  # it took too long, or killed the kernel
        cause = f"{type(error).__name__}: {str(error).splitlines()[0]}"
        return f"{cause}\n    {cells[index].source.strip().splitlines()[0]}"
    traceback = COLOUR.sub("", "\n".join(error.traceback))
    lines = [f"{error.ename}: {error.evalue}".removesuffix(": ")]
    if error.ename == "SyntaxError":
        lines += traceback.splitlines()[1:3]
    else:
        lines += [f"    {line}" for line in FAILING_LINE.findall(traceback)[:1]]
    if error.ename == "AssertionError":
        lines += re.findall(r"(?m)^Found: .*", traceback)
        lines += _guarded(cells, index, error.evalue)
    return "\n".join(lines)


def sentences(cell: NotebookNode) -> list[str]:
    paragraphs = re.split(r"\n\s*\n", MARKUP.sub("", prose_of(cell)))
    return [
        sentence
        for paragraph in paragraphs
        for sentence in re.split(r"(?<=[.?!]) (?=[A-Z])", " ".join(paragraph.split()))
        if sentence
    ]


def _guarded(cells: Sequence[NotebookNode], index: int, message: str) -> list[str]:
    """The nearest sentence that the message quotes, or else those around the cell."""
    before = [s for cell in cells[: index + 1] for s in sentences(cell)]
    after = [s for cell in cells[index + 1 :] for s in sentences(cell)]
    for sentence in [*reversed(before), *after] if message else []:
        if " ".join(message.split()) in sentence:
            return [f"It guards: “{sentence}”"]
    return [
        f"The text {side} it: “{textwrap.shorten(sentence, 300)}”"
        for side, nearest in (("before", before[-1:]), ("after", after[:1]))
        for sentence in nearest
    ]
