"""The loss on labelled sequences: its gradient for SFT, and its value on held-out rows."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from ..protocol.runtime import Runtime
from .attention import read_rows
from .model import Gpt
from .native import forest
from .native.network import Network
from .pretrain import CPU_MICRO_BATCH_TOKENS, GPU_MICRO_BATCH_TOKENS, target_loss
from .problems import Problem
from .sequences import LabelledSequence
from .spec import ALIGNMENT
from .vocabulary import IGNORED, PAD

Nats = NDArray[np.float32]

MEASURED_AT_ONCE = 1024


class SequenceLoss:
    """Through the CPU's kernels where there is a `network`, and otherwise through PyTorch."""

    def __init__(
        self, model: Gpt, network: Network | None, runtime: Runtime, micro_batch_tokens: int | None = None
    ) -> None:
        self.model = model
        self.network = network
        self.runtime = runtime
        usual = GPU_MICRO_BATCH_TOKENS if runtime.on_gpu else CPU_MICRO_BATCH_TOKENS
        self.micro_batch_tokens = micro_batch_tokens or usual

    def _padded(self, sequences: Sequence[LabelledSequence]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Places, tokens and targets. Rows of like length go together, since a batch pays for its longest."""
        waiting = sorted(range(len(sequences)), key=lambda place: len(sequences[place].tokens), reverse=True)
        while waiting:
            length = -(-len(sequences[waiting[0]].tokens) // ALIGNMENT) * ALIGNMENT
            count = max(1, self.micro_batch_tokens // length)
            part, waiting = waiting[:count], waiting[count:]
            rows, targets = np.full((len(part), length), PAD), np.full((len(part), length), IGNORED)
            for row, place in enumerate(part):
                end = len(sequences[place].tokens)
                rows[row, :end], targets[row, :end] = sequences[place]
            yield part, self.runtime.send(rows), self.runtime.send(targets)

    def learn(self, sequences: Sequence[LabelledSequence], logit_penalty: float) -> Tensor:
        """Adds to the model's gradients, and returns the summed loss."""
        if self.network and sequences:
            trees, _ = forest.of_sequences(sequences)
            return torch.tensor(self.network.learn(trees, logit_penalty=logit_penalty))
        total = torch.zeros((), device=self.runtime.device)
        for _, rows, targets in self._padded(sequences):
            loss, _ = target_loss(self.model, [rows], targets.flatten(), False, logit_penalty)
            torch.autograd.backward(loss)
            total += loss.detach()
        return total

    @torch.no_grad()
    def _measure(self, sequences: Sequence[LabelledSequence]) -> list[Nats]:
        if self.network:
            trees, places = forest.of_sequences(sequences)
            losses = np.empty(len(places), np.float32)
            self.network.learn(trees, losses=losses)
            counts = [np.count_nonzero(each.targets != IGNORED) for each in sequences]
            return np.split(losses[places], np.cumsum(counts)[:-1])
        found: dict[int, Nats] = {}
        for part, rows, targets in self._padded(sequences):
            logits = self.model.logits(read_rows(self.model, [rows]))
            each = F.cross_entropy(logits, targets.flatten(), ignore_index=IGNORED, reduction="none")
            for place, row, labels in zip(part, each.view_as(rows).cpu(), targets.cpu(), strict=True):
                found[place] = row[labels != IGNORED].numpy()
        return [found[place] for place in range(len(sequences))]

    def nats(self, problems: Sequence[Problem]) -> list[Nats]:
        """Of each token that each row would teach."""
        sequences = [each for problem in problems for each in problem.sequences]
        starts = range(0, len(sequences), MEASURED_AT_ONCE)
        losses = (each for at in starts for each in self._measure(sequences[at : at + MEASURED_AT_ONCE]))
        return [np.concatenate(list(islice(losses, len(problem.sequences)))) for problem in problems]

    def bits(self, problems: Sequence[Problem]) -> list[float]:
        """The ranks share the work, and each gets every row's."""
        own = self.nats([problems[index] for index in self.runtime.share_of(len(problems))])
        shares = self.runtime.gather([float(each.sum(dtype=np.float64)) / math.log(2) for each in own])
        return [bits for share in shares for bits in share]
