"""Expand a formula into its terms as R does, or refuse it.

The rule is that every number, power, crossing and removal must change the model.
One that does not was meant as arithmetic, or is misspelt.
"""

from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultOperatorResolver
from formulaic.parser.algos import tokenize, tokens_to_ast
from formulaic.parser.types import Token

from . import checks
from .factors import Factor, hide_quotes, named, read_factor, restore_quotes, spell

OPERATORS = {"+", "-", "+-", "*", ":", "/", "**", "^"}

Terms = dict[frozenset[Factor], tuple[Factor, ...]]  # the factors, in written order


class Formula(NamedTuple):
    response: Factor
    terms: list[tuple[Factor, ...]]  # by degree; the intercept is ()
    nesting: set[Factor]  # what stands to the left of a /


@lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> Formula:
    """Parse "y ~ x + z". The columns are what a "." on the right stands for."""
    plain, quotes = hide_quotes(text)
    left, _, right = plain.partition("~")
    try:
        response, tree = _tree(left), _tree(right)
    except FormulaicError as error:
        cause = restore_quotes(str(error).splitlines()[0], quotes)
        raise ValueError(
            f"Cannot read the formula {text!r}: {cause} Put a name with spaces or "
            "signs in backticks, as in `body mass`, and arithmetic in I()."
        ) from None
    if not isinstance(response, Token) or _literal(response) or tree is None:
        raise ValueError(
            f"The formula {text!r} must have the form 'y ~ terms', where the left side "
            "is one numeric column or call. Put arithmetic in I(), as in I(y - x) ~ z."
        )
    y = read_factor(response.token, response.kind is Token.Kind.PYTHON, quotes)
    others = [name for name in columns if name not in y.variables]
    expansion = _Expansion(text, quotes, others)
    terms = expansion.sum(tree, outermost=True)
    for power in expansion.powers:
        lower = _Expansion(text, quotes, others, lowered=power).sum(tree, True)
        if lower.keys() == terms.keys():
            raise expansion.idle(power)
    ordered = [()] * expansion.intercept + sorted(terms.values(), key=len)
    return Formula(y, ordered, expansion.nesting)


def _tree(side: str) -> Any:
    tokens = list(tokenize(side))
    for token in tokens:
        written = f"%{token}%" if side[token.source_start or 0] == "%" else str(token)
        if token.kind is Token.Kind.OPERATOR and written not in OPERATORS:
            raise FormulaicError(
                f"{written} cannot join terms. After one ~ use +, * and :, as in g:x "
                "for x within g."
            )
    return tokens_to_ast(tokens, DefaultOperatorResolver())


def _literal(node: Any) -> str:
    """The text of a number or a dot, or else nothing."""
    is_literal = isinstance(node, Token) and node.kind is Token.Kind.VALUE
    return str(node.token) if is_literal else ""


class _Expansion:
    """A walk of the right side's tree, with one power `lowered` by 1 if asked."""

    def __init__(
        self, text: str, quotes: list[str], columns: list[str], lowered: Any = None
    ) -> None:
        self.text, self.quotes, self.columns = text, quotes, columns
        self.lowered, self.intercept = lowered, True
        self.powers: list[Any] = []
        self.nesting: set[Factor] = set()

    def sum(self, node: Any, outermost: bool = False) -> Terms:
        parts = []
        while getattr(getattr(node, "operator", None), "symbol", "") in ("+", "-"):
            parts.append((node.operator.symbol, node.args[-1]))
            node = node.args[0] if len(node.args) == 2 else None
        parts += [("+", node)] * (node is not None)
        terms: Terms = {}
        for sign, part in reversed(parts):
            number = sign + _literal(part)
            if outermost and self.intercept and number in ("+1", "-1", "+0"):
                self.intercept = number == "+1"
            elif sign == "+":
                terms |= {k: v for k, v in self.expand(part).items() if k not in terms}
            else:
                for key, term in self.expand(part).items():
                    if terms.pop(key, None) is None and self.lowered is None:
                        raise self.absent(term, terms)
        return terms

    def expand(self, node: Any) -> Terms:
        if _literal(node) == ".":
            return {frozenset([f]): (f,) for f in map(named, self.columns)}
        if _literal(node):
            raise self.refusal(
                f"the number {node.token} does not change the model. Put arithmetic in "
                "I(), as in I(2 * x), I(1/x) or I((x - 5)**2), and a column's name in "
                "backticks. A lone 0 or -1 removes the intercept."
            )
        if isinstance(node, Token):
            factor = read_factor(
                node.token, node.kind is Token.Kind.PYTHON, self.quotes
            )
            return {frozenset([factor]): (factor,)}
        symbol = node.operator.symbol
        if symbol in ("+", "-"):
            return self.sum(node)
        if symbol in ("**", "^"):
            return self.power(node)
        left, right = map(self.expand, node.args)
        if symbol == "/":
            outer = tuple(dict.fromkeys(f for term in left.values() for f in term))
            self.nesting.update(outer)
            return self.cross({frozenset(outer): outer}, right, left)
        terms = self.cross(left, right, {**right, **left} if symbol == "*" else {})
        if self.lowered is None and terms.keys() <= left.keys() | right.keys():
            raise self.idle(node)
        return {key: terms[key] for key in (*left, *right, *terms) if key in terms}

    def power(self, node: Any) -> Terms:
        exponent = _literal(node.args[1])
        if not exponent.isdigit() or int(exponent) < 2:
            raise self.idle(node)
        self.powers.append(node)
        terms = newest = base = self.expand(node.args[0])
        for _ in range(min(int(exponent) - (node is self.lowered), len(base)) - 1):
            grown = self.cross(newest, base, terms)
            terms, newest = grown, {k: v for k, v in grown.items() if k not in terms}
        return terms

    def cross(self, left: Terms, right: Terms, start: Terms) -> Terms:
        terms = dict(start)
        for one, other in product(left, right):
            if one | other not in terms:
                terms[one | other] = tuple(dict.fromkeys(left[one] + right[other]))
            if len(terms) > checks.MOST_COLUMNS:
                culprit = spell(terms[one | other])
                raise checks.too_large(f"Interactions such as {culprit} make more")
        return terms

    def refusal(self, problem: str) -> ValueError:
        return ValueError(f"In the formula {self.text!r}, {problem}")

    def idle(self, node: Any) -> ValueError:
        return self.refusal(
            f"{node.operator.symbol} does not change the model: it crosses terms, and "
            "a term crossed with itself adds nothing. For a power write I(x**2), or "
            "poly(x, 2) for a polynomial."
        )

    def absent(self, term: tuple[Factor, ...], terms: Terms) -> ValueError:
        name, *known = map(spell, (term, *terms.values()))
        return self.refusal(
            f"'- {name}' removes a term that is not there. The terms before it are "
            f"[{checks.show_some(known)}]. To subtract, write I(... - {name})."
        )
