"""A task that a user wrote as one module, with `generate` and `score`."""

import hashlib
import importlib.util
import inspect
import math
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, SupportsFloat

from crosstrain_rewards.hosting.entries import Entry, read_entry, write_entry
from crosstrain_rewards.hosting.hosted import BadInputError, Description, Problem, TaskError, problem_of
from crosstrain_rewards.hosting.user_files import DECLARE, UndeclaredFileError, UserFiles

SCALE = "must score from 0 to 1, with 1 for a solved problem, and gave {:g}. Divide by the top mark."


def _cause(error: BaseException, path: Path) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    advice = ""
    if isinstance(error, ModuleNotFoundError):
        advice = (
            ". Name its package under `requirements:` in the recipe or study, or with --requirement. "
            "A Python of your own must have it installed."
        )
    elif isinstance(error, EOFError):
        advice = ". A task has no input to read."
    elif isinstance(error, FileNotFoundError):
        advice = f". If it stands beside the plug-in, it was not copied along. {DECLARE}"
    return f"{type(error).__name__}{f' at line {lines[-1]}' if lines else ''}: {error}{advice}"


def _import(path: Path) -> ModuleType:
    name = f"crosstrain_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Last on the path, so that a neighbour called random.py or tokenize.py hides nothing.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise BadInputError(f'The plug-in "{path.name}" threw as it loaded: {_cause(error, path)}') from error
    return module


class ModuleTask:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files = UserFiles(path, path.parent)
        with self.files.loading():
            self.module = _import(path)
        for name in ("generate", "score"):
            if not callable(getattr(self.module, name, None)):
                raise BadInputError(
                    f'The plug-in "{path.name}" has no function {name}. '
                    "It needs generate(random, **settings) and score(answer, problem)."
                )
        levels = getattr(self.module, "LEVELS", {})
        if not isinstance(levels, Mapping) or not levels.keys() <= {"easy", "hard"}:
            raise BadInputError(
                f'LEVELS in the plug-in "{path.name}" must be a dict with the keys easy and hard.'
            )
        ladder = getattr(self.module, "LADDER", [])
        if not isinstance(ladder, list | tuple) or not all(isinstance(level, Mapping) for level in ladder):
            raise BadInputError(
                f'LADDER in the plug-in "{path.name}" must be a list of dicts of settings, the easiest first.'
            )
        keys = [key for settings in (*levels.values(), *ladder) for key in settings]
        self.signature = inspect.signature(self.module.generate)
        named = [p.name for p in list(self.signature.parameters.values())[1:] if p.kind != p.VAR_KEYWORD]
        self.description: Description = {
            "id": str(getattr(self.module, "ID", path.stem)),
            "ability": str(getattr(self.module, "ABILITY", "other")),
            "instruction": getattr(self.module, "INSTRUCTION", None),
            "settings": list(dict.fromkeys([*named, *keys])),
            "levels": {level: dict(levels.get(level, levels.get("easy", {}))) for level in ("easy", "hard")},
            "ladder": [dict(level) for level in ladder],
            "baselines": list(getattr(self.module, "BASELINES", {})),
            "revision": 1,
            "digest": self.files.digest(),
            "files": list(self.files.places()),
        }

    def _fault(self, what: str) -> TaskError:
        return TaskError(f'The task "{self.description["id"]}" of the plug-in "{self.path.name}" {what}')

    def _call(self, name: str, function: Callable[[], Any]) -> Any:
        try:
            with self.files.running():
                return function()
        except UndeclaredFileError as error:
            raise self._fault(str(error)) from error
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise self._fault(f"failed in {name}: {_cause(error, self.path)}") from error

    def check_settings(self, settings: Mapping[str, Any]) -> str | None:
        try:
            self.signature.bind(None, **settings)
        except TypeError as error:
            return f"generate is {error}. Give it a default, or a value in LEVELS."
        return None

    def generate(self, seed: int, settings: Mapping[str, Any]) -> Problem | None:
        made = self._call("generate", lambda: self.module.generate(Random(seed), **settings))
        if made is None:
            return None
        if not isinstance(made, Mapping) or not isinstance(made.get("question"), str) or "answer" not in made:
            raise self._fault(f'must generate a dict with "question" as text and "answer", not {made!r:.80}.')
        entry = {key: value for key, value in made.items() if key != "working"}
        entry["task"] = self.description["id"]
        text = self._call("generate", lambda: write_entry(entry))
        return problem_of(self.read(text), text, str(made.get("working", "")))

    def read(self, ground_truth: str, question: str = "") -> Entry:
        return read_entry(ground_truth) or {"question": question, "answer": ground_truth}

    def score(self, answer: str, entry: Entry) -> float | None:
        def scored() -> object:
            try:
                return self.module.score(answer, entry)
            except (ValueError, ArithmeticError):  # As int("many") and Fraction("1/0") raise.
                return _UNREADABLE

        reward = self._call("score", scored)
        if reward is _UNREADABLE:
            return None
        if not isinstance(reward, SupportsFloat) or not math.isfinite(reward):
            raise self._fault(f"must score an answer with True, False or a number, not {reward!r:.60}.")
        if float(reward) > 1:
            raise self._fault(SCALE.format(float(reward)))
        return float(reward)

    def baseline(self, name: str, entry: Entry, seed: int) -> str:
        return str(
            self._call(f"the baseline {name}", lambda: self.module.BASELINES[name](entry, Random(seed)))
        )


_UNREADABLE = object()
