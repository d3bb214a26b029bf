"""Have formulaic expand a formula into its terms, and check each step on the way.

The rule is that every number, power, crossing and removal must change the model.
One that does not was meant as arithmetic, or is misspelt.
"""

import re
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos import tokenize

from . import checks
from .factors import KEY, POWER_ADVICE, hide, key, quoted, reveal, spell, variables

POWERS = ("**", "^")
NOT_A_FACTOR = re.compile(r"[-+*:/^()]|\*\*|\+-|[\d.]+")
NUMBER = "The number {} does not change the model. A lone 0 removes the intercept."
IDLE = f"A power or crossing does not change the model. {POWER_ADVICE}"


@lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> tuple[str, list[Any], set[str]]:
    """The response, each term as a tuple of factors, and what stands before each /."""
    try:
        left, right = (_words(s, columns) for s in hide(text).partition("~")[::2])
        if len(left) != 1 or not KEY.fullmatch(left[0]) or not right:
            raise FormulaicError("Its left side, before ~, must be one column or call.")
        y = reveal(left[0])
        dot = [key(quoted(name)) for name in columns if name not in variables(y)]
        exponents = [i for i, word in enumerate(right[:-1], 1) if word in POWERS]
        if not all(right[i].isdigit() for i in exponents):
            raise FormulaicError(IDLE)
        terms = _expand(right, dot, strict=True)
        for i in exponents:
            lower = [*right[:i], str(int(right[i]) - 1 or 1), *right[i + 1 :]]
            if {*_expand(lower, dot, strict=False)} == {*terms}:
                raise FormulaicError(IDLE)
    except FormulaicError as error:
        raise ValueError(
            f"Cannot read the formula {text!r}. {reveal(str(error).splitlines()[0])} "
            "Put arithmetic in I(), as in I(1/x) or I((x - 5)**2), and a name with "
            "spaces or signs in backticks, as in `body mass`."
        ) from None
    factors = [tuple(reveal(f.expr) for f in t.factors if f != "1") for t in terms]
    nesting = {reveal(word) for word, after in pairwise(right) if after == "/"}
    return y, sorted(factors, key=len), nesting


def _words(side: str, columns: tuple[str, ...]) -> list[str]:
    """The numbers, operators and brackets, and a plain key for each factor."""
    words = []
    for token in tokenize(side):
        word = f"%{token}%" if side[token.source_start] == "%" else token.token
        if token.kind.value in ("name", "python"):
            word = key(spell(reveal(word), token.kind.value == "python", columns))
        elif not NOT_A_FACTOR.fullmatch(word):
            raise FormulaicError(
                f"{word} cannot join terms. After one ~ use +, * and :, as in g:x for "
                "x within g."
            )
        words.append(word)
    return words


def _expand(words: list[str], dot: list[str], strict: bool) -> Any:
    """The terms of a right side. Unless `strict`, an idle step is let pass."""
    if ("-", "0") in pairwise(words):  # formulaic would read it as + 1
        raise FormulaicError(NUMBER.format(0))
    parser = DefaultFormulaParser()
    operators = [*chain(*parser.operator_resolver.operator_table.values())]
    steps = {op.symbol: op.to_terms for op in operators if op.arity == 2}
    for operator in (op for op in operators if op.arity):
        operator.to_terms = partial(_step, steps, strict, operator.symbol)
    context = {"__formulaic_variables_available__": dot}
    return parser.get_terms(" ".join(words), context=context).root


def _step(steps: Any, strict: bool, symbol: str, *sides: Any, context: Any) -> Any:
    """The terms that one operator makes of those on its two sides."""
    left, right = sides if len(sides) == 2 else (sides[0] - sides[0], sides[0])
    if symbol in POWERS:
        terms = left
        for _ in range(min(int(str(max(right))), len(left)) - 1):
            terms = _step(steps, False, ":", terms, left, context=context)
        return terms

    crosses = symbol not in "+-"
    for term in chain(right, left if crosses else ()):
        if not term.degree and (crosses or [*right] != ["1"] or "1" not in left):
            raise FormulaicError(NUMBER.format(term))
    if strict and symbol == "-" and (absent := right - left):
        name, known = reveal(str([*absent][0])), (reveal(str(term)) for term in left)
        raise FormulaicError(
            f"'- {name}' removes a term that is not there. The terms before it are "
            f"[{checks.show_some(known)}]."
        )
    if crosses and not (left and right):
        raise FormulaicError(IDLE)
    too_many = crosses and len(left) * len(right) > 12 * checks.MOST_COLUMNS
    if too_many or len(terms := steps[symbol](left, right)) > checks.MOST_COLUMNS:
        widest = max(left) * min(right) if crosses else max(right)
        raise checks.too_large(f"Terms such as {reveal(str(widest))} make more")
    if strict and crosses and not {*terms} - {*left, *right}:
        raise FormulaicError(IDLE)
    return terms
