"""TRL's reward signature."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from crosstrain_rewards.scoring import score_batch

Completion = str | Mapping[str, Any] | Sequence[Mapping[str, Any]]


def _content_text(content: str | Iterable[Mapping[str, Any]] | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part.get("text") or "" for part in content if part.get("type") == "text")


def completion_text(completion: Completion) -> str:
    """The text that is scored: a plain completion whole, or a conversation's last assistant message.

    Reasoning that TRL has parsed into `reasoning_content` or `thinking` is left out, just as reasoning
    between `<think>` tags does not count. Nor does a tool's reply, which the model did not write.
    """
    if isinstance(completion, str):
        return completion
    messages = [completion] if isinstance(completion, Mapping) else completion
    if not isinstance(messages, Iterable) or not all(isinstance(item, Mapping) for item in messages):
        raise TypeError(f"A completion must be a string or a list of messages, not {completion!r:.60}")
    replies = [message for message in messages if message.get("role", "assistant") == "assistant"]
    return _content_text(replies[-1].get("content")) if replies else ""


def _ground_truths(reward_models: Iterable[Mapping[str, Any]]) -> list[str]:
    truths: list[str] = []
    for item in reward_models:
        if not isinstance(item, Mapping) or "ground_truth" not in item:
            raise ValueError(f"Row {len(truths)}: reward_model holds no ground_truth: {item!r:.60}")
        truths.append(item["ground_truth"])
    return truths


def trl_reward(
    completions: Sequence[Completion],
    data_source: str | Sequence[str] | None = None,
    reward_model: Sequence[Mapping[str, Any]] | None = None,
    *,
    ground_truth: Sequence[str] | None = None,
    termination_bonus: float | None = None,
    strict: bool = False,
    lenient: bool = False,
    log_metric: Callable[[str, float], None] | None = None,
    log_extra: Callable[[str, list[str]], None] | None = None,
    **_other_columns: object,
) -> list[float]:
    """A score for each completion, and never None, which TRL reads as "does not apply".

    Set options with `functools.partial`. A plain `ground_truth` column may stand in for `reward_model`.
    """
    truths = ground_truth if reward_model is None else _ground_truths(reward_model)
    if data_source is None or truths is None:
        raise ValueError(
            "trl_reward needs the dataset's columns data_source and reward_model (or ground_truth). "
            "Keep them in the dataset, and leave remove_unused_columns off."
        )
    if isinstance(completions, str):
        raise TypeError("completions must be a list with one item for each row, not str.")
    verdicts = score_batch(
        data_source,
        truths,
        [completion_text(completion) for completion in completions],
        termination_bonus=termination_bonus,
        strict=strict,
        lenient=lenient,
    )
    # Every rank logs the same names: some releases of TRL gather them one by one, and would hang otherwise.
    if log_metric and verdicts:
        log_metric("crosstrain/acc", sum(verdict["acc"] for verdict in verdicts) / len(verdicts))
    if log_extra:
        log_extra("reason", [verdict["reason"] for verdict in verdicts])
    return [verdict["score"] for verdict in verdicts]
