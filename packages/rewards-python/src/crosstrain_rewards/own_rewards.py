"""Scores a mix of our tasks and a user's own, whose rewards are Python functions in verl's signature.

In a row of an own task, `data_source` is the task's name in the study, and `ground_truth` is the user's whole
row as JSON. One schema then serves every task, and their function still gets its own values and types.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crosstrain_rewards.for_verl import RowVerdict, compute_score, with_row
from crosstrain_rewards.host_pool import ask_host
from crosstrain_rewards.scoring import Verdict


class RewardError(RuntimeError):
    """A user's reward could not be loaded, raised, or gave no number. It never counts as a score of 0."""


def _own_verdict(name: str, folder: str | None, task: str, row: str, completion: str) -> Verdict:
    folder = folder and str(Path(folder).absolute())

    def ask(text: str | None) -> dict[str, Any]:
        request = {"action": "reward", "reward": name, "folder": folder, "task": task, "row": row}
        reply: dict[str, Any] = json.loads(ask_host(json.dumps({**request, "completion": text})))
        if "error" in reply:
            raise RewardError(reply["error"])
        return reply

    reply = ask(completion)
    if "value" in reply:
        verdict: Verdict = reply["value"]
        return verdict
    if "stopped" in (control := ask(None)):
        raise RewardError(
            f"The reward {name} fails on a row's own solution ({control['stopped']}). Mend it, "
            "or raise CROSSTRAIN_SCORER_SECONDS or CROSSTRAIN_SCORER_MEGABYTES."
        )
    return {"score": 0.0, "acc": 0.0, "reason": reply["stopped"], "at": 0}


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
    """`compute_score`, but for the tasks that `rewards` maps to a `module:function` or to another task."""
    if not rewards or data_source not in rewards:
        return compute_score(data_source, solution_str, ground_truth, extra_info, **options)
    reward = rewards[data_source]
    if ":" not in reward:
        verdict: Verdict = compute_score(reward, solution_str, ground_truth, extra_info, **options)
    else:
        verdict = _own_verdict(reward, folder, data_source, ground_truth, solution_str)
    return with_row(verdict, data_source, extra_info)
