"""A user's reward in verl's signature, named as `module:function`."""

import asyncio
import importlib
import inspect
import json
import math
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, SupportsFloat

from crosstrain_rewards.hosting.hosted import TaskError
from crosstrain_rewards.hosting.module_task import SCALE
from crosstrain_rewards.hosting.user_files import UndeclaredFileError, UserFiles, is_library


def _arguments(task: str, row: dict[str, Any]) -> dict[str, Any]:
    nested = row.get("reward_model")
    holder = nested if isinstance(nested, dict) else row
    return {
        "data_source": row.get("data_source") or task,
        "ground_truth": holder.get("ground_truth", row.get("answer")),
        "extra_info": row.get("extra_info") or {key: value for key, value in row.items() if key != "prompt"},
    }


class RewardFunction:
    """The module is sought in `folder` before anywhere else."""

    def __init__(self, name: str, folder: str | None) -> None:
        self.name = name
        self.module, _, self.attribute = name.partition(":")
        if folder and folder not in sys.path:
            sys.path.insert(0, folder)
        stem = self.module.replace(".", "/")
        found = (
            UserFiles(file, home)
            for home in (
                Path(each).absolute() for each in sys.path if each == folder or not is_library(Path(each))
            )
            for file in (home / stem / "__init__.py", home / f"{stem}.py")
            if file.is_file()
        )
        self.files = next(found, None)

    @cached_property
    def function(self) -> Callable[..., Any]:
        try:
            with self.files.loading() if self.files else nullcontext():
                function: Callable[..., Any] = getattr(importlib.import_module(self.module), self.attribute)
        except (Exception, SystemExit) as error:  # Importing runs the user's code.
            raise TaskError(
                f"The reward {self.name} cannot be loaded ({type(error).__name__}: {error}). Put "
                f"{self.module}.py beside the study file or on PYTHONPATH. If it needs more packages, "
                "name a Python that has them."
            ) from error
        return function

    def places(self) -> dict[str, str]:
        # This Python may lack packages that the trainer's has, and the source still names its files.
        with suppress(TaskError):
            _ = self.function
        return self.files.places() if self.files else {}

    def _number(self, value: object) -> float:
        if isinstance(value, SupportsFloat) and math.isfinite(value):
            return float(value)
        raise TaskError(
            f"The reward {self.name} gave {value!r:.60}. "
            "It must give a number, or a dict with one under `score`."
        )

    def _call(self, task: str, row: dict[str, Any], completion: str) -> object:
        function = self.function
        running: AbstractContextManager[None] = self.files.running() if self.files else nullcontext()
        try:
            with running:
                result = function(solution_str=completion, **_arguments(task, row))
                return asyncio.run(result) if inspect.iscoroutine(result) else result
        except UndeclaredFileError as error:
            raise TaskError(f"The reward {self.name} {error}") from error
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise TaskError(
                f"The reward {self.name} raised {type(error).__name__}: {error}. It is called with the "
                "keywords data_source, solution_str, ground_truth and extra_info. "
                f"The completion was {completion!r:.80}."
            ) from error

    def verdict(self, task: str, row_json: str, completion: str | None) -> dict[str, object]:
        """With no completion, it scores the row's own solution or answer."""
        row = json.loads(row_json)
        if completion is None:
            completion = str(row.get("solution") or _arguments(task, row)["ground_truth"] or "")
        result = self._call(task, row, completion)
        values = result if isinstance(result, Mapping) else {"score": result}
        score = self._number(values.get("score"))
        # Partial credit trains the model, but an interval on accuracy needs right or wrong.
        mark = self._number(values.get("acc", score))
        if mark > 1:
            raise TaskError(f"The reward {self.name} {SCALE.format(mark)}")
        reason = "correct" if mark == 1 else "wrong_answer"
        return {"score": score, "acc": float(mark == 1), "reason": reason, "at": 0}


reward_function = cache(RewardFunction)
