"""Which names code reads and binds, and so which statements other code needs."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

FUNCTIONS = ast.FunctionDef, ast.Lambda
COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
IMPORTS = ast.Import, ast.ImportFrom
ONLY_READS = re.compile("print|check|assert|append")  # calls that leave their arguments


@dataclass(eq=False)
class Statement:
    """A top-level statement of a cell, with the comments above it."""

    cell: NotebookNode
    source: str
    node: ast.AST
    reads: set[str]
    binds: set[str]
    changes: set[str]  # in place


def parse(source: str) -> ast.Module:
    """Code that does not parse reads and binds nothing."""
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:
        return ast.Module([], [])


def binds(node: ast.AST) -> set[str]:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
            return {name}
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.alias(name, other_name):
            return {other_name or name.partition(".")[0]}
        case _ if isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
            return set()
    return set().union(*map(binds, ast.iter_child_nodes(node)))


def reads(node: ast.AST) -> set[str]:
    """The names whose values come from outside the node."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name, ast.Load() | ast.Del()):
            return {name}
        case ast.AugAssign(target):
            return binds(target).union(*map(reads, children))
        case ast.For(target, values, body):
            return reads(values) | reads(ast.Module(body, [])) - binds(target)
        case ast.Module(body):
            free: set[str] = set()
            for statement in reversed(body):
                free = free - binds(statement) | reads(statement)
            return free
    found = set().union(*map(reads, children))
    if isinstance(node, FUNCTIONS + COMPREHENSIONS):
        outer = node.args if isinstance(node, FUNCTIONS) else node.generators[0].iter
        return found.difference(*map(binds, children)) | reads(outer)
    return found


def statements(cells: Iterable[NotebookNode]) -> list[Statement]:
    """The statements of the code cells, each with all that it reads as it runs.

    To call a function is to read what its body reads, and to draw from a random
    generator is to change its state.
    """
    found = [s for cell in cells if cell.cell_type == "code" for s in _split(cell)]
    brought: dict[str, set[str]] = {}  # what else is read with a name
    imports: list[Statement] = []
    for statement in found:
        direct, node = set(statement.reads), statement.node
        imports += [statement] * isinstance(node, IMPORTS)
        if "seed(" not in statement.source:  # a module is set up where it is imported
            earlier = (s.binds for s in imports if s.cell is not statement.cell)
            statement.changes.difference_update(*earlier)
        if not isinstance(node, ast.FunctionDef):
            while more := {m for n in direct for m in brought.get(n, ())} - direct:
                direct |= more
            statement.reads = direct
            statement.changes |= {name for name in direct if name.endswith(".state")}
        defers = any(isinstance(part, FUNCTIONS) for part in ast.walk(node))
        for name in list(statement.binds):
            brought[name] = direct if defers else set()
            if _makes_a_generator(node):
                brought[name] = {f"{name}.state"}
                statement.binds.add(f"{name}.state")
    return found


def needed(found: list[Statement], wanted: Iterable[Statement]) -> list[Statement]:
    """The wanted statements, and the earlier ones on which their results depend."""
    kept, names = set(wanted), set[str]()
    for statement in reversed(found):
        if statement in kept or names & (statement.binds | statement.changes):
            kept.add(statement)
            if isinstance(statement.node, (ast.Assign, ast.FunctionDef, *IMPORTS)):
                names -= statement.binds  # a loop or a branch may bind nothing
            names |= statement.reads
    return [statement for statement in found if statement in kept]


def joined(found: Iterable[Statement]) -> str:
    return "".join(statement.source for statement in found).strip("\n")


def _split(cell: NotebookNode) -> Iterator[Statement]:
    lines = f"{cell.source}\n".splitlines(keepends=True)
    module = parse(cell.source)
    ends = [node.end_lineno for node in module.body]
    try:
        ast.parse(cell.source)
        can_split = len(set(ends)) == len(ends) > 0
    except SyntaxError:  # IPython's magics
        can_split = False
    parts: list[ast.AST] = [*module.body] if can_split else [module]
    bounds = [0, *ends[: len(parts) - 1], None]
    shown = {output.output_type for output in cell.outputs}
    for node, start, end in zip(parts, bounds, bounds[1:], strict=False):
        is_shown = "execute_result" in shown and node is parts[-1]
        changes = set() if is_shown else set(_changed(node, "display_data" in shown))
        source = "".join(lines[start:end])
        yield Statement(cell, source, node, reads(node), binds(node), changes)


def _changed(node: ast.AST, is_drawing: bool) -> Iterator[str]:
    """The `x` of `x[0] = 1`, `x.a = 1`, `x.sort()` and `shuffle(x)`."""
    targets: list[ast.expr] = []
    match node:
        case ast.FunctionDef():
            return
        case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
            targets = [node]
        case ast.Expr(ast.Call(function, arguments)):
            targets = [function] if isinstance(function, ast.Attribute) else []
            if not is_drawing and not ONLY_READS.search(ast.unparse(function)):
                targets += [each for each in arguments if isinstance(each, ast.Name)]
    for target in targets:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id
    for child in ast.iter_child_nodes(node):
        yield from _changed(child, is_drawing)


def _makes_a_generator(node: ast.AST) -> bool:
    match node:
        case ast.Assign(value=ast.Call(maker)):
            return ast.unparse(maker).endswith(("default_rng", "RandomState"))
    return False
