"""The modules and files that Python source names, whether or not the line has run yet."""

import ast
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

UNKNOWN = "*"
_SAME_PATH = {"resolve", "absolute", "expanduser", "abspath", "realpath", "normpath", "as_posix", "str"}
_JOINS = {"Path", "PurePath", "join", "joinpath", "glob"}
_MODULES = {"os", "os.path", "path", "osp", "pathlib", "glob", "gzip", "io"}
_WRITERS = {"write_text", "write_bytes", "touch", "unlink"}
_WRITE_TO_ARGUMENT = re.compile(r"\w*FileHandler|basicConfig|to_(?:csv|json|parquet)|save\w*")
_HOLE = re.compile(r"\{[^{}]*\}|%[sd]")


def _called(call: ast.Call) -> tuple[str, list[ast.expr]]:
    """The function's name, and what it is a method of, unless that is a module of paths."""
    if not isinstance(call.func, ast.Attribute):
        return getattr(call.func, "id", ""), []
    is_module = ast.unparse(call.func.value) in _MODULES
    return call.func.attr, [] if is_module and call.args else [call.func.value]


def _running_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without docstrings, and without what runs only when the file is a script."""
    match node:
        case ast.Expr(ast.Constant()) | ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _running_nodes(child)


class NamedFiles:
    """Each name is a glob pattern, with a star for each part that is known only as the code runs."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.modules: list[tuple[int, str]] = []
        """With the number of leading dots."""
        self.import_folders: list[str] = []
        self.paths: list[str] = []
        self.written: list[str] = []
        try:
            nodes = list(_running_nodes(ast.parse(file.read_bytes())))
        except (SyntaxError, ValueError, RecursionError):  # Importing it will say so.
            nodes = []
        self._values: dict[str, ast.expr] = {}
        for node in nodes:
            match node:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self._values.setdefault(ast.unparse(target), value)
        self._parts: set[ast.AST] = set()
        for node in nodes:
            self._note(node)
        self.declared = [self._pattern(each) for each in getattr(self._values.get("FILES"), "elts", [])]

    def _pattern(self, node: ast.expr, depth: int = 0) -> str:
        def of(part: ast.expr) -> str:
            return self._pattern(part, depth + 1) if depth < 12 else UNKNOWN

        match node:
            case ast.Constant(str(text)):
                return _HOLE.sub(UNKNOWN, text)
            case ast.Name("__file__"):
                return str(self.file)
            case ast.JoinedStr(parts):
                self._parts.update(parts)
                return "".join(map(of, parts))
            case ast.FormattedValue(value) | ast.BinOp(value, ast.Mod()):
                return of(value)
            case ast.BinOp(left, ast.Add(), right):
                return of(left) + of(right)
            case ast.BinOp(left, ast.Div(), right):
                return posixpath.join(of(left), of(right))
            case ast.Attribute(value, "parent"):
                return posixpath.dirname(of(value)) or UNKNOWN
            case ast.Subscript(ast.Attribute(value, "parents"), ast.Constant(int(steps))):
                return posixpath.normpath(of(value) + "/.." * (steps + 1))
            case ast.Name() | ast.Attribute() if bound := self._values.get(ast.unparse(node)):
                return of(bound)
            case ast.Call():
                name, owner = _called(node)
                if name in _JOINS | _SAME_PATH | {"format", "dirname", "with_name", "with_suffix", "rglob"}:
                    return self._path_of_call(name, [of(part) for part in (*owner, *node.args)] or [UNKNOWN])
                if name in ("iterdir", "listdir") and (owner or node.args):
                    return f"{of((owner or node.args)[0])}/*"
        return UNKNOWN

    @staticmethod
    def _path_of_call(name: str, parts: list[str]) -> str:
        first, last = parts[0], parts[-1]
        return {
            "dirname": posixpath.dirname(first) or UNKNOWN,
            "with_name": posixpath.join(posixpath.dirname(first), last),
            "with_suffix": posixpath.splitext(first)[0] + last,
            "rglob": f"{first}/**/{last}",
        }.get(name, posixpath.join(*parts) if name in _JOINS else first)

    def _note_call(self, call: ast.Call) -> None:
        name, owner = _called(call)
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        if name in ("import_module", "__import__") and given:
            module = self._pattern(given[0])
            self.modules.append((len(module) - len(module.lstrip(".")), module.lstrip(".")))
        elif name in ("insert", "append") and given and ast.unparse(call.func).startswith("sys.path."):
            self.import_folders.append(self._pattern(given[-1]))
        elif name in _WRITERS:
            self.written += map(self._pattern, owner)
        elif _WRITE_TO_ARGUMENT.fullmatch(name):
            self.written += map(self._pattern, given)
        elif name == "open" and any(re.fullmatch(r"[wax][bt+]*", self._pattern(each)) for each in given):
            self.written.append(self._pattern((owner or given)[0]))

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                self.modules += [(0, each.name) for each in names]
            case ast.ImportFrom(module, names, level):
                for each in names:
                    self.modules.append((level, f"{module or ''}.{each.name}".strip(".*")))
            case ast.Call():
                self._note_call(node)
        # A part of a longer path, such as the `{name}.txt` of `words/{name}.txt`, names no file itself.
        if isinstance(node, ast.expr) and (pattern := self._pattern(node)) != UNKNOWN:
            if node not in self._parts:
                self.paths.append(pattern)
            if isinstance(node, ast.Call) or (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)):
                self._parts.update(ast.iter_child_nodes(node))
