"""REINFORCE with each prompt's mean reward as its baseline, as in nanochat: no KL term or clipping."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ..protocol.runtime import Runtime
from .attention import read_trees
from .judge import Rollout
from .model import Gpt
from .native import forest
from .native.network import Network
from .prefix_trees import grow_trees, padded_batches


def advantages(groups: Sequence[Sequence[Rollout]]) -> dict[Rollout, float]:
    """Leaves out the groups that agree, which have no gradient. A rollout that recurs gets its sum."""
    summed: dict[Rollout, float] = {}
    for group in groups:
        rewards = [rollout.verdict["score"] for rollout in group]
        if min(rewards) < max(rewards):
            baseline = sum(rewards) / len(rewards)
            for rollout, reward in zip(group, rewards, strict=True):
                summed[rollout] = summed.get(rollout, 0) + reward - baseline
    return summed


def policy_loss(model: Gpt, nodes: Tensor, weights: Tensor, temperature: float) -> Tensor:
    tokens, depths, parents, lasts = nodes
    logits = model.logits(read_trees(model, tokens, depths, lasts)) / temperature
    by_row = logits.log_softmax(-1).view(len(tokens), -1)
    return -(by_row.gather(1, parents * model.token_count + tokens) * weights).sum()


def reinforce(
    model: Gpt,
    weighted: dict[Rollout, float],
    temperature: float,
    micro_batch_tokens: int,
    runtime: Runtime,
    network: Network | None = None,
) -> Tensor:
    """Adds the gradient of minus the sum of advantage times log probability, and returns that sum."""
    if network and weighted:
        return torch.tensor(
            network.learn(forest.of_trees(grow_trees(weighted, math.inf)), temperature=temperature)
        )
    total = torch.zeros((), device=runtime.device)
    for nodes, weights in padded_batches(grow_trees(weighted), micro_batch_tokens):
        loss = policy_loss(model, runtime.send(nodes), runtime.send(weights), temperature)
        torch.autograd.backward(loss)
        total += loss.detach()
    return total
