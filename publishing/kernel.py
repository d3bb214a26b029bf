"""An IPython extension for the kernels of the build, of refresh and of the tests."""

import ast
import builtins
import logging
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Jupyter interrupts a kernel before stopping it, at times just as its last cell ends.
HARMLESS = "building the font cache", "KeyboardInterrupt caught in kernel"

found: dict[str, Any] = {}


@contextmanager
def watching() -> Iterator[None]:
    """Add to a failed assertion the values that it compared."""
    found.clear()
    try:
        yield
    except AssertionError as error:
        for text, value in found.items():
            error.add_note(f"Found: {text} = {textwrap.shorten(str(value), 200)}")
        raise
    finally:
        found.clear()


def keep(text: str, value: Any) -> Any:
    found[text] = value
    return value


class WatchAssertions(ast.NodeTransformer):
    """Values are kept as they are computed, since a second try might draw others."""

    def visit_Assert(self, node: ast.Assert) -> ast.With:
        node.test = _keeping_operands(node.test)
        watch = ast.withitem(ast.parse("_assertions.watching()", mode="eval").body)
        for part in ast.walk(watch.context_expr):
            ast.copy_location(part, node)
        return ast.copy_location(ast.With([watch], [node]), node)


def _keeping_operands(test: ast.expr) -> ast.expr:
    """Pass through the logic of a test, to the values at its ends."""
    match test:
        case ast.Compare():
            test.left, *test.comparators = map(_kept, [test.left, *test.comparators])
        case ast.BoolOp():
            test.values = list(map(_keeping_operands, test.values))
        case ast.UnaryOp(ast.Not()):
            test.operand = _keeping_operands(test.operand)
        case ast.GeneratorExp() | ast.ListComp():
            test.elt = _keeping_operands(test.elt)
        case ast.Call(ast.Attribute(attr="all" | "any") as method, []):
            method.value = _keeping_operands(method.value)
        case ast.Call(args=[_, *_]):
            test.args = list(map(_keeping_operands, test.args))
        case _:
            return _kept(test)
    return test


def _kept(value: ast.expr) -> ast.expr:
    parts = list(ast.walk(value))
    if isinstance(value, ast.Starred) or not any(type(p) is ast.Name for p in parts):
        return value
    keeper = ast.Attribute(ast.Name("_assertions", ast.Load()), "keep", ast.Load())
    call = ast.Call(keeper, [ast.Constant(ast.unparse(value)), value], [])
    return ast.fix_missing_locations(ast.copy_location(call, value))


def load_ipython_extension(shell: Any) -> None:
    from publishing import kernel

    vars(builtins)["_assertions"] = kernel
    shell.ast_transformers.append(WatchAssertions())

    def heed_semicolon(run: Any) -> None:
        """IPython looks for it in the history, which nbval and {eval} do not keep."""
        hook, source = shell.displayhook, shell.transform_cell(run.raw_cell)
        hook.quiet = lambda: hook.semicolon_at_end_of_expression(source)

    shell.events.register("pre_run_cell", heed_semicolon)
    for name in "matplotlib.font_manager", "IPKernelApp":
        logging.getLogger(name).addFilter(
            lambda record: not any(words in record.getMessage() for words in HARMLESS)
        )
