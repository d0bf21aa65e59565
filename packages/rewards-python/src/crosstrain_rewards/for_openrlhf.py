"""OpenRLHF's reward signature. OpenRLHF runs this file by its path, so its imports must be absolute."""

import sys
import traceback
from collections.abc import Mapping, Sequence
from typing import TypedDict

from crosstrain_rewards.query import response_of
from crosstrain_rewards.scoring import score_batch, task_of

Label = str | Mapping[str, str]


class Rewards(TypedDict):
    """Plain numbers for one query, which is how OpenRLHF calls. Lists for any other count."""

    rewards: float | list[float]
    scores: float | list[float]
    extra_logs: dict[str, float | list[float]]


def _read_label(label: Label) -> tuple[str, str]:
    """OpenRLHF passes on one column only, so the task follows from the ground truth unless it is named."""
    truth = label.get("ground_truth") if isinstance(label, Mapping) else label
    if truth is None or truth == "":
        raise ValueError(
            f"The label {label!r:.60} holds no ground truth. Pass --data.label_key reward_model."
        )
    task = label.get("data_source") if isinstance(label, Mapping) else None
    return task or task_of(str(truth)), truth


def reward_func(
    queries: Sequence[str],
    prompts: Sequence[str],
    labels: Sequence[Label],
    *,
    termination_bonus: float | None = None,
    strict: bool = False,
    lenient: bool = False,
    **_others: object,
) -> Rewards:
    """Scores each query without its prompt. `scores`, which OpenRLHF filters groups by, is `acc`."""
    try:
        if not len(queries) == len(prompts) == len(labels):
            raise ValueError(f"Got {len(queries)} queries, {len(prompts)} prompts and {len(labels)} labels.")
        rows = [_read_label(label) for label in labels]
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
