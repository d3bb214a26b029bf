"""TeX to MathML: what the converter alone would refuse or get wrong."""

import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont

from publishing import PublishingError
from publishing.site.line_breaks import break_long_formulas
from publishing.site.mathml import to_mathml, write_math_style


def parsed(tex):
    html = f'<div class="math">{to_mathml(tex, display=True)}</div>'
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize(
    ("tex", "rows"),
    [
        (r"a &= b \\ &= c", ["a=b", "=c"]),
        (r"\begin{split} a &= b \\[2pt] &= c \end{split}", ["a=b", "=c"]),
        (r"\begin{align} a &= b \\ &= c \end{align}", ["a=b", "=c"]),
        (r"\begin{gather} a \\ b \end{gather}", ["a", "b"]),
        (r"\begin{eqnarray} a &=& b \\ &=& c \end{eqnarray}", ["a=b", "=c"]),
        (r"\begin{alignat}{2} a &= b \\ &= c \end{alignat}", ["a=b", "=c"]),
        (r"\begin{smallmatrix} a \cr b \end{smallmatrix}", ["a", "b"]),
        (r"\sum_{\substack{i \\ j}} x", ["i", "j"]),
    ],
)
def test_rows_are_kept_and_not_numbered(tex, rows):
    assert [row.text for row in parsed(tex).select("mtr")] == rows


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\text{if $x^2$ or $y$ is}", "if x2 or y is"),
        (r"\mbox{a} \smash{b} \tag{A}", "ab(A)"),
        (r"\small \hbox{a} \mathclap{b}, \dotsc, \pmb{x} \label{x}", "ab,...,𝒙"),
        (r"a < b \text{ <b> \$5}", "a<b <b> $5"),
    ],
)
def test_everyday_latex_is_understood(tex, shown):
    assert " ".join(parsed(tex).text.split()) == shown


def test_a_bad_formula_is_quoted_with_the_cause():
    with pytest.raises(PublishingError, match=r'\$\\hta y\$: Unknown command "\\hta"'):
        to_mathml(r"\hta y")


def test_a_long_formula_is_cut_only_outside_brackets():
    page = parsed(r"y = -(a + b + c + d)^2 + \|e - f - g - h\|^2 + [i = j]")
    break_long_formulas(page)
    pieces = [math.text for math in page.select("math")]
    assert pieces == ["y=−(a+b+c+d)2", "+‖e−f−g−h‖2", "+[i=j]"]


def test_the_font_has_what_the_pages_use_and_little_else(tmp_path):
    write_math_style(tmp_path, to_mathml(r"\aleph \oint x < \varepsilon \partial \phi"))
    characters = set(map(chr, TTFont(tmp_path / "math.woff").getBestCmap()))
    assert set("ℵ∮𝑥<𝜀𝜕𝜙") <= characters
    assert "∑" not in characters
