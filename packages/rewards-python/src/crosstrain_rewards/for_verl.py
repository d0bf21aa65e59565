"""verl's reward signature."""

import warnings
from collections.abc import Mapping

from crosstrain_rewards.scoring import Verdict, score

_SENT_WITH_A_REWARD_MODEL = {"reward_router_address", "reward_model_tokenizer"}


class RowVerdict(Verdict):
    """verl leaves strings out of its averages but would choke on None, so an unknown id or level is ""."""

    task: str
    id: str
    level: str


def _detail(extra_info: object, key: str) -> str:
    value = extra_info.get(key) if isinstance(extra_info, Mapping) else None
    return "" if value is None else str(value)


def with_row(verdict: Verdict, data_source: str, extra_info: object) -> RowVerdict:
    return {
        **verdict,
        "task": str(data_source),
        "id": _detail(extra_info, "id"),
        "level": _detail(extra_info, "level"),
    }


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, object] | None = None,
    *,
    termination_bonus: float | None = None,
    strict: bool = False,
    lenient: bool = False,
    **others: object,
) -> RowVerdict:
    """The verdict, with the row's task, id and level, which verl's rollout dumps would otherwise lack."""
    # A newer verl may send more keywords, so they cannot be refused. A misspelt option must still show.
    if unknown := others.keys() - _SENT_WITH_A_REWARD_MODEL:
        warnings.warn(
            f"compute_score ignores {', '.join(sorted(unknown))}. "
            "Its options are termination_bonus, strict and lenient.",
            stacklevel=2,
        )
    verdict = score(
        data_source,
        ground_truth,
        solution_str,
        termination_bonus=termination_bonus,
        strict=strict,
        lenient=lenient,
    )
    return with_row(verdict, data_source, extra_info)
