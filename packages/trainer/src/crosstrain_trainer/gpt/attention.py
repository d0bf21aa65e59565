"""The model over whole rows, over prefix trees, and over one new token a row with a cache."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from .model import Gpt
from .vocabulary import START

# Keys and values for each layer, both [rows, heads, context, head width].
Cache = list[tuple[Tensor, Tensor]]


def _bias(allowed: Tensor, dtype: torch.dtype) -> Tensor:
    """Made once here, or every layer's attention would convert the mask again."""
    return torch.where(allowed, 0.0, -torch.inf).to(dtype)


def _document_bias(rows: Tensor, dtype: torch.dtype) -> Tensor:
    document = (rows == START).cumsum(1)
    column = torch.arange(rows.size(1), device=rows.device)
    return _bias((document[:, :, None] == document[:, None, :]) & (column[:, None] >= column), dtype)[:, None]


def _attend_in_rows(model: Gpt, rows: Tensor, parts: Sequence[Tensor], bias: Tensor | None) -> Tensor:
    queries, keys, values = (part.unflatten(0, rows.shape).transpose(1, 2) for part in parts)
    scale = model.attention_scale
    if bias is not None and rows.is_cpu and queries.dtype == torch.bfloat16:
        # In bfloat16 the CPU's fused kernel takes two to four times as long as these plain products.
        mixed: Tensor = torch.softmax((queries * scale) @ keys.mT + bias, -1) @ values
    elif bias is not None and rows.is_cpu:
        # The CPU's kernel takes a mask and still skips the upper triangle. F's does just one.
        kernel = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
        mixed = kernel(queries, keys, values, is_causal=True, attn_mask=bias, scale=scale)[0]
    else:
        mixed = F.scaled_dot_product_attention(
            queries, keys, values, bias, is_causal=bias is None, scale=scale
        )
    return mixed.transpose(1, 2).flatten(0, 1)


def _columns(rows: Tensor) -> Tensor:
    return torch.arange(rows.size(1), device=rows.device).repeat(rows.size(0))


def read_rows(model: Gpt, blocks: Sequence[Tensor], *, within_documents: bool = False) -> Tensor:
    """The hidden state of every token in `blocks`, each [rows, length], as one flat list.

    Rotary attention sees only distances, so a document reads the same wherever in a row it starts.
    """
    biases = [_document_bias(rows, model.precision) if within_documents else None for rows in blocks]
    sizes = [rows.numel() for rows in blocks]

    def attend(layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        if len(blocks) == 1:
            return _attend_in_rows(model, blocks[0], (queries, keys, values), biases[0])
        pieces = [torch.split(part, sizes) for part in (queries, keys, values)]
        return torch.cat(
            [
                _attend_in_rows(model, rows, [part[i] for part in pieces], biases[i])
                for i, rows in enumerate(blocks)
            ]
        )

    tokens = torch.cat([rows.flatten() for rows in blocks])
    return model.forward(tokens, torch.cat([_columns(rows) for rows in blocks]), attend)


def read_trees(model: Gpt, rows: Tensor, depths: Tensor, lasts: Tensor) -> Tensor:
    """As `read_rows`, where each row is a prefix tree: a node is seen from itself to its last descendant."""
    column = torch.arange(rows.size(1), device=rows.device)
    bias = _bias((column[:, None] >= column) & (column[:, None] <= lasts[:, None]), model.precision)[:, None]
    return model.forward(
        rows.flatten(), depths.flatten(), lambda _, *parts: _attend_in_rows(model, rows, parts, bias)
    )


def new_cache(model: Gpt, rows: int) -> Cache:
    """Zeros, since a masked slot is still multiplied by its weight of zero."""
    shape = (rows, model.size.heads, model.size.context, model.size.head_width)

    def zeros() -> Tensor:
        return torch.zeros(shape, dtype=model.precision, device=model.head.device)

    return [(zeros(), zeros()) for _ in range(model.size.layers)]


def fill_cache(model: Gpt, cache: Cache, prompts: Tensor, sources: Tensor) -> None:
    """Reads each prompt, padded on the right, once. Cache row i gets that of `prompts[sources[i]]`."""

    def attend(layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        for store, new in zip(cache[layer], (keys, values), strict=True):
            store[: len(sources), :, : prompts.size(1)] = new.unflatten(0, prompts.shape).transpose(1, 2)[
                sources
            ]
        return _attend_in_rows(model, prompts, (queries, keys, values), None)

    model.forward(prompts.flatten(), _columns(prompts), attend)


def _attend_once(query: Tensor, keys: Tensor, values: Tensor, bias: Tensor, scale: float) -> Tensor:
    """The CPU's fused kernel is built for many queries, and for one is two to five times slower."""
    if not query.is_cpu:
        return F.scaled_dot_product_attention(query, keys, values, attn_mask=bias, scale=scale)
    return torch.softmax((query * scale) @ keys.mT + bias, -1) @ values


def next_logits(model: Gpt, cache: Cache, tokens: Tensor, positions: Tensor, window: int) -> Tensor:
    """Adds a token to each of the cache's first rows. `window` must exceed each position that matters."""
    count = tokens.size(0)
    rows = torch.arange(count, device=tokens.device)
    bias = _bias(torch.arange(window, device=tokens.device) <= positions[:, None], model.precision)[
        :, None, None
    ]

    def attend(layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        all_keys, all_values = cache[layer]
        all_keys[rows, :, positions] = keys
        all_values[rows, :, positions] = values
        seen = (all_keys[:count, :, :window], all_values[:count, :, :window])
        return _attend_once(queries[:, :, None], *seen, bias, model.attention_scale)[:, :, 0]

    return model.logits(model.forward(tokens, positions, attend))
