"""Settles `precision: auto` on a CPU, by timing a step of this very model in the code that will run it."""

import copy
import dataclasses
from collections.abc import Callable

import torch
from torch import Tensor

from ..protocol.precision import fastest_on_cpu
from ..protocol.runtime import Runtime
from .model import Gpt
from .native import library
from .native.network import native_network
from .pretrain import CorpusReader
from .vocabulary import START

TRIAL_TOKENS, TRIAL_DOCUMENT = 1024, 128


def with_fastest_precision(runtime: Runtime, model: Gpt) -> Runtime:
    def trial(precision: torch.dtype) -> Callable[[], Tensor]:
        tried = dataclasses.replace(runtime, precision=precision)
        # Random weights, since a new model's are partly zero and a trained one's gradient is mostly noise.
        copied = tried.place(copy.deepcopy(model).initialize(0).fill_zeros(1))
        length, random = min(TRIAL_DOCUMENT, model.size.context), torch.Generator().manual_seed(0)
        rows = torch.randint(START + 1, model.token_count, (TRIAL_TOKENS // length, length), generator=random)
        rows[:, 0] = START
        reader = CorpusReader(copied, tried, (True, False, 0))

        def work() -> Tensor:
            copied.zero_grad()
            reader.read([rows])
            return torch.cat(
                [weight.grad.flatten() for weight in copied.parameters() if weight.grad is not None]
            )

        return work

    native = native_network(model, runtime) is not None and library.identity()
    precision = fastest_on_cpu(trial, (model.size, native)) if runtime.leads else torch.float32
    return dataclasses.replace(runtime, precision=runtime.gather(precision)[0])
