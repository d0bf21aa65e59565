"""SFT's objective: each row's replies, given what comes before them. loop.py takes the steps."""

from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ..protocol.runtime import Runtime
from .evaluate import ROWS_AT_ONCE, read_sets, sampler_for
from .losses import SequenceLoss
from .mixer import sft_mix
from .model import Gpt
from .spec import SftSpec
from .validation import Validation
from .vocabulary import IGNORED


class Sft:
    def __init__(self, spec: SftSpec, model: Gpt, runtime: Runtime) -> None:
        self.spec = spec
        self.runtime = runtime
        # A base that stays untrained names every source of its study, and reads none.
        train = [wanted if spec.steps else replace(wanted, limit=1) for wanted in spec.train]
        self.mix = sft_mix(
            read_sets(train, spec, model, "learn"),
            [wanted.weight for wanted in spec.train],
            steps=spec.steps,
            batch_tokens=spec.batch_tokens,
            context=model.stored_size.context,
            seed=spec.seed,
        )
        held_out = read_sets(spec.validation, spec, model, "validate")
        sampler = sampler_for(chain(*held_out), spec, model, runtime, rows=ROWS_AT_ONCE[runtime.device.type])
        self.loss = SequenceLoss(model, sampler.network, runtime, spec.micro_batch_tokens)
        self.validation = Validation(
            held_out, spec.validation_names, sampler, self.loss, runtime, imitates=True
        )

    def accumulate(self, step: int) -> Tensor:
        turns = self.mix.turns(step)[self.runtime.rank :: self.runtime.ranks]
        sequences = [each for turn in turns for each in self.mix[turn].sequences]
        loss = self.loss.learn(sequences, self.spec.logit_penalty)
        targets = np.concatenate([each.targets for each in sequences] or [np.empty(0, int)])
        counts = [len(targets), np.count_nonzero(targets != IGNORED)]
        return torch.cat([loss[None], self.runtime.send(np.array(counts, np.float32))])

    def has_signal(self, totals: Tensor) -> bool:
        # Reading the totals makes the host wait for a GPU.
        return self.mix.rows_a_step >= 1 or bool(totals[1] > 0)

    def describe(self, totals: list[float]) -> dict[str, float]:
        loss, _, learnt_tokens = totals
        return {"train/loss": loss / learnt_tokens} if learnt_tokens else {}

    def validate(self, *, loss_only: bool = False) -> dict[str, float]:
        return self.validation.metrics(loss_only=loss_only)
