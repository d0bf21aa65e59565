"""RL's objective: at each step, sample rollouts of a few prompts, score them, and reinforce the better ones.

loop.py takes the steps, sampler.py writes the rollouts and policy_gradient.py turns them into a gradient.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..protocol.errors import InputError
from ..protocol.runtime import Runtime
from .arrow_files import Integers
from .evaluate import read_held_out, validation_metrics
from .judge import Scorer
from .model import Gpt
from .policy_gradient import advantages, reinforce
from .problems import Problem, read_problems
from .sampler import Request, Sampler
from .spec import RlSpec

MICRO_BATCH_TOKENS = {"cuda": 65_536, "cpu": 1024}
# With fewer steps, compiling the GPU's decoder takes longer than it saves.
STEPS_WORTH_COMPILING = 200


class ProblemMix:
    """The problems in training order. Each set keeps to its share, and repeats only once it is spent.

    Open models get their order from `trainingTurns` in TypeScript. This one stays here, since a spec gives
    weights and is also run with no Node, and a checkpoint resumes only into the same order.
    """

    def __init__(
        self, sets: Sequence[Sequence[Problem]], weights: Sequence[float], count: int, seed: int
    ) -> None:
        self.sets = sets
        random = np.random.default_rng(seed)
        # A set's n-th problem is due at time (n + 1/2) / weight.
        due = (np.arange(count) + 0.5) / np.array(weights)[:, None]
        self.set_of, self.turn_of = np.divmod(np.argsort(due, axis=None, kind="stable")[:count], count)
        self.orders: list[Integers] = [
            np.concatenate([random.permutation(len(problems)) for _ in range(count // len(problems) + 1)])
            for problems in sets
        ]

    def __getitem__(self, index: int) -> Problem:
        chosen = int(self.set_of[index])
        return self.sets[chosen][int(self.orders[chosen][self.turn_of[index]])]


class Reinforcement:
    def __init__(self, spec: RlSpec, model: Gpt, runtime: Runtime, scorer: Scorer | None = None) -> None:
        if spec.prompts < runtime.ranks:
            raise InputError(
                "bad_spec", f"For {runtime.ranks} ranks, prompts must be {runtime.ranks} or more."
            )
        self.spec = spec
        self.model = model
        self.runtime = runtime
        sets = [read_problems(wanted, model.vocabulary, model.size.context) for wanted in spec.train]
        self.mix = ProblemMix(
            sets, [wanted.weight for wanted in spec.train], spec.steps * spec.prompts, spec.seed
        )
        self.validation = read_held_out(spec.validation, model)
        rows = len(runtime.share_of(spec.prompts)) * spec.samples
        long_lived = spec.steps >= STEPS_WORTH_COMPILING
        self.sampler = Sampler(model, spec, runtime, rows=rows, scorer=scorer, long_lived=long_lived)

    def accumulate(self, step: int) -> Tensor:
        spec, runtime = self.spec, self.runtime
        turns = [step * spec.prompts + index for index in runtime.share_of(spec.prompts)]
        rollouts = self.sampler.sample(
            [
                Request(self.mix[turn], (spec.seed, turn, sample))
                for turn in turns
                for sample in range(spec.samples)
            ]
        )
        groups = [rollouts[start : start + spec.samples] for start in range(0, len(rollouts), spec.samples)]
        micro_batch_tokens = spec.micro_batch_tokens or MICRO_BATCH_TOKENS[runtime.device.type]
        loss = reinforce(
            self.model,
            advantages(groups),
            spec.temperature,
            micro_batch_tokens,
            runtime,
            self.sampler.network,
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
        }

    def validate(self) -> dict[str, float]:
        return validation_metrics(self.sampler, self.validation, self.runtime)
