"""The shortcuts for a CPU against the model without them."""

import copy

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM
from trl.trainer.utils import add_fused_lm_head

from crosstrain_trainer.open_models.shared_prefixes import (
    MODEL_TYPES,
    score_labels_alone,
    share_prefixes,
)

PROMPTS = torch.tensor([[1, 2, 3, 4, 5, 6]] * 3 + [[0, 0, 1, 2, 3, 7]] * 3)
COMPLETIONS = torch.tensor([[8, 9, 9], [8, 9, 0], [4, 0, 0], [8, 9, 9], [5, 6, 7], [5, 6, 7]])


@pytest.fixture(params=MODEL_TYPES)
def pair(request):
    """A plain model, a sharing copy, and the shapes of the tokens that the copy has computed."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8}
    config = AutoConfig.for_model(request.param, vocab_size=10, eos_token_id=None, **sizes, **heads)
    plain = AutoModelForCausalLM.from_config(config)
    sharing, shapes = copy.deepcopy(plain), []
    share_prefixes(sharing)
    sharing.get_input_embeddings().register_forward_pre_hook(lambda _, ids: shapes.append(ids[0].shape))
    return plain, sharing, shapes


def test_sampling_sees_the_same_logits_from_seven_prompt_tokens(pair):
    *models, shapes = pair
    runs = []
    for model in models:
        torch.manual_seed(1)
        keep = {"output_logits": True, "return_dict_in_generate": True, "pad_token_id": 0}
        runs.append(
            model.generate(PROMPTS, attention_mask=PROMPTS > 0, do_sample=True, max_new_tokens=4, **keep)
        )
    torch.testing.assert_close(runs[1].logits, runs[0].logits, atol=1e-4, rtol=1e-4)
    assert shapes == [(1, 7), (6, 1), (6, 1), (6, 1)]


def test_training_gets_the_same_probabilities_and_gradients(pair):
    plain, sharing, shapes = pair
    add_fused_lm_head(plain)
    add_fused_lm_head(sharing)
    score_labels_alone(sharing)
    ids = torch.cat([PROMPTS, COMPLETIONS], 1)
    labels = torch.cat([torch.full_like(PROMPTS, -100), COMPLETIONS.masked_fill(COMPLETIONS == 0, -100)], 1)
    scored = []
    for model in (plain, sharing):
        scored.append(
            model(input_ids=ids, attention_mask=ids > 0, labels=labels, fused_lm_head=True).log_probs
        )
        (scored[-1] * torch.arange(6)[:, None]).sum().backward()
    torch.testing.assert_close(scored[1], scored[0], atol=1e-4, rtol=1e-4)
    for ours, theirs in zip(sharing.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-3, rtol=1e-3)
    assert shapes == [(1, 17)]
