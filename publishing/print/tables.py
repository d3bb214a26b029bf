"""Print the HTML tables that cells display as real tables."""

import re

from bs4 import BeautifulSoup, Tag
from sphinx.util import texescape

texescape.init()


def html_to_latex(html: str) -> str:
    """Each table, shrunk if it is wider than the page, and the text around it."""
    page = BeautifulSoup(html, "html.parser")
    for style in page.select("style, script"):
        style.decompose()
    pieces = []
    for text in page.find_all(string=True):
        table = text.find_parent("table")
        if table is None or text.find_parent("caption"):
            pieces.append(_escaped(text))
        elif text is table.select("tr")[0].find(string=True):
            pieces.append(_tabular(table))
    return "\n\n".join(rf"\bookoutput{{{piece}}}" for piece in pieces if piece)


def _tabular(table: Tag) -> str:
    grid: dict[tuple[int, int], str] = {}
    rows = table.select("tr")
    for i, row in enumerate(rows):
        j = 0
        for cell in row.select("th, td"):
            while (i, j) in grid:  # taken by a cell that spans rows or columns
                j += 1
            for down in range(int(str(cell.get("rowspan", "1")))):
                for across in range(int(str(cell.get("colspan", "1")))):
                    grid[i + down, j + across] = ""
            text = re.sub(r"^-(?=\d)", "\N{MINUS SIGN}", cell.get_text())
            grid[i, j] = _escaped(text)
    width = 1 + max(j for _, j in grid)
    lines = [
        "{}" + " & ".join(grid.get((i, j), "") for j in range(width)) + r" \\"
        for i in range(len(rows))
    ]
    if header_rows := len(table.select("thead tr")):
        lines.insert(header_rows, r"\midrule")
    columns = "l" + "r" * (width - 1)
    body = "\n".join([r"\toprule", *lines, r"\bottomrule"])
    return rf"\booktable{{{columns}}}{{{body}}}"


def _escaped(text: str) -> str:
    return texescape.escape(" ".join(text.split()), "xelatex")
