"""REINFORCE with each prompt's mean reward as its baseline, as in nanochat: no KL term or clipping."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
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


def policy_loss(
    model: Gpt, nodes: Tensor, weights: Tensor, temperature: float, entropy_bonuses: Tensor | None = None
) -> Tensor:
    """`entropy_bonuses` weigh the entropy after each node, and show only in the gradient."""
    tokens, depths, parents, lasts = nodes
    logits = model.logits(read_trees(model, tokens, depths, lasts)) / temperature
    log_chances = logits.log_softmax(-1)
    chosen = log_chances.view(len(tokens), -1).gather(1, parents * model.token_count + tokens)
    loss = -(chosen * weights).sum()
    if entropy_bonuses is None:
        return loss
    bonus = -((log_chances.exp() * log_chances).sum(-1) * entropy_bonuses.flatten()).sum()
    return loss - (bonus - bonus.detach())


def reinforce(
    model: Gpt,
    weighted: dict[Rollout, float],
    temperature: float,
    micro_batch_tokens: int,
    runtime: Runtime,
    network: Network | None = None,
    entropy_bonus: float = 0,
) -> Tensor:
    """Adds the gradient of minus the sum of advantage times log probability, and returns that sum.

    The bonus is for the entropy at forks alone. On every token it would also loosen each word that is copied,
    and a long trace does not survive that.
    """
    trees = grow_trees(weighted, math.inf if network else None, with_forks=entropy_bonus > 0)
    if network and trees:
        forks = np.concatenate([tree.forks for tree in trees], dtype=np.float32)
        return torch.tensor(
            network.learn(
                forest.of_trees(trees), temperature=temperature, entropy_bonuses=entropy_bonus * forks
            )
        )
    total = torch.zeros((), device=runtime.device)
    fork_batches = padded_batches([replace(tree, weights=tree.forks) for tree in trees], micro_batch_tokens)
    for nodes, weights in padded_batches(trees, micro_batch_tokens):
        bonuses = runtime.send(entropy_bonus * next(fork_batches)[1]) if entropy_bonus else None
        loss = policy_loss(model, runtime.send(nodes), runtime.send(weights), temperature, bonuses)
        torch.autograd.backward(loss)
        total += loss.detach()
    return total
