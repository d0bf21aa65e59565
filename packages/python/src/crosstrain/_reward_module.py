"""A reward function as a module that other processes can import.

A pickled function would name the notebook's cell, and suit one version of Python. So this writes its
source, with each value and function that it uses. That text is the reward's identity, also after a restart.
"""

import ast
import functools
import inspect
import math
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from crosstrain._errors import InputError
from crosstrain._function_source import definition_of, globals_read

ENTRY = "crosstrain_reward"
_BY_POSITION = ("solution_str", "ground_truth", "extra_info")
_BY_KEYWORD = ("data_source", *_BY_POSITION)
_CACHED = type(functools.cache(print))
_HEADER = "from __future__ import annotations\n\nimport importlib as _importlib"


def _home_of(value: object) -> str | None:
    """The module from which another process could import it."""
    name: str = getattr(value, "__module__", None) or "__main__"
    is_there = getattr(sys.modules.get(name), getattr(value, "__name__", ""), None) is value
    return name if is_there and name != "__main__" else None


class _Writer:
    def __init__(self) -> None:
        self.statements: list[str] = []
        self.folders: set[str] = set()
        self._bound: dict[str, object] = {}

    def _module(self, name: str) -> str:
        file = getattr(sys.modules.get(name.partition(".")[0]), "__file__", None)
        if file and "-packages" not in file and not file.startswith(sysconfig.get_path("stdlib")):
            self.folders.add(str(Path(file).parents[Path(file).stem == "__init__"]))
        return f"_importlib.import_module({name!r})"

    def _bind(self, name: str, value: object) -> None:
        if name not in self._bound:
            self._bound[name] = value
            expression = self.expression(value, name)
            self.statements.append(f"{name} = {expression}")
        elif self._bound[name] is not value:
            raise InputError(f"The reward uses two different values that are both called {name}. Rename one.")

    def _import_submodules(self, node: ast.AST, scope: dict[str, object]) -> None:
        """`import xml.dom` binds only `xml`."""
        for dotted in (ast.unparse(each) for each in ast.walk(node) if isinstance(each, ast.Attribute)):
            first, _, rest = dotted.partition(".")
            if isinstance(root := scope.get(first), ModuleType) and f"{root.__name__}.{rest}" in sys.modules:
                self.statements.append(self._module(f"{root.__name__}.{rest}"))

    def _function(self, function: FunctionType, name: str) -> str:
        def parsed(value: object) -> ast.expr:
            return ast.parse(self.expression(value, name), mode="eval").body

        node, code, scope = definition_of(function), function.__code__, function.__globals__
        # Defaults and decorators have done their work, with names that may since have changed.
        node.args.defaults = [parsed(each) for each in function.__defaults__ or ()]
        given = function.__kwdefaults__ or {}
        node.args.kw_defaults = [
            parsed(given[a.arg]) if a.arg in given else None for a in node.args.kwonlyargs
        ]
        if isinstance(node, ast.Lambda):
            body = f"return {ast.unparse(node)}"
        else:
            node.decorator_list = []
            body = f"{ast.unparse(node)}\nreturn {node.name}"
        # FILES is how a reward names files whose paths it works out as it runs.
        for used in (*globals_read(code), "FILES"):
            if used in scope and used != "__name__":
                self._bind(used, scope[used])
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        closure = {key: cell.cell_contents for key, cell in cells}
        closure = {
            key: value for key, value in closure.items() if not (key == code.co_name and value is function)
        }
        self._import_submodules(node, {**scope, **closure})
        arguments = ", ".join(self.expression(value, key) for key, value in closure.items())
        maker = ast.parse(f"def _make_{len(self.statements)}({', '.join(closure)}): pass").body[0]
        assert isinstance(maker, ast.FunctionDef)
        maker.body = ast.parse(body).body
        self.statements.append(ast.unparse(maker))
        return f"{maker.name}({arguments})"

    def _pickled(self, value: object, name: str) -> str:
        try:
            data = pickle.dumps(value, protocol=4)
        except Exception:  # An object's own code runs.
            data = None
        if data is None or b"__main__" in data:
            raise InputError(
                f"The reward uses {name}, a {type(value).__name__} that cannot go to another process. "
                "Make it inside the function, or define it in a module and import it from there."
            )
        self.statements.append(self._module(type(value).__module__))
        return f"{self._module('pickle')}.loads({data!r})"

    def expression(self, value: Any, name: str) -> str:
        def listed(values: Iterable[object]) -> list[str]:
            return [f"{self.expression(each, name)}, " for each in values]

        kind = type(value)
        if value is None or kind in (str, bytes, int, bool) or (kind is float and math.isfinite(value)):
            return repr(value)
        if kind in (list, tuple):
            return ("[{}]" if kind is list else "({})").format("".join(listed(value)))
        if kind in (set, frozenset):
            # Their order differs from one process to the next.
            return f"{kind.__name__}([{''.join(sorted(listed(value)))}])"
        if kind is dict:
            return f"dict([{''.join(listed(value.items()))}])"
        if isinstance(value, Path):
            # As text, so that a file which the reward reads counts in its identity.
            return f"{self._module('pathlib')}.Path({str(value)!r})"
        if isinstance(value, ModuleType):
            return self._module(value.__name__)
        if home := _home_of(value):
            return f"{self._module(home)}.{value.__name__}"
        if kind is functools.partial:
            given = f"{''.join(listed([value.func, *value.args]))}**{self.expression(value.keywords, name)}"
            return f"{self._module('functools')}.partial({given})"
        if kind is _CACHED:
            cache = f"{self._module('functools')}.lru_cache(**{value.cache_parameters()!r})"
            return f"{cache}({self.expression(value.__wrapped__, name)})"
        return self._function(value, name) if kind is FunctionType else self._pickled(value, name)


def _arguments_for(reward: Callable[..., object]) -> str:
    signature = inspect.signature(reward)
    parameters = signature.parameters.values()
    if "solution_str" in signature.parameters:
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
        return ", ".join(f"{key}={key}" for key in _BY_KEYWORD if takes_any or key in signature.parameters)
    needed = [
        each for each in parameters if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
    ]
    if "completions" in signature.parameters or not 1 <= len(needed) <= len(_BY_POSITION):
        raise InputError(
            f"The reward takes {signature}. It scores one reply, and so must take (completion, answer), "
            f"(completion, answer, row), or verl's keywords {', '.join(_BY_KEYWORD)}."
        )
    return ", ".join(_BY_POSITION[: len(needed)])


def reward_module(reward: Callable[..., object]) -> str:
    """Its function `ENTRY` has verl's signature."""
    arguments, writer = _arguments_for(reward), _Writer()
    try:
        expression = writer.expression(reward, getattr(reward, "__name__", "the callable"))
    except RecursionError:
        raise InputError("The reward uses a value that holds itself. Define both in a module.") from None
    folders = [f"import sys\nsys.path.append({folder!r})" for folder in sorted(writer.folders)]
    entry = f"def {ENTRY}({', '.join(_BY_KEYWORD)}):\n    return _given_reward({arguments})"
    statements = [_HEADER, *folders, *writer.statements, f"_given_reward = {expression}", entry]
    return "\n\n".join(statements) + "\n"
