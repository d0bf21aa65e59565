"""The paper's GPT-2, in nanochat's form.

Unlike the textbook model it has rotary positions, RMS norm without weights, normed queries and keys, squared
ReLU, no biases, an untied head, output projections that start at zero and a soft cap on the logits.

Tokens come as one flat list. Only the `attend` argument knows how they form sequences, so training on packed
rows and decoding from a cache run the same code.
"""

from collections.abc import Callable
from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .operations import norm, rotate, squared_relu
from .spec import ALIGNMENT, ModelSize
from .vocabulary import Vocabulary

LOGIT_CAP = 15.0
ROTARY_BASE = 10_000.0

# (layer, queries, keys, values) to the mixed values. Each tensor is [tokens, heads, head width].
Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]


def project(x: Tensor, weight: Tensor) -> Tensor:
    """Weights stay in float32 for the optimiser, whatever the precision of the activations."""
    return F.linear(x, weight.to(x.dtype))


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_key_value = nn.Parameter(torch.zeros(3, width, width))
        self.attention_out = nn.Parameter(torch.zeros(width, width))
        self.expand = nn.Parameter(torch.zeros(4 * width, width))
        self.contract = nn.Parameter(torch.zeros(width, 4 * width))

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, attend: Attend, layer: int) -> Tensor:
        projected = project(norm(x), self.query_key_value.flatten(0, 1))
        queries, keys, values = projected.view(x.size(0), 3, -1, cos.size(-1)).unbind(1)
        mixed = attend(layer, rotate(norm(queries), cos, sin), rotate(norm(keys), cos, sin), values)
        x = x + project(mixed.flatten(1), self.attention_out)
        return x + project(squared_relu(project(norm(x), self.expand)), self.contract)


class Gpt(nn.Module):
    cos: Tensor
    sin: Tensor

    def __init__(self, size: ModelSize, vocabulary: Vocabulary) -> None:
        super().__init__()
        # `size` has a longer context while a stage's rows need one.
        self.size = self.stored_size = size
        self.vocabulary = vocabulary
        self.token_count = len(vocabulary)
        self.precision = torch.float32
        self.attention_scale: float = size.attention_gain * size.head_width**-0.5
        self.embedding = nn.Parameter(torch.zeros(size.vocabulary, size.width))
        self.blocks = nn.ModuleList(Block(size.width) for _ in range(size.layers))
        self.head = nn.Parameter(torch.zeros(size.vocabulary, size.width))
        self.lengthen(size.context)

    def lengthen(self, context: int) -> None:
        """Positions are rotary, so no weight depends on the context. Call it before making a decoder."""
        size = self.size = replace(self.size, context=-(-context // ALIGNMENT) * ALIGNMENT)
        frequencies = ROTARY_BASE ** -(torch.arange(0, size.head_width, 2) / size.head_width)
        angles = torch.outer(torch.arange(size.context), frequencies)[:, None]
        for name, halves in ("cos", [angles.cos(), angles.cos()]), ("sin", [angles.sin(), -angles.sin()]):
            self.register_buffer(name, torch.cat(halves, -1).to(self.head.device), persistent=False)

    def is_untrained(self) -> bool:
        return not any(weight.any() for name, weight in self.named_parameters() if name.endswith("contract"))

    @torch.no_grad()
    def initialize(self, seed: int) -> "Gpt":
        """Call it on the CPU, so that a seed means the same weights on every device."""
        generator = torch.Generator().manual_seed(seed)
        bound = (3 / self.size.width) ** 0.5
        self.embedding.normal_(generator=generator)
        self.head.normal_(std=0.001, generator=generator)
        for name, weight in self.blocks.named_parameters():
            if name.endswith(("query_key_value", "expand")):
                weight.uniform_(-bound, bound, generator=generator)
        return self

    @torch.no_grad()
    def fill_zeros(self, seed: int) -> "Gpt":
        """For checks. A new model's output projections are zero, which would hide any fault in its blocks."""
        generator = torch.Generator().manual_seed(seed)
        for name, weight in self.named_parameters():
            if name.endswith(("attention_out", "contract", "head")):
                weight.normal_(std=weight.size(1) ** -0.5, generator=generator)
        return self

    def forward(self, tokens: Tensor, positions: Tensor, attend: Attend) -> Tensor:
        x = norm(F.embedding(tokens, self.embedding)).to(self.precision)
        cos, sin = self.cos[positions].to(self.precision), self.sin[positions].to(self.precision)
        for layer, block in enumerate(self.blocks):
            x = block(x, cos, sin, attend, layer)
        return x

    def logits(self, hidden: Tensor) -> Tensor:
        """Only the tokenizer's tokens get a logit, so a spare id costs nothing and is never sampled."""
        aligned = -(-self.token_count // ALIGNMENT) * ALIGNMENT
        raw = project(norm(hidden), self.head[:aligned])[:, : self.token_count]
        return LOGIT_CAP * torch.tanh(raw.float() / LOGIT_CAP)
