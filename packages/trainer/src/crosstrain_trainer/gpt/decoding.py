"""What the decoders share. Random numbers are drawn beforehand, so all write the same tokens."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .arrow_files import Integers
from .judge import Judge

# In place of a random number, it asks for the likeliest token.
GREEDY = -1.0


@dataclass(frozen=True)
class Batch:
    # [rows, context]: each prompt, then padding that the new tokens replace.
    sequences: Integers
    # The position of each row's newest token, and the position at which it must end.
    positions: Integers
    limits: Integers
    # [rows, context]: the number in [0, 1) that picks the token after each position.
    draws: NDArray[np.float32]
    # The distinct prompts, padded, and each row's index among them.
    prompts: Integers
    sources: Integers


class Decoder(Protocol):
    def decode(self, batch: Batch, judge: Judge) -> None:
        """Writes until each row has ended or is settled, and shows the judge each row that ends."""


def choose_tokens(logits: Tensor, draws: Tensor, temperature: float) -> Tensor:
    cumulative = torch.softmax(logits / temperature, -1).cumsum(-1)
    sampled = (cumulative <= draws[:, None] * cumulative[:, -1:]).sum(-1).clamp(max=logits.size(-1) - 1)
    return torch.where(draws < 0, logits.argmax(-1), sampled)


def is_review_point(written: int) -> bool:
    """Whether to score unfinished rows. The gaps grow, since each review reads them from the start."""
    return written % max(16, 1 << written.bit_length() >> 4) == 0
