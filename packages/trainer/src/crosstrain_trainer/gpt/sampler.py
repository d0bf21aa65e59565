"""Turns problems into scored rollouts, for RL and evaluation, with the decoder that suits the device."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ..protocol.runtime import Runtime
from .decoding import GREEDY, Batch, Decoder
from .forking_decoder import ForkingDecoder
from .graph_decoder import GraphDecoder
from .judge import Judge, Rollout, Scorer, reward_scorer
from .model import Gpt
from .native.decoder import NativeDecoder
from .native.network import native_network
from .problems import Problem
from .spec import RolloutSettings
from .vocabulary import PAD

MOST_SCORING_THREADS = 16


class Request(NamedTuple):
    problem: Problem
    # Seeds this rollout alone, so that it is the same in any batch and on any rank. None is greedy.
    seed: tuple[int, ...] | None
    # A lower limit than the settings', for this rollout.
    max_new_tokens: int | None = None


class Sampler:
    """Samples and scores rollouts of many prompts together, `rows` at a time.

    `fixed_shapes` picks the GPU's way of working, which is the default there. `long_lived` allows
    torch.compile.
    """

    def __init__(
        self,
        model: Gpt,
        settings: RolloutSettings,
        runtime: Runtime,
        *,
        rows: int,
        scorer: Scorer | None = None,
        fixed_shapes: bool | None = None,
        long_lived: bool = False,
    ) -> None:
        self.model = model
        self.settings = settings
        self.rows = rows
        self.scorer = scorer or reward_scorer(settings)
        stops = np.zeros(model.token_count, bool)
        stops[model.vocabulary.stop_ids(settings.stop_tokens)] = True
        self.follows_along: dict[str, bool] = {}
        self.decoder: Decoder
        self.pool = None
        self.network = native_network(model, runtime)
        if runtime.works_as_gpu if fixed_shapes is None else fixed_shapes:
            self.decoder = GraphDecoder(model, rows, stops, settings.temperature, runtime, long_lived)
            cores = (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
            self.pool = ThreadPoolExecutor(max(1, min(MOST_SCORING_THREADS, cores - 1)), "scoring")
        elif self.network:
            self.decoder = NativeDecoder(self.network, rows, stops, settings.temperature)
        else:
            self.decoder = ForkingDecoder(model, rows, stops, settings.temperature)

    def sample(self, requests: Sequence[Request]) -> list[Rollout]:
        judges = []
        for start in range(0, len(requests), self.rows):
            part = requests[start : start + self.rows]
            problems = [request.problem for request in part]
            judges.append(
                Judge(
                    problems, self.model.vocabulary, self.settings, self.scorer, self.pool, self.follows_along
                )
            )
            self.decoder.decode(self._batch(part), judges[-1])
        return [rollout for judge in judges for rollout in judge.rollouts()]

    def _batch(self, requests: Sequence[Request]) -> Batch:
        context = self.model.size.context
        distinct: dict[Problem, int] = {}
        sources = np.array([distinct.setdefault(request.problem, len(distinct)) for request in requests])
        lengths = np.array([len(problem.prompt) for problem in distinct])
        padded = np.full((len(distinct), context), PAD)
        for row, problem in zip(padded, distinct, strict=True):
            row[: len(problem.prompt)] = problem.prompt
        draws = np.full((len(requests), context), GREEDY, np.float32)
        for row, request in zip(draws, requests, strict=True):
            if request.seed is not None:
                np.random.default_rng(request.seed).random(dtype=np.float32, out=row)
        positions = lengths[sources] - 1
        own = np.array([request.max_new_tokens or context for request in requests])
        limits = np.minimum(positions + own.clip(max=self.settings.max_new_tokens or context), context - 1)
        return Batch(padded[sources], positions, limits, draws, padded[:, : lengths.max()].copy(), sources)
