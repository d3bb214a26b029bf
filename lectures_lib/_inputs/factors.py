"""The factors of a formula: each is a name, or a piece of Python code.

Names are swapped for plain keys before Python sees them, so no name changes a fit.
"""

import ast
import re
import unicodedata
from dataclasses import dataclass, field
from keyword import iskeyword
from typing import Any, Literal, NamedTuple

import numpy as np

# A column in C() is "levels"; one that the code itself converts is "raw".
Role = Literal["value", "levels", "raw", "function"]
CONVERTERS = {"str", "map", "replace", "astype", "to_numeric", "to_datetime"}
QUOTED = re.compile(r"""`[^`]*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+""")
HIDDEN = re.compile(r"__quoted(\d+)__")
GUARDS: dict[type, str] = {ast.Add: "summand"}  # text may be joined, and no more
GUARDS |= dict.fromkeys([ast.BitAnd, ast.BitOr, ast.Invert], "condition")
NUMERIC = {  # NumPy's functions of numbers; one argument more would be overwritten
    name: f.nin
    for name, f in vars(np).items()
    if isinstance(f, np.ufunc) and f"{'d' * f.nin}->d" in f.types
}
FROM_R = {
    "factor": "Write C(g) for a factor.",
    "as.factor": "Write C(g) for a factor.",
    "offset": "Take an offset from the response, as in I(y - z) ~ x.",
    "ifelse": "Write np.where(condition, a, b).",
}


class Use(NamedTuple):
    key: str  # what the code calls it
    name: str
    role: Role


@dataclass(frozen=True)
class Factor:
    text: str  # as one would type it
    label: str = field(compare=False)  # as it stands in a coefficient's name
    uses: tuple[Use, ...] = field(compare=False)
    code: str = field(default="", compare=False)  # empty for a bare name
    dotted: tuple[str, ...] = field(default=(), compare=False)  # such as "np.log"

    @property
    def variables(self) -> set[str]:
        return {use.name for use in self.uses if use.role != "function"}


def named(name: str, label: str = "") -> Factor:
    return Factor(_quoted(name), label or name, (Use(name, name, "value"),))


def spell(term: tuple[Factor, ...]) -> str:
    return ":".join(factor.text for factor in term) or "1"


def hide_quotes(text: str) -> tuple[str, list[str]]:
    """The text with a plain word for each string and each name that Python alters."""
    quotes: list[str] = []

    def hide(match: re.Match[str]) -> str:
        word = match[0]
        if word[0] not in "`'\"" and unicodedata.is_normalized("NFKC", word):
            return word
        quotes.append(word if word[0] in "`'\"" else f"`{word}`")
        return f"__quoted{len(quotes) - 1}__"

    return QUOTED.sub(hide, text), quotes


def restore_quotes(text: str, quotes: list[str], but: str = "") -> str:
    return HIDDEN.sub(lambda m: m[0] if (q := quotes[int(m[1])])[0] == but else q, text)


def read_factor(token: str, is_code: bool, quotes: list[str]) -> Factor:
    written = restore_quotes(token, quotes)
    if not is_code:
        return named(written[1:-1] if written[0] == written[-1] == "`" else written)
    try:
        tree = ast.parse(restore_quotes(token, quotes, but="`").strip(), mode="eval")
    except SyntaxError:
        advice = FROM_R.get(written.partition("(")[0], "Put odd names in backticks.")
        raise ValueError(
            f"Cannot read the term {written} as Python. {advice}"
        ) from None
    text = HIDDEN.sub(lambda m: _quoted(quotes[int(m[1])][1:-1]), ast.unparse(tree))
    rewriter = _Rewriter(text, quotes, tree)
    body = rewriter.visit(tree).body
    if isinstance(body, ast.Name):  # Q('name')
        return named(rewriter.uses[0].name, text)
    uses, dotted = tuple(rewriter.uses), tuple(rewriter.dotted)
    return Factor(text, text, uses, ast.unparse(body), dotted)


def _quoted(name: str) -> str:
    if name.isidentifier() and not iskeyword(name):
        return name
    return f"Q({name!r})" if "`" in name else f"`{name}`"


class _Rewriter(ast.NodeTransformer):
    """Gives each name a key, and passes operands through `number` and the like."""

    def __init__(self, text: str, quotes: list[str], tree: ast.AST) -> None:
        self.text, self.quotes = text, quotes
        self.uses: list[Use] = []
        self.dotted: list[str] = []
        self.roles: dict[ast.AST, Role] = {}
        self.own = {  # the variables of a lambda or a comprehension
            n.arg if isinstance(n, ast.arg) else ast.unparse(n)
            for n in ast.walk(tree)
            if isinstance(n, ast.arg) or isinstance(getattr(n, "ctx", None), ast.Store)
        }

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(id=name) if name not in self.own:
                name = HIDDEN.sub(lambda m: self.quotes[int(m[1])][1:-1], name)
                return self.use(name, node)
            case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))]):
                return self.use(name, node)
            case ast.Attribute(value=owner, attr=attribute):
                self.dotted.append(ast.unparse(node))
                self.roles[owner] = "raw" if attribute in CONVERTERS else "value"
                if ast.unparse(owner) in ("np", "pd"):  # even if a column is so named
                    self.roles[owner] = "function"
                self.generic_visit(node)
                if attribute in ("map", "apply", "replace"):
                    node.value = _through("plain", node.value)
            case ast.Call(func=function, args=arguments):
                name = ast.unparse(function).rpartition(".")[2]
                self.roles[function] = "function"
                if arguments and name in {"C", *CONVERTERS}:
                    self.roles[arguments[0]] = "levels" if name == "C" else "raw"
                self.generic_visit(node)
                if len(arguments) > NUMERIC.get(name, len(arguments)):
                    raise ValueError(f"In {self.text}, {name} has too many arguments.")
                if name in NUMERIC:
                    node.args = [_through("number", value) for value in node.args]
            case ast.BinOp(op=ast.BitXor()):
                raise ValueError(
                    f"In {self.text}, ^ is Python's XOR. For a power write I(x**2), or "
                    "poly(x, 2) for a polynomial."
                )
            case ast.BinOp(op=op):
                self.generic_visit(node)
                guard = GUARDS.get(type(op), "number")
                node.left, node.right = (
                    _through(guard, side) for side in (node.left, node.right)
                )
            case ast.UnaryOp(op=op):
                self.generic_visit(node)
                node.operand = _through(GUARDS.get(type(op), "number"), node.operand)
            case _:
                self.generic_visit(node)
        return node

    def use(self, name: str, node: ast.AST) -> ast.Name:
        key = f"__name{len(self.uses)}__"
        self.uses.append(Use(key, name, self.roles.get(node, "value")))
        return ast.Name(key)


def _through(guard: str, operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"__{guard}__"), [operand], [])
