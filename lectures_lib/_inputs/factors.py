"""A factor of a formula is the text of some Python code, often just a name.

Names are swapped for plain keys before any parser sees them, so none changes a fit.
"""

import ast
import re
from functools import lru_cache
from keyword import iskeyword
from typing import Any, NamedTuple
from unicodedata import is_normalized

import numpy as np

WORD = re.compile(r"""`[^`]*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+""")
KEY = re.compile(r"__hex([0-9a-f]*)__")
POWER_ADVICE = "For a power write I(x**2), or poly(x, 2) for a polynomial."
CONVERTERS = {"C", "str", "map", "replace", "astype", "to_numeric", "to_datetime"}
GUARDS: dict[type, str] = {ast.Add: "summand"}  # text may be joined, and no more
GUARDS |= dict.fromkeys([ast.BitAnd, ast.BitOr, ast.Invert], "condition")
NUMERIC = {  # NumPy's functions of numbers; one argument more would be overwritten
    name: f.nin
    for name, f in vars(np).items()
    if isinstance(f, np.ufunc) and f"{'d' * f.nin}->d" in f.types
}


class Use(NamedTuple):
    name: str
    role: str  # "function", "value", or "raw" if the code converts it, as C() does


def key(text: str) -> str:
    return f"__hex{text.encode().hex()}__"


def reveal(text: str) -> str:
    return KEY.sub(lambda match: bytes.fromhex(match[1]).decode(), text)


def hide(text: str, strings: bool = True) -> str:
    """The text with a key for each name that Python would reject or alter."""

    def hidden(match: re.Match[str]) -> str:
        word = quoted(label(match[0])) if match[0][0] == "`" else match[0]
        if word[0] in "'\"":
            return key(word) if strings else word
        return word if word[0] != "`" and is_normalized("NFKC", word) else key(word)

    return WORD.sub(hidden, text)


def quoted(name: str) -> str:
    """The factor that stands for a column."""
    if name.isidentifier() and re.fullmatch(r"\w+", name) and not iskeyword(name):
        return name
    return f"Q({name!r})" if "`" in name else f"`{name}`"


def label(factor: str) -> str:
    """A factor as it stands in a coefficient's name: a lone name has no backticks."""
    return factor[1:-1] if re.fullmatch("`[^`]*`", factor) else factor


def spell(written: str, is_code: bool, columns: tuple[str, ...]) -> str:
    """The one spelling of a factor, however it is spaced and quoted."""
    if not is_code:
        return quoted(label(written))
    for name in {*re.findall(r"\w+(?:\.\w+)+", hide(written))}.intersection(columns):
        raise ValueError(f"In {written}, write `{name}` in backticks.")
    try:
        return reveal(ast.unparse(ast.parse(hide(written, False).strip(), mode="eval")))
    except SyntaxError:
        raise ValueError(
            f"Cannot read the term {written} as Python. Put odd names in backticks, "
            "and write C(g) for a factor."
        ) from None


def variables(*factors: str) -> set[str]:
    uses = (use for factor in factors for use in compiled(factor)[1])
    return {use.name for use in uses if use.role != "function"}


@lru_cache(maxsize=8192)
def compiled(factor: str) -> tuple[Any, list[Use]]:
    """The code, which finds what its names stand for in a list, and those names."""
    tree = ast.parse(hide(factor, strings=False), mode="eval")
    rewriter = _Rewriter(tree)
    return compile(ast.unparse(rewriter.visit(tree)), factor, "eval"), rewriter.uses


class _Rewriter(ast.NodeTransformer):
    """Notes how each name is used, and passes each operand through a guard."""

    def __init__(self, tree: ast.AST) -> None:
        self.uses: list[Use] = []
        self.roles: dict[ast.AST, str] = {}
        self.own = {  # the variables of a lambda or a comprehension
            n.arg if isinstance(n, ast.arg) else ast.unparse(n)
            for n in ast.walk(tree)
            if isinstance(n, ast.arg) or isinstance(getattr(n, "ctx", None), ast.Store)
        }

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(id=name) if name in self.own or name.startswith("__guard_"):
                pass
            case ast.Name(id=name):
                return self.use(label(reveal(name)), node)
            case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))]):
                return self.use(name, node)
            case ast.Attribute(value=ast.Name(id="np" | "pd") as module):
                self.roles[module] = "function"  # even if a column has the same name
            case ast.Attribute(value=owner, attr=attribute) if attribute in CONVERTERS:
                self.roles[owner], node.value = "raw", _through("plain", owner)
            case ast.Call(func=function, args=[*arguments]):
                self.roles[function] = "function"
                name = ast.unparse(function).rpartition(".")[2]
                if arguments and name in CONVERTERS:
                    self.roles[arguments[0]] = "raw"
                if len(arguments) > NUMERIC.get(name, len(arguments)):
                    raise ValueError(f"np.{name} is given too many arguments.")
                if name in NUMERIC:
                    node.args = [_through("number", value) for value in arguments]
            case ast.BinOp(op=ast.BitXor()):
                raise ValueError(f"Inside a call, ^ is Python's XOR. {POWER_ADVICE}")
            case ast.BinOp(left=left, op=op, right=right):
                guard = GUARDS.get(type(op), "number")
                node.left, node.right = _through(guard, left), _through(guard, right)
            case ast.UnaryOp(op=op, operand=operand):
                node.operand = _through(GUARDS.get(type(op), "number"), operand)
        return self.generic_visit(node)

    def use(self, name: str, node: ast.AST) -> ast.Name:
        self.uses.append(Use(name, self.roles.get(node, "value")))
        return ast.Name(f"__values__[{len(self.uses) - 1}]")


def _through(guard: str, operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"__guard_{guard}"), [operand], [])
