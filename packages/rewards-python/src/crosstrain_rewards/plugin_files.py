"""Finds plug-ins, and runs JavaScript ones in an engine that has no module loader."""

import hashlib
import json
import os
import re
from pathlib import Path

import _quickjs

PLUGINS_VARIABLE = "CROSSTRAIN_PLUGINS"

_EXPORT = "globalThis.crosstrainPluginExport"
_OUR_IMPORT = re.compile(
    r"""(?:^|(?<=;))[ \t]*import\s*(\{[^}]*\}|\*\s*as\s+[\w$]+)\s*from\s*["']crosstrain(?:/rewards)?["']""",
    re.M,
)
_DEFAULT_EXPORT = re.compile(r"(?:^|(?<=[;}]))[ \t]*export\s+default\b", re.M)
_NAMED_AS_DEFAULT = re.compile(r"\bexport\s*\{[^}]*?([\w$]+)\s+as\s+default\b")
_SILENT_CONSOLE = "globalThis.console ??= new Proxy({}, { get: () => () => {} });"


class PluginError(RuntimeError):
    """A plug-in could not be loaded, or threw. It never counts as a score of 0."""


def _bundling_advice(name: str) -> str:
    return (
        "Python runs .py files, and .mjs or .js files of plain ECMAScript that import nothing but "
        f'"crosstrain". Make one with: crosstrain bundle {name} --out tasks.bundle.mjs'
    )


def plugin_paths(variable: str | None) -> list[Path]:
    paths = []
    for name in filter(None, (variable or "").split(os.pathsep)):
        path = Path(name).expanduser().resolve()
        if not path.is_file():
            advice = "" if path.suffix in (".py", ".mjs", ".js", ".ts") else f" {_bundling_advice(name)}"
            raise PluginError(f'The plug-in "{name}" is not a file ({path}).{advice}')
        if path.suffix not in (".py", ".mjs", ".js"):
            raise PluginError(f'The plug-in "{name}" cannot run here. {_bundling_advice(name)}')
        paths.append(path)
    return paths


def _from_library(match: re.Match[str]) -> str:
    names = re.sub(r"^\*\s*as\s+", "", match[1])
    return "const " + re.sub(r"\s+as\s+", ": ", names) + " = globalThis.crosstrainPluginApi"


def run_javascript(context: _quickjs.Context, path: Path) -> str:
    """Leaves the default export where `embedded.ts` looks for it, and gives the file's digest."""
    try:
        source = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise PluginError(f'The plug-in "{path.name}" is not UTF-8: {error}') from None
    code = _DEFAULT_EXPORT.sub(f" {_EXPORT} =", _OUR_IMPORT.sub(_from_library, source))
    if named := _NAMED_AS_DEFAULT.search(code):
        code += f"\n;{_EXPORT} = {named[1]};"
    context.eval(f"{_SILENT_CONSOLE} {_EXPORT} = globalThis.crosstrainPluginFault = undefined;")
    try:
        # A module's error comes back in a promise.
        context.set("crosstrainPluginRun", context.module(code))
        context.eval("crosstrainPluginRun.catch((error) => { crosstrainPluginFault = String(error); })")
        while context.execute_pending_job():
            pass
        fault = context.get("crosstrainPluginFault")
    except _quickjs.JSException as error:
        fault = f"{str(error).splitlines()[0]}. {_bundling_advice(str(path))}"
    if fault:
        raise PluginError(f"The plug-in {json.dumps(path.name)} threw as it loaded: {fault}")
    return hashlib.sha256(source.encode()).hexdigest()
