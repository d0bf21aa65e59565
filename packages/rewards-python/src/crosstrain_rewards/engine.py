"""Runs the rewards bundle in QuickJS, with one context for each thread.

A context is plain memory with no helper thread and no lock, so it ends with its thread, and the one
that a forked child inherits works on.
"""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

# The `quickjs` wrapper starts a thread on import, which we have no use for and which makes forks unsafe.
import _quickjs

BUNDLE_NAME = "rewards-embedded.js"
_FUNCTION_NAMES = ("scoreRow", "scoreRows", "taskOf")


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


_state = _ThreadState()


def _start() -> dict[str, Callable[..., str]]:
    context = _quickjs.Context()
    context.eval(_bundle())
    _state.functions = {name: context.eval(name) for name in _FUNCTION_NAMES}
    return _state.functions


def call(name: str, *arguments: str) -> str:
    """Runs a function of `packages/rewards/src/embedded.ts`. No argument may hold a lone surrogate."""
    try:
        return (_state.functions or _start())[name](*arguments)
    except _quickjs.JSException as error:
        _state.functions = None
        raise EngineError(f"The verifier failed, which is a fault in crosstrain: {error}") from error
