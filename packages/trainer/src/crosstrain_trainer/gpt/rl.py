"""RL's objective: at each step, sample rollouts of a few prompts, score them, and reinforce the better ones.

loop.py takes the steps, sampler.py writes the rollouts and policy_gradient.py turns them into a gradient.
"""

from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ..protocol.errors import InputError
from ..protocol.runtime import Runtime
from .curriculum_mix import CurriculumMix
from .evaluate import read_sets, sampler_for
from .judge import Scorer
from .losses import SequenceLoss
from .mixer import ProblemMix
from .model import Gpt
from .policy_gradient import advantages, reinforce
from .sampler import Request
from .spec import RlSpec
from .validation import Validation

MICRO_BATCH_TOKENS = {"cuda": 65_536, "cpu": 1024}
# With fewer steps, compiling the GPU's decoder takes longer than it saves.
STEPS_WORTH_COMPILING = 200


class Reinforcement:
    def __init__(self, spec: RlSpec, model: Gpt, runtime: Runtime, scorer: Scorer | None = None) -> None:
        if spec.prompts < runtime.ranks:
            raise InputError(
                "bad_spec", f"For {runtime.ranks} ranks, prompts must be {runtime.ranks} or more."
            )
        self.spec = spec
        self.model = model
        self.runtime = runtime
        sets = read_sets(spec.train, spec, model, "answer")
        weights = [wanted.weight for wanted in spec.train]
        self.mix = CurriculumMix(ProblemMix(sets, weights, spec.steps, spec.prompts, spec.seed), spec, model)
        held_out = read_sets(spec.validation, spec, model, "validate")
        self.sampler = sampler_for(
            chain(*held_out, *sets),
            spec,
            model,
            runtime,
            rows=len(runtime.share_of(spec.prompts)) * spec.samples,
            scorer=scorer,
            long_lived=spec.steps >= STEPS_WORTH_COMPILING,
        )
        loss = SequenceLoss(model, self.sampler.network, runtime, spec.micro_batch_tokens)
        self.validation = Validation(held_out, spec.validation_names, self.sampler, loss, runtime)

    def accumulate(self, step: int) -> Tensor:
        spec, runtime = self.spec, self.runtime
        turns = range(step * spec.prompts, (step + 1) * spec.prompts)
        problems = self.mix.draw(turns)
        rollouts = self.sampler.sample(
            [
                Request(problems[index], (spec.seed, turns[index], sample))
                for index in runtime.share_of(spec.prompts)
                for sample in range(spec.samples)
            ]
        )
        groups = [rollouts[start : start + spec.samples] for start in range(0, len(rollouts), spec.samples)]
        if spec.curricula:
            shares = [sum(rollout.verdict["acc"] for rollout in group) / spec.samples for group in groups]
            self.mix.record([share for of_rank in runtime.gather(shares) for share in of_rank])
        micro_batch_tokens = spec.micro_batch_tokens or MICRO_BATCH_TOKENS[runtime.device.type]
        loss = reinforce(
            self.model,
            advantages(groups),
            spec.temperature,
            micro_batch_tokens,
            runtime,
            self.sampler.network,
            spec.entropy_bonus,
        )
        counts = [
            sum(rollout.decisive for rollout in rollouts),
            sum(len({rollout.verdict["score"] for rollout in group}) > 1 for group in groups),
            len(rollouts),
            sum(rollout.verdict["score"] for rollout in rollouts),
            sum(rollout.verdict["acc"] for rollout in rollouts),
        ]
        return torch.cat([loss[None], runtime.send(np.array(counts, np.float32))])

    def has_signal(self, totals: Tensor) -> bool:
        """Muon would blow its fading momentum up to full size, and so walk on with no gradient."""
        return bool(totals[2] > 0)

    def describe(self, totals: list[float]) -> dict[str, float]:
        loss, tokens, groups_with_signal, rollouts, reward, solved = totals
        return {
            "train/reward": reward / rollouts,
            "train/accuracy": solved / rollouts,
            "train/signal": groups_with_signal * self.spec.samples / rollouts,
            "train/tokens": tokens / rollouts,
            "train/loss": loss / max(1, tokens),
            **self.mix.metrics(),
        }

    def validate(self, *, loss_only: bool = False) -> dict[str, float]:
        return self.validation.metrics(loss_only=loss_only)
