import copy

import pytest
import torch
import torch.nn.functional as F

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt import operations
from crosstrain_trainer.gpt.attention import fill_cache, new_cache, next_logits, read_rows
from crosstrain_trainer.gpt.model import Gpt
from crosstrain_trainer.gpt.optimizer import ADAM_BETAS, ADAM_EPSILON, Optimizer, orthogonalize, rate_share
from crosstrain_trainer.gpt.pretrain import IGNORED, corpus_loss, next_tokens
from crosstrain_trainer.gpt.spec import ModelSize, OptimizerSettings

SIZE = ModelSize(layers=2, width=32, vocabulary=64, context=64)


@pytest.fixture
def model():
    return toy.random_model(SIZE, 21)


def logits_of(model, row):
    return model.logits(read_rows(model, [torch.tensor([row])]))


def test_the_default_model_has_the_papers_size():
    model = Gpt(ModelSize(), toy.numbered_vocabulary(540))
    assert sum(weight.numel() for weight in model.parameters()) == 1_720_320


def test_spare_ids_get_no_logit(model):
    assert logits_of(model, [1, 5]).shape == (2, 21)


def test_a_token_sees_the_order_of_earlier_ones_and_nothing_of_later_ones():
    model = toy.random_model(ModelSize(layers=1, width=32, vocabulary=64, context=64), 21)
    logits = logits_of(model, [1, 5, 6, 7, 8])
    torch.testing.assert_close(logits_of(model, [1, 5, 6, 7, 9])[:4], logits[:4])
    assert (logits_of(model, [1, 6, 5, 7, 8])[4] - logits[4]).abs().max() > 0.01


@torch.no_grad()
def test_cached_decoding_equals_a_full_forward_pass(model):
    rows = torch.randint(3, 21, (2, 30), generator=torch.Generator().manual_seed(0))
    full = model.logits(read_rows(model, [rows])).view(2, 30, -1)
    prompts = rows[:, :9].clone()
    prompts[0, 4:] = 0
    cache = new_cache(model, 3)
    fill_cache(model, cache, prompts, torch.arange(2))
    for written in range(20):
        at = torch.tensor([3, 8]) + written
        logits = next_logits(model, cache, rows[[0, 1], at], at, 64 if written % 2 else 9 + written)
        torch.testing.assert_close(logits, full[[0, 1], at], atol=1e-4, rtol=0)


@pytest.mark.parametrize("boundary_loss", [False, True])
def test_packing_and_padding_change_neither_loss_nor_gradient(model, boundary_loss):
    first, second, third = [1, 5, 6, 7], [1, 8, 9, 10, 11, 12], [1, 13, 14]
    alone = copy.deepcopy(model)
    parts = [
        corpus_loss(alone, [torch.tensor([row])], False, boundary_loss) for row in (first, second, third)
    ]
    expected = sum(loss for loss, _ in parts)
    blocks = [torch.tensor([first + second + [0] * 6]), torch.tensor([[*third, 0], [0] * 4])]
    loss, tokens = corpus_loss(model, blocks, True, boundary_loss)
    assert tokens == (13 if boundary_loss else 10)
    torch.testing.assert_close(loss, expected)
    (loss + expected).backward()
    for ours, theirs in zip(model.parameters(), alone.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-4)
    assert (corpus_loss(model, blocks, False, boundary_loss)[0] - expected).abs() > 0.01


def test_no_loss_falls_on_a_boundary_unless_asked():
    rows, none = torch.tensor([[1, 5, 1, 6, 0, 0], [1, 7, 8, 1, 9, 9]]), IGNORED
    assert next_tokens(rows, False).tolist() == [5, none, 6, none, none, none, 7, 8, none, 9, 9, none]
    assert next_tokens(rows, True).tolist() == [5, 1, 6, 1, none, none, 7, 8, 1, 9, 9, 1]


def test_backward_passes_written_by_hand_equal_autograds(model, monkeypatch):
    plain = copy.deepcopy(model)
    rows = [torch.tensor([[1, 5, 6, 7, 8, 9, 10]])]
    corpus_loss(model, rows, True, False)[0].backward()
    monkeypatch.setattr(operations, "_by_hand", lambda _: False)
    corpus_loss(plain, rows, True, False)[0].backward()
    for ours, theirs in zip(model.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("shape", [(3, 16, 64), (3, 64, 16)])
def test_muon_keeps_directions_and_evens_out_their_sizes(shape):
    matrices = torch.randn(shape, generator=torch.Generator().manual_seed(0)) * 1e-6
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    inner = left.mT @ orthogonalize(matrices) @ right.mT
    sizes = inner.diagonal(dim1=1, dim2=2)
    assert sizes.min() > 0.6 and sizes.max() < 1.25
    torch.testing.assert_close(inner, sizes.diag_embed(), atol=1e-3, rtol=0)


def test_the_optimizer_follows_pytorchs_adamw_and_muon(model):
    twin = copy.deepcopy(model)
    settings = OptimizerSettings(warmup_steps=0, decay_share=0, momentum=0.8)
    ours = Optimizer(model, settings, 100)
    adam = torch.optim.AdamW([twin.head], settings.head_rate, ADAM_BETAS, ADAM_EPSILON, weight_decay=0)
    muon = torch.optim.Muon([twin.blocks[1].expand], settings.matrix_rate, weight_decay=0, momentum=0.8)
    start = model.blocks[1].expand.detach().clone()
    torch.manual_seed(0)
    for step in range(3):
        for weight, other in zip(model.parameters(), twin.parameters(), strict=True):
            other.grad = torch.randn_like(weight)
            weight.grad = other.grad * 7
        ours.step(step, torch.tensor(7.0))
        adam.step()
        muon.step()
    torch.testing.assert_close(model.head, twin.head)
    moved, expected = model.blocks[1].expand - start, twin.blocks[1].expand - start
    assert F.mse_loss(moved, expected).sqrt() < 0.05 * expected.square().mean().sqrt()


def test_rates_rise_hold_and_fall():
    settings = OptimizerSettings(warmup_steps=4, decay_share=0.5, final_share=0.1)
    shares = [rate_share(settings, step, 100) for step in (0, 3, 50, 75, 99)]
    assert shares == pytest.approx([0.25, 1, 1, 0.55, 0.118])


def test_the_logit_penalty_moves_the_gradient_and_not_the_loss(model):
    rows = torch.tensor([[1, 3, 4, 5]])

    def loss_and_gradient(penalty):
        loss, _ = corpus_loss(model, [rows], True, False, penalty)
        return loss, torch.autograd.grad(loss, model.head)[0]

    normalizers = model.logits(read_rows(model, [rows])).logsumexp(-1)[:3]
    expected = torch.autograd.grad(0.5 * normalizers.square().sum(), model.head)[0]
    (plain, without), (penalized, with_it) = loss_and_gradient(0), loss_and_gradient(0.5)
    assert plain == penalized
    torch.testing.assert_close(with_it - without, expected)
