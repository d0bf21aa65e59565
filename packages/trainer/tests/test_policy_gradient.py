import copy
from random import Random

import pytest
import torch
import torch.nn.functional as F

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt import prefix_trees
from crosstrain_trainer.gpt.attention import read_rows
from crosstrain_trainer.gpt.judge import Rollout
from crosstrain_trainer.gpt.operations import norm
from crosstrain_trainer.gpt.policy_gradient import advantages, reinforce
from crosstrain_trainer.gpt.spec import ModelSize
from crosstrain_trainer.protocol.runtime import Runtime

CPU = Runtime(torch.device("cpu"))
SHORT, LONG = toy.random_problems([2, 5], 16)


@pytest.fixture
def model():
    return toy.random_model(ModelSize(layers=1, width=16, vocabulary=16, context=16), 16)


def rollout(problem, tokens, score, decisive=None):
    verdict = {"score": score, "acc": min(score, 1), "reason": "", "at": 0}
    return Rollout(problem, tokens, "", verdict, decisive or len(tokens))


GROUPS = [
    [rollout(SHORT, (5, 6, 7), 1.1), rollout(SHORT, (5, 8, 9, 9), 0, 2), rollout(SHORT, (5, 8, 4), 0, 2)],
    [rollout(LONG, (4,), 1), rollout(LONG, (6, 3), 0)],
    [rollout(LONG, (7,), 1.1), rollout(LONG, (8,), 1.1), rollout(LONG, (9,), 1.1)],
]
BY_HAND = [1.1 * 2 / 3, -1.1 / 3, -1.1 / 3, 0.5, -0.5, 0, 0, 0]


def test_the_baseline_is_each_prompts_mean():
    assert list(advantages(GROUPS).values()) == pytest.approx(BY_HAND[:5])
    win, loss = GROUPS[1]
    assert advantages([[win, win, win, loss]]) == {win: 0.75, loss: -0.75}


def test_the_loss_covers_just_the_decisive_part_of_the_completion():
    [tree] = prefix_trees.grow_trees({GROUPS[0][0]: 3.0, GROUPS[0][1]: -1.0})
    assert tree.tokens == [*SHORT.prompt, 5, 6, 7, 8]
    assert tree.weights == [0, 0, 2, 3, 3, -1]


@pytest.mark.parametrize("temperature", [1.0, 0.5])
def test_the_heads_gradient_matches_a_hand_computation(model, temperature):
    """With z = 15 tanh(Wh / 15), d(-log p[token]) / dW = outer((p - onehot) (1 - (z / 15)^2) / T, h)."""
    expected = torch.zeros(16, 16)
    with torch.no_grad():
        for sample, advantage in zip((r for group in GROUPS for r in group), BY_HAND, strict=True):
            for index, token in enumerate(sample.tokens[: sample.decisive]):
                before = torch.tensor([[*sample.problem.prompt, *sample.tokens[:index]]])
                hidden = norm(read_rows(model, [before])[-1])
                logits = 15 * torch.tanh(model.head @ hidden / 15)
                surprise = torch.softmax(logits / temperature, 0) - torch.eye(16)[token]
                expected += advantage * torch.outer(surprise * (1 - (logits / 15) ** 2) / temperature, hidden)
    reinforce(model, advantages(GROUPS), temperature, 100, CPU)
    torch.testing.assert_close(model.head.grad, expected, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("most_nodes", [1, 512])
def test_the_entropy_bonus_falls_on_forks_alone_once_for_each_rollout(model, monkeypatch, most_nodes):
    monkeypatch.setattr(prefix_trees, "MOST_NODES", most_nodes)
    samples = [(SHORT, (5, 6, 5, 5)), (SHORT, (5, 6, 5, 6)), (SHORT, (5, 7)), (SHORT, (5,)), (LONG, (6, 6))]
    alone = copy.deepcopy(model)
    reinforce(model, {rollout(*sample, 0): 0.0 for sample in samples}, 1.0, 1000, CPU, entropy_bonus=0.5)
    for before, rollouts in ((5,), 3), ((5, 6, 5), 2):
        logits = alone.logits(read_rows(alone, [torch.tensor([[*SHORT.prompt, *before]])]))[-1]
        (-0.5 * rollouts * torch.distributions.Categorical(logits=logits).entropy()).backward()
    assert alone.head.grad.norm() > 0.01
    for ours, theirs in zip(model.parameters(), alone.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("most_nodes", [12, 512])
def test_neither_sharing_nor_padding_changes_the_gradient(model, monkeypatch, most_nodes):
    monkeypatch.setattr(prefix_trees, "MOST_NODES", most_nodes)
    random = Random(0)
    weighted = {
        rollout(problem, tuple(random.choices((5, 6), k=random.randint(1, 8))), 0): random.uniform(-1, 1)
        for problem in (SHORT, LONG) * 20
    }
    alone = copy.deepcopy(model)
    reinforce(model, weighted, 1.0, 1000, CPU)
    for sample, weight in weighted.items():
        row = torch.tensor([[*sample.problem.prompt, *sample.tokens]])
        logits = alone.logits(read_rows(alone, [row]))[-len(sample.tokens) - 1 : -1]
        (weight * F.cross_entropy(logits, torch.tensor(sample.tokens), reduction="sum")).backward()
    for ours, theirs in zip(model.parameters(), alone.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-4)
