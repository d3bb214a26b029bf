"""Read linear restrictions on coefficients, such as "x = z, w = 1.5"."""

import re
from itertools import pairwise

import numpy as np
from formulaic.errors import FormulaicError
from formulaic.utils.constraints import LinearConstraints

from .._arrays import Floats
from . import checks

ADVICE = "Write linear equations in the coefficients, as in 'x = 2*z, w = 1.5'."


def read_restrictions(text: str, names: list[str]) -> tuple[Floats, Floats]:
    """C and c of Cβ = c, with a row for each equation and a column for each name.

    A name is written as the fit prints it, with or without backticks around it.
    """
    if not isinstance(text, str):
        raise ValueError(f"Restrictions are text, not {checks.show(text)}. {ADVICE}")
    # Each name and number gets a plain spelling, which formulaic cannot misread.
    longest_first = sorted(names, key=len, reverse=True)
    spellings = {f"`{name}`": name for name in longest_first}
    spellings |= {name: name for name in longest_first if not name.isdigit()}
    known = "|".join(map(re.escape, spellings))
    number = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
    word = rf"(?:({known})|({number}))(?![\w.\[(])|`[^`]*`|[^-+*/=,()\s]+"

    def respell(match: re.Match[str]) -> str:
        if match[1]:
            return f" b{names.index(spellings[match[1]])} "
        if match[2]:
            return f" {np.format_float_positional(float(match[2]), trim='0')} "
        unknown = checks.unknown("coefficient", match[0].strip("`"), names)
        raise ValueError(f"{unknown} {ADVICE}")

    def unsigned(match: re.Match[str]) -> str:
        return f"{match[1]}(0{match[2]}1){'/' if match[1] == '/' else '*'}"

    # formulaic misreads a sign after an operator, and a chain such as x = z = 0.
    plain = re.sub(r"(^|[-+*/=,(])\s*([-+])", unsigned, re.sub(word, respell, text))
    equations = [
        f"({left}) = ({right})"
        for chain in plain.split(",")
        for left, right in pairwise(chain.split("=") if "=" in chain else [chain, "0"])
    ]
    keys = [f"b{j}" for j in range(len(names))]
    try:
        parsed = LinearConstraints.from_spec(", ".join(equations), keys)
    except (FormulaicError, ArithmeticError, RuntimeError, ValueError) as error:
        raise ValueError(f"Cannot read the restrictions {text!r}. {ADVICE}") from error
    C, c = parsed.constraint_matrix, parsed.constraint_values
    return np.asarray(C, dtype=np.float64), np.asarray(c, dtype=np.float64)
