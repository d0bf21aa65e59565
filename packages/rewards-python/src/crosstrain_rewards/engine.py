"""Runs the rewards bundle in QuickJS, with one context for each thread.

A context is plain memory with no helper thread and no lock, so it ends with its thread, and the one
that a forked child inherits works on.
"""

import json
import os
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

# The `quickjs` wrapper starts a thread on import, which we have no use for and which makes forks unsafe.
import _quickjs

from crosstrain_rewards.host_pool import ask_host
from crosstrain_rewards.plugin_files import PLUGINS_VARIABLE, PluginError, plugin_paths, run_javascript

BUNDLE_NAME = "rewards-embedded.js"
_FUNCTION_NAMES = ("scoreRow", "scoreRows", "request")
# The default of 256 kB overflows on a plug-in that recurses a few hundred deep. A thread has 512 kB or more.
_STACK_BYTES = 448 * 1024


class EngineError(RuntimeError):
    """A fault in crosstrain or its install. It is never the completion's fault, and never scores 0."""


@cache
def _bundle() -> str:
    here = Path(__file__).resolve().parent
    in_wheel = here / BUNDLE_NAME
    in_checkout = (here / "../../../../dist" / BUNDLE_NAME).resolve()
    for file in (in_wheel, in_checkout) if here.parent.name == "src" else (in_wheel,):
        if file.is_file():
            return file.read_text(encoding="utf-8")
    raise EngineError(
        f"{in_wheel} is missing. Install crosstrain-rewards again, "
        'or in a checkout run "npx nx run crosstrain:bundle".'
    )


class _ThreadState(threading.local):
    functions: dict[str, Callable[..., str]] | None = None
    plugins: str | None = None
    interrupt: BaseException | None = None


_state = _ThreadState()
_answer: Callable[[str], str] = ask_host


def answer_here(answer: Callable[[str], str]) -> None:
    """For a process that is itself under the watchdog."""
    global _answer
    _answer = answer


def _call_python(request: str) -> str:
    try:
        return _answer(request)
    except KeyboardInterrupt as interrupt:
        # The engine would turn it into an error of its own.
        _state.interrupt = interrupt
        return json.dumps({"error": "Interrupted.", "kind": "failure"})


def raise_fault(line: str) -> None:
    """Raises what a reply that begins with ! or ? stands for."""
    if line[0] == "!":
        raise ValueError(json.loads(line[1:]))
    if line[0] == "?":
        raise PluginError(json.loads(line[1:]))


def _start(plugins: str | None) -> dict[str, Callable[..., str]]:
    context = _quickjs.Context()
    context.set_max_stack_size(_STACK_BYTES)
    context.add_callable("callPython", _call_python)
    context.eval(_bundle())
    functions = {name: context.eval(name) for name in _FUNCTION_NAMES}
    for path in plugin_paths(plugins):
        if path.suffix == ".py":
            reply = functions["request"]("addPythonPlugin", json.dumps([path.name, str(path)]))
        else:
            reply = functions["request"](
                "addJavaScriptPlugin", json.dumps([path.name, run_javascript(context, path)])
            )
        if reply[0] in "!?":
            raise PluginError(json.loads(reply[1:]))
    _state.functions, _state.plugins = functions, plugins
    return functions


def start() -> dict[str, Callable[..., str]]:
    """This thread's engine, with the plug-ins loaded."""
    plugins = os.environ.get(PLUGINS_VARIABLE)
    return (plugins == _state.plugins and _state.functions) or _start(plugins)


def call(name: str, *arguments: str) -> str:
    """Runs a function of `packages/tasks/rewards/src/embedded.ts`. No argument may hold a lone surrogate."""
    try:
        reply = start()[name](*arguments)
    except _quickjs.JSException as error:
        _state.functions = None
        raise EngineError(f"The verifier failed, which is a fault in crosstrain: {error}") from error
    if interrupt := _state.interrupt:
        _state.interrupt = None
        raise interrupt
    return reply


def request(name: str, *arguments: object) -> Any:
    """Runs one of that file's `REQUESTS`."""
    reply = call("request", name, json.dumps(arguments))
    raise_fault(reply)
    return json.loads(reply)
