"""Parse a formula, and refuse one that would silently mean some other model."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from formulaic import Formula
from formulaic.errors import FormulaicError
from formulaic.parser.algos import tokenize
from formulaic.utils.code import sanitize_variable_names

POWER_ADVICE = "For a power write I(x**2), or poly(x, 2) for a polynomial."


@dataclass(frozen=True)
class Names:
    """The names that a piece of a formula mentions, by the way it uses them."""

    values: frozenset[str]
    declared_factors: frozenset[str]  # written as C(name)
    functions: frozenset[str]

    @property
    def variables(self) -> frozenset[str]:
        return self.values | self.declared_factors


@dataclass(frozen=True)
class ParsedFormula:
    response: Any  # formulaic's formulas for the two sides
    predictors: Any
    names: dict[str, Names]  # for the text of each factor
    quotients: list[tuple[str, str]]  # what stands on each side of a "/"

    def variables_in(self, terms: Any) -> set[str]:
        used = (
            self.names.get(factor.expr) for term in terms for factor in term.factors
        )
        return {name for names in used if names for name in names.variables}

    def refuse_division(self, factors: set[str]) -> None:
        """A "/" may only nest a term within a factor."""
        for left, right in self.quotients:
            if not (left in factors or left.startswith("C(")):
                example = "a/b" if left == ")" or right == "(" else f"{left}/{right}"
                raise ValueError(
                    "In a formula, / does not divide: a/b means a + a:b. Write that "
                    f"if you want it, or else I({example})."
                )


@lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> ParsedFormula:
    """Parse "y ~ x + z". The columns are what a "." on the right stands for."""
    try:
        context = {"__formulaic_variables_available__": columns}
        formula: Any = Formula(text, _context=context)
    except (FormulaicError, SyntaxError) as error:
        raise ValueError(
            f"Cannot read the formula {text!r}: {str(error).splitlines()[0]} Put a "
            "name with spaces in backticks, as in `body mass`, and arithmetic in I(). "
            "Inside a call, Q('name') stands for any column."
        ) from None
    tokens = list(tokenize(text))
    words = [token.token for token in tokens]
    is_factor = [token.kind.value in ("name", "python") for token in tokens]
    operators = "".join(w for w, f in zip(words, is_factor, strict=True) if not f)
    if not (len(words) > 2 and is_factor[0] and words[1][0] == "~") or "|" in operators:
        raise ValueError(
            f"The formula {text!r} must have the form 'y ~ terms', where the left side "
            "is one numeric column or call. Put arithmetic in I(), as in I(y - x) ~ z."
        )
    _refuse_vanishing_terms(text, words, is_factor)
    _refuse_unnamed_columns(text, columns if "." in words else ())
    names = {
        factor.expr: _names_in(factor)
        for side in (formula.lhs, formula.rhs)
        for term in side
        for factor in term.factors
        if factor.eval_method.value != "literal"
    }
    quotients = [(words[i - 1], words[i + 1]) for i, w in enumerate(words) if w == "/"]
    return ParsedFormula(formula.lhs, formula.rhs, names, quotients)


def _refuse_vanishing_terms(text: str, words: list[str], is_factor: list[bool]) -> None:
    padded = [*words, ""]
    for i, word in enumerate(words):
        before, after = words[i - 1], padded[i + 1]
        lone = before != ")" or words[i - 3] == "("
        if (word in ("**", "^") and lone and before != ".") or (
            word in ("*", ":") and before == after
        ):
            raise ValueError(
                f"In the formula {text!r}, {before}{word}{after} crosses a term with "
                f"itself, which adds nothing. {POWER_ADVICE}"
            )
        if word[0].isdigit() and not is_factor[i] and ":" in (before, after):
            raise ValueError(f"In the formula {text!r}, multiply with I({word} * x).")
        subtracted = is_factor[i] and before in ("-", "~-", "+-")
        if subtracted and words.count(word) == 1 and "." not in words:
            raise ValueError(
                f"In the formula {text!r}, '- {word}' removes a term that is not "
                f"there. To subtract, write I(... - {word})."
            )


def _refuse_unnamed_columns(text: str, columns: tuple[str, ...]) -> None:
    """formulaic takes a column named 1 for the intercept, and "." takes any column."""
    if "`1`" in text or "1" in columns:
        raise ValueError("A column is named 1, which means the intercept. Rename it.")
    for name in columns:
        if name.startswith("Unnamed: "):
            raise ValueError(
                f"The . in {text!r} takes in the column {name!r}, which is probably a "
                "saved row number. Drop it, or read the file with index_col=0."
            )


def _names_in(factor: Any) -> Names:
    if factor.eval_method.value == "lookup":
        return Names(frozenset([factor.expr]), frozenset(), frozenset())
    aliases: dict[str, str] = {}
    tree = ast.parse(sanitize_variable_names(factor.expr, {}, aliases).strip())
    roles: dict[ast.AST, str] = {}
    local_names = set()
    found: dict[str, set[str]] = {"value": set(), "factor": set(), "function": set()}
    for node in ast.walk(tree):  # parents come before their children
        match node:
            case ast.BinOp(op=ast.BitXor()):
                raise ValueError(f"In {factor.expr}, ^ is Python's XOR. {POWER_ADVICE}")
            case ast.BinOp(left=ast.Compare(), op=ast.Add(), right=ast.Compare()):
                raise ValueError(
                    f"In {factor.expr}, + between conditions means 'or'. Write | for "
                    "that, or 1*(a > b) + 1*(c > d) to count."
                )
            case ast.arg(arg=name):  # of a lambda
                local_names.add(name)
            case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))]):
                found[roles.get(node, "value")].add(name)
                roles[node.func] = "function"
            case ast.Call(func=ast.Name(id="C"), args=[first, *_]):
                roles |= {node.func: "function", first: "factor"}
            case ast.Call():
                roles[node.func] = "function"
            case ast.Name(id=name):
                found[roles.get(node, "value")].add(aliases.get(name, name))
    return Names(*(frozenset(names - local_names) for names in found.values()))
