"""Spares a CPU the work that a batch repeats. The results are the model's own, up to rounding.

A batch's rows begin alike: all with the system message, and a problem's samples with its whole prompt.
Here they run as one tree, in which each distinct beginning stands once and a token sees only its ancestors.
"""

import functools
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

# In these, positions are relative and tokens meet only in attention, under whatever mask is given.
MODEL_TYPES = ("llama", "qwen2", "qwen3")


class PrefixTree:
    def __init__(self, input_ids: Tensor, real: Tensor) -> None:
        nodes: dict[tuple[int, int], int] = {}
        places = []
        for tokens, flags in zip(input_ids.tolist(), real.tolist(), strict=True):
            node, row = -1, []
            for token, is_real in zip(tokens, flags, strict=True):
                if is_real:
                    node = nodes.setdefault((node, token), len(nodes))
                row.append(max(node, 0))
            places.append(row)
        self.parents = [parent for parent, _ in nodes]
        self.tokens = torch.tensor([[token for _, token in nodes]])
        # The node of each token of the batch. Padding takes any.
        self.places = torch.tensor(places)

    def ancestry(self) -> Tensor:
        """Row i marks node i and its ancestors."""
        sees = torch.eye(len(self.parents), dtype=torch.bool).numpy()
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                sees[node] |= sees[parent]
        return torch.from_numpy(sees)


def _cost(tokens: int, attended: float, width: int) -> float:
    """A layer's products are about 24 width² a token, and 4 width for each token that it attends to."""
    return tokens * (6 * width + attended)


def _worthwhile_tree(config: Any, given: dict[str, Any]) -> PrefixTree | None:
    input_ids, mask, cache = (given.get(key) for key in ("input_ids", "attention_mask", "cache"))
    if input_ids is None or (cache is not None and cache.get_seq_length() > 0):
        return None
    if cache is None and given.get("use_cache") is not False:
        return None
    real = torch.ones_like(input_ids, dtype=torch.bool) if mask is None else mask.bool()
    positions = given.get("position_ids")
    if real.shape != input_ids.shape or (
        positions is not None and (real & (positions != real.cumsum(1) - 1)).any()
    ):
        return None
    tree = PrefixTree(input_ids, real)
    nodes, width = len(tree.parents), config.hidden_size
    # The tree's mask is dense, so a large tree pays for every pair of its tokens.
    return tree if _cost(nodes, nodes, width) < _cost(input_ids.numel(), input_ids.size(1), width) else None


def _run_tree(forward: Any, tree: PrefixTree, cache: Any) -> Any:
    sees = tree.ancestry()
    output = forward(
        input_ids=tree.tokens,
        attention_mask=sees[None, None],
        position_ids=sees.sum(1)[None] - 1,
        cache=None if cache is None else DynamicCache(),
        use_cache=cache is not None,
    )
    output.last_hidden_state = output.last_hidden_state[0][tree.places]
    if cache is not None:
        for index, layer in enumerate(output.cache.layers):
            keys, values = (
                states[0][:, tree.places].transpose(0, 1) for states in (layer.keys, layer.values)
            )
            cache.update(keys, values, index)
        output.cache = cache
    return output


def share_prefixes(model: Any) -> None:
    """Does nothing to a model of another design."""
    config, backbone = model.config, model.base_model
    if (
        config.model_type not in MODEL_TYPES
        or getattr(config, "sliding_window", None)
        or config._attn_implementation != "sdpa"
    ):
        return
    forward = backbone.forward

    @functools.wraps(forward)
    def sharing(*positional: Any, **given: Any) -> Any:
        tree = None if positional else _worthwhile_tree(config, given)
        return _run_tree(forward, tree, given.get("cache")) if tree else forward(*positional, **given)

    backbone.forward = sharing


def score_labels_alone(model: Any) -> None:
    """Off a GPU, TRL's fused head multiplies out the vocabulary for prompts and padding too."""
    forward = model.forward

    @functools.wraps(forward)
    def trimming(*positional: Any, **given: Any) -> Any:
        if not given.get("fused_lm_head") or given.get("labels") is None:
            return forward(*positional, **given)
        labels = given["labels"][:, 1:]
        counted = labels >= 0

        def trim(_module: Any, _inputs: Any, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[:, :-1][counted][None]

        with model.base_model.register_forward_hook(trim):
            output = forward(*positional, **given | {"shift_labels": labels[counted][None]})
        for name, value in list(output.items()):
            if value.dim() == 2:
                output[name] = value.new_zeros(counted.shape).masked_scatter(counted, value)
        return output

    model.forward = trimming
