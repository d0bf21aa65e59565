"""REINFORCE with each prompt's mean reward as its baseline, as in nanochat: no KL term, ratio or clipping."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from .attention import read_rows
from .judge import Rollout
from .model import Gpt
from .runtime import Runtime
from .vocabulary import PAD


def advantages(groups: Sequence[Sequence[Rollout]]) -> dict[Rollout, float]:
    """Leaves out the groups that agree, which have no gradient. Samples that came out alike are one, with their sum."""
    summed: dict[Rollout, float] = defaultdict(float)
    for group in groups:
        rewards = [rollout.verdict["score"] for rollout in group]
        if min(rewards) < max(rewards):
            baseline = sum(rewards) / len(rewards)
            first: dict[tuple[int, ...], Rollout] = {}
            for rollout, reward in zip(group, rewards, strict=True):
                summed[first.setdefault(rollout.tokens[: rollout.decisive], rollout)] += reward - baseline
    return summed


def _length(rollout: Rollout) -> int:
    return len(rollout.problem.prompt) + rollout.decisive


def _micro_batches(rollouts: Sequence[Rollout], tokens: int) -> Iterator[Sequence[Rollout]]:
    waiting = sorted(rollouts, key=_length, reverse=True)
    while waiting:
        count = max(1, tokens // _length(waiting[0]))
        yield waiting[:count]
        waiting = waiting[count:]


def policy_loss(model: Gpt, rows: Tensor, weights: Tensor, temperature: float) -> Tensor:
    """`weights[row, i]` multiplies the log probability of `rows[row, i]`."""
    logits = model.logits(read_rows(model, [rows[:, :-1]])) / temperature
    return F.cross_entropy(logits, rows[:, 1:].flatten(), reduction="none") @ weights[:, 1:].flatten()


def reinforce(
    model: Gpt, weighted: dict[Rollout, float], temperature: float, micro_batch_tokens: int, runtime: Runtime
) -> Tensor:
    """Adds the gradient of minus the sum of advantage times log probability, and returns that sum."""
    total = torch.zeros((), device=runtime.device)
    for part in _micro_batches(list(weighted), micro_batch_tokens):
        rows = np.full((len(part), _length(part[0])), PAD)
        weights = np.zeros(rows.shape, np.float32)
        for row, rollout in enumerate(part):
            start, end = len(rollout.problem.prompt), _length(rollout)
            rows[row, :start] = rollout.problem.prompt
            rows[row, start:end] = rollout.tokens[: rollout.decisive]
            weights[row, start:end] = weighted[rollout]
        loss = policy_loss(model, runtime.send(rows), runtime.send(weights), temperature)
        torch.autograd.backward(loss)
        total += loss.detach()
    return total
