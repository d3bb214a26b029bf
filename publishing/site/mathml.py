"""TeX to MathML, and the style sheet and font with which a browser draws it."""

import re
import shutil
from html import unescape
from pathlib import Path

from fontTools.ttLib import TTFont
from math_core import LatexError, LatexToMathML

from publishing import PublishingError
from publishing.site.fonts import save_subset

HERE = Path(__file__).parent

# LaTeX that math-core lacks, in terms of what it has.
MACROS = {
    **dict.fromkeys(["hbox", "mbox"], r"\text{#1}"),
    **dict.fromkeys(["llap", "mathclap", "rlap", "smash"], "{#1}"),
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
REWRITES = {
    r"(\\begin|\\end)\{(?:split|align|alignat|eqnarray)\*?\}(\{\d\})?": r"\1{aligned}",
    r"\{smallmatrix\}": "{matrix}",
    r"\\cr\b": r"\\\\",
    r"\\dots[bcimo]\b": r"\\dots",
    r"\\(hfill|large|small)\b|\\label\{[^{}]*\}": "",
    r"(\\begin|\\end)\{(equation|gather|multline)\}": r"\1{\2*}",  # Sphinx numbers them
    r"\\\\\[[-\d. ]+[a-z]{2}\]": r"\\\\",  # extra space between rows
    r"\\tag\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
}
TEXT_WITH_MATH = re.compile(r"(\\(?:text|mbox)\{[^{}$]*)(?<!\\)\$([^$]+)\$")
ENVIRONMENT = re.compile(r"\\begin\{(.+?)\}.*?\\end\{\1\}|\\substack\{.*\}", re.DOTALL)

# Help for Chromium: classes for math.css, and a row in which \Bigr)^2 can stretch.
HINTS = {
    '(<mover accent="true"><mi>[a-zα-ω𝜶-𝝎]</mi><mo)': r'\1 class="slanted"',
    '<mo stretchy="true">\u0332</mo></mover>': '<mo class="overline">‾</mo></mover>',
    "<mo>([′″‴])": r'<mo class="prime">\1',
    "(<msu(?:b|p|bsup)>)(<mo [^>]*minsize[^>]*>.</mo>)": r"\1<mrow>\2<mi></mi></mrow>",
}

# What a browser draws that the markup does not spell: italic letters, and a root.
ITALICS = "".join(map(chr, [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)])) + "ℎ√"

CONVERTER = LatexToMathML(
    macros=MACROS, allow_unreliable_rendering=True, fancy_error=False
)


def to_mathml(tex: str, *, display: bool = False) -> str:
    """A ``<math>`` element. A formula that cannot be read is a ``PublishingError``."""
    try:
        mathml = CONVERTER.convert_with_local_state(_plain(tex), displaystyle=display)
    except LatexError as error:
        cause = str(error).partition(": ")[2]  # after an offset into the rewritten TeX
        formula = " ".join(tex.split())
        raise PublishingError(f"Cannot typeset ${formula}$: {cause}") from None
    return _rewritten(mathml, HINTS)


def write_math_style(folder: Path, html: str) -> None:
    """Write math.css, and beside it a font that has every character of this HTML."""
    font = TTFont(HERE / "vendor/STIXTwoMath-Regular.ttf", recalcTimestamp=False)
    # Chromium does not look for the primes that are drawn to be superscripts.
    for table in font["cmap"].tables:
        for prime in set(map(ord, "′″‴")) & set(table.cmap):
            table.cmap[prime] = table.cmap[prime].removesuffix(".ssty") + ".ssty"
    # As in TeX, a hat on a letter barely moves its subscript and superscript.
    constants = font["MATH"].table.MathConstants
    constants.SubscriptBaselineDropMin.Value = 0
    constants.SuperscriptBaselineDropMax.Value = 380
    constants.FractionRuleThickness.Value = 50  # which rounds to one pixel, not two
    save_subset(font, ITALICS + unescape(html), folder / "math.woff")
    shutil.copy(HERE / "math.css", folder)
    shutil.copy(HERE / "vendor/LICENSE-stix-two-math.txt", folder)


def _rewritten(text: str, rules: dict[str, str]) -> str:
    for pattern, replacement in rules.items():
        text = re.sub(pattern, replacement, text)
    return text


def _plain(tex: str) -> str:
    tex = _rewritten(tex, REWRITES)
    while TEXT_WITH_MATH.search(tex):
        tex = TEXT_WITH_MATH.sub(r"\1}{\2}\\text{", tex)
    if r"\\" in ENVIRONMENT.sub("", tex):  # as in Sphinx, rows need no environment
        return rf"\begin{{aligned}}{tex}\end{{aligned}}"
    return tex
