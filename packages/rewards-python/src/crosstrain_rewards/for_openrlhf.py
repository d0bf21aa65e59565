"""OpenRLHF's reward signature. OpenRLHF runs this file by its path, so its imports must be absolute."""

import os
import sys
import traceback
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypedDict

from crosstrain_rewards import engine
from crosstrain_rewards.plugin_files import PLUGINS_VARIABLE
from crosstrain_rewards.query import response_of
from crosstrain_rewards.scoring import score_batch

Label = str | Mapping[str, str]


class Rewards(TypedDict):
    """Plain numbers for one query, which is how OpenRLHF calls. Lists for any other count."""

    rewards: float | list[float]
    scores: float | list[float]
    extra_logs: dict[str, float | list[float]]


_NAME_THE_TASK = (
    "Write the rows with `python -m crosstrain_rewards --openrlhf-rows FOLDER` and pass "
    "--data.label_key label, which names each row's task. For one task, set CROSSTRAIN_TASK."
)


@lru_cache(maxsize=4096)
def _task_of_row(ground_truth: str, prompt: str, _plugins: str) -> str:
    """For a label that names no task. The prompt, or else the ground truth's form, must leave just one."""
    found = engine.request("tasksOfRow", ground_truth, prompt)
    tasks: list[str] = found["proven"] or found["possible"]
    if not tasks:
        raise ValueError(
            f"{ground_truth!r:.80} is not the ground truth of any crosstrain task. {_NAME_THE_TASK}"
        )
    if len(tasks) > 1:
        raise ValueError(
            f"The row {ground_truth!r:.80} could be of any of {', '.join(tasks)}. {_NAME_THE_TASK}"
        )
    if not found["proven"]:
        warnings.warn(
            f"The label names no task, and only {tasks[0]} takes its form. {_NAME_THE_TASK}", stacklevel=1
        )
    return tasks[0]


def _read_label(label: Label, prompt: str, data_source: str | None) -> tuple[str, str]:
    """OpenRLHF passes on one column only."""
    truth = label.get("ground_truth") if isinstance(label, Mapping) else label
    if truth is None or truth == "":
        raise ValueError(
            f"The label {label!r:.60} holds no ground truth. Pass --data.label_key reward_model."
        )
    named = label.get("data_source") if isinstance(label, Mapping) else None
    task = named or data_source or os.environ.get("CROSSTRAIN_TASK")
    return task or _task_of_row(str(truth), prompt, os.environ.get(PLUGINS_VARIABLE, "")), truth


def reward_func(
    queries: Sequence[str],
    prompts: Sequence[str],
    labels: Sequence[Label],
    *,
    data_source: str | None = None,
    termination_bonus: float | None = None,
    strict: bool = False,
    lenient: bool = False,
    **_others: object,
) -> Rewards:
    """Scores each query without its prompt. `scores`, which OpenRLHF filters groups by, is `acc`."""
    try:
        if not len(queries) == len(prompts) == len(labels):
            raise ValueError(f"Got {len(queries)} queries, {len(prompts)} prompts and {len(labels)} labels.")
        rows = [
            _read_label(label, prompt, data_source) for label, prompt in zip(labels, prompts, strict=True)
        ]
        verdicts = score_batch(
            [task for task, _ in rows],
            [truth for _, truth in rows],
            [response_of(query, prompt) for query, prompt in zip(queries, prompts, strict=True)],
            termination_bonus=termination_bonus,
            strict=strict,
            lenient=lenient,
        )
    except Exception:
        # OpenRLHF catches the error, logs it at the info level and goes on with no reward.
        traceback.print_exc(file=sys.stderr)
        raise

    def shaped(values: list[float]) -> float | list[float]:
        return values[0] if len(values) == 1 else values

    acc = shaped([verdict["acc"] for verdict in verdicts])
    rewards = shaped([verdict["score"] for verdict in verdicts])
    return {"rewards": rewards, "scores": acc, "extra_logs": {"acc": acc}}
