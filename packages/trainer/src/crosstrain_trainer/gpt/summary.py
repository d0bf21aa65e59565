from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from .judge import FULL_MARKS, Rollout

Row = dict[str, Any]


def rollout_row(rollout: Rollout, sample: int | None) -> Row:
    """`sample` is None for the greedy rollout."""
    problem = rollout.problem
    return {
        "data_source": problem.task,
        "ground_truth": problem.ground_truth,
        "completion": rollout.text,
        "id": problem.id,
        "level": problem.level,
        "mode": "greedy" if sample is None else "sampled",
        "sample": sample or 0,
        "tokens": len(rollout.tokens),
        "finish_reason": "length" if rollout.cut_off else "stop",
        **rollout.verdict,
    }


def summarize(rows: Iterable[Row]) -> list[dict[str, Any]]:
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in rows:
        groups[row["data_source"], row["level"], row["mode"]].append(row)
    return [
        {
            "task": task,
            "level": level,
            "mode": mode,
            "problems": sum(row["sample"] == 0 for row in group),
            "rollouts": len(group),
            "accuracy": sum(row["acc"] for row in group) / len(group),
            "terminated": sum(row["reason"] == FULL_MARKS for row in group) / len(group),
            "reward": sum(row["score"] for row in group) / len(group),
            "reasons": dict(Counter(row["reason"] for row in group).most_common()),
        }
        for (task, level, mode), group in sorted(groups.items())
    ]
