import pandas as pd
import pytest

from publishing import PublishingError
from publishing.print.pdf import faults, require_tex
from publishing.print.tables import html_to_latex

LOG = r"""
Overfull \hbox (1.5pt too wide) in paragraph at lines 1--1
Overfull \hbox (40.2pt too wide) detected at line 2
LaTeX Warning: Reference `book/00:fig-a' on page 3 undefined on input line 9.
Missing character: There is no ✓ (U+2713) in font texgyrepagella!
"""


def test_without_tex_the_message_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PublishingError, match="apt-get install .*texlive-xetex"):
        require_tex()


def test_log_yields_the_faults_that_a_reader_would_see():
    assert faults(LOG, ["first", "a + b"]) == [
        "Reference `book/00:fig-a' on page 3 undefined",
        "Missing character: There is no ✓ (U+2713) in font texgyrepagella!",
        "40 pt too wide, line 2: first a + b",
    ]


def test_table_keeps_its_columns_and_its_text_stays_text():
    index = pd.MultiIndex.from_tuples([("a", "x_1"), ("a", "5%")])
    html = pd.DataFrame({"R&D": [1, 2]}, index=index)._repr_html_()
    latex = html_to_latex(html + "<p>2 rows</p>")
    assert r"{} &  & R\&D \\" + "\n" + r"\midrule" in latex
    assert r"{}a & x\_1 & 1 \\" + "\n" + r"{} & 5\% & 2 \\" in latex
    assert latex.endswith(r"\bookoutput{2 rows}")
    assert "vertical-align" not in latex
