"""The source of a function that is in memory, and the names that it reads."""

import ast
import dis
import linecache
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType

from crosstrain._errors import InputError

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def _defines(node: Definition, code: CodeType) -> bool:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    if (getattr(node, "name", "<lambda>"), first) != (code.co_name, code.co_firstlineno):
        return False
    if not isinstance(node, ast.Lambda):
        return True
    # A line may hold several lambdas. Only this one's code has an instruction that spans its body.
    own = {(each.lineno, each.end_lineno, each.col_offset, each.end_col_offset) for each in (node, node.body)}
    return not own.isdisjoint(code.co_positions())


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    with suppress(SyntaxError):
        tree = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
        for node in ast.walk(tree):
            if isinstance(node, Definition) and _defines(node, code):
                return node
    raise InputError(
        f"Python has kept no source of {code.co_name}. Define it in a file or a notebook's cell."
    )


def globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from globals_read(step.argval)
