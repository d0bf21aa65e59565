"""Scores a mix of our tasks and a user's own, whose rewards are Python functions in verl's signature.

In a row of an own task, `data_source` is the task's name in the study, and `ground_truth` is the user's whole
row as JSON. One schema then serves every task, and their function still gets its own values and types.
"""

import asyncio
import functools
import importlib
import inspect
import json
import math
import sys
from collections.abc import Callable, Mapping
from typing import Any, SupportsFloat

from crosstrain_rewards.for_verl import RowVerdict, compute_score, with_row
from crosstrain_rewards.scoring import Verdict


class RewardError(RuntimeError):
    """A user's reward could not be loaded, raised, or gave no number. It never counts as a score of 0."""


@functools.cache
def load_reward(name: str, folder: str | None = None) -> Callable[..., Any]:
    """`name` is `module:function`. The module is sought in `folder` before anywhere else."""
    module, _, attribute = name.partition(":")
    if folder and folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        function: Callable[..., Any] = getattr(importlib.import_module(module), attribute)
    except Exception as error:  # Importing runs the user's code.
        raise RewardError(
            f"The reward {name} cannot be loaded ({type(error).__name__}: {error}). Put {module}.py beside "
            "the study file or on PYTHONPATH. If it needs more packages, name a Python that has them."
        ) from error
    return function


def _arguments(task: str, row: dict[str, Any]) -> dict[str, Any]:
    nested = row.get("reward_model")
    holder = nested if isinstance(nested, dict) else row
    return {
        "data_source": row.get("data_source") or task,
        "ground_truth": holder.get("ground_truth", row.get("answer")),
        "extra_info": row.get("extra_info") or {key: value for key, value in row.items() if key != "prompt"},
    }


def _number(value: object, name: str) -> float:
    if not isinstance(value, SupportsFloat) or not math.isfinite(value):
        raise RewardError(
            f"The reward {name} gave {value!r:.60}. It must give a number, or a dict with one under `score`."
        )
    return float(value)


def _own_verdict(name: str, folder: str | None, task: str, row: str, completion: str) -> Verdict:
    function = load_reward(name, folder)
    try:
        result = function(solution_str=completion, **_arguments(task, json.loads(row)))
        if inspect.iscoroutine(result):
            result = asyncio.run(result)
    except Exception as error:
        raise RewardError(
            f"The reward {name} raised {type(error).__name__}: {error}. It is called with the keywords "
            f"data_source, solution_str, ground_truth and extra_info. The completion was {completion!r:.80}."
        ) from error
    values = result if isinstance(result, Mapping) else {"score": result}
    score = _number(values.get("score"), name)
    # Partial credit trains the model, but an interval on accuracy needs right or wrong.
    solved = _number(values.get("acc", score), name) >= 1
    reason = "correct" if solved else "wrong_answer"
    return {"score": score, "acc": float(solved), "reason": reason, "at": 0}


def compute_mixed_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, object] | None = None,
    *,
    rewards: Mapping[str, str] | None = None,
    folder: str | None = None,
    **options: Any,
) -> RowVerdict:
    """`compute_score`, but for the tasks that `rewards` maps to a `module:function`."""
    if not rewards or data_source not in rewards:
        return compute_score(data_source, solution_str, ground_truth, extra_info, **options)
    verdict = _own_verdict(rewards[data_source], folder, data_source, ground_truth, solution_str)
    return with_row(verdict, data_source, extra_info)
