"""Supervised training's objective: each row's solution, given its prompt. loop.py takes the steps."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..protocol.runtime import Runtime
from .arrow_files import Integers, spans
from .evaluate import ROWS_AT_ONCE, read_held_out, validation_metrics
from .model import Gpt
from .native import forest
from .native.network import Network
from .pretrain import CPU_MICRO_BATCH_TOKENS, GPU_MICRO_BATCH_TOKENS, IGNORED, target_loss
from .problems import Problem, ProblemMix, read_problems
from .sampler import Sampler
from .spec import ALIGNMENT, SftSpec
from .vocabulary import PAD

# A row's tokens but the last, which nothing reads, and the id to learn after each of its last ones.
Lesson = tuple[Integers, Integers]


def lesson_of(problem: Problem) -> Lesson:
    assert problem.solution is not None
    return np.concatenate([problem.prompt, problem.solution[:-1]]), problem.solution


def learn_natively(network: Network, lessons: Sequence[Lesson], logit_penalty: float) -> Tensor:
    texts, replies = zip(*lessons, strict=True)
    counts = np.array([len(reply) for reply in replies])
    choices = forest.of_texts(texts)._replace(
        sources=spans(np.cumsum([len(text) for text in texts]) - counts, counts).astype(np.int64),
        targets=np.concatenate(replies, dtype=np.int64),
        weights=np.ones(counts.sum(), np.float32),
    )
    return torch.tensor(network.learn(choices, logit_penalty=logit_penalty))


def learn_in_pytorch(
    model: Gpt, lessons: Sequence[Lesson], logit_penalty: float, micro_batch_tokens: int, runtime: Runtime
) -> Tensor:
    """Rows of like length go together, since a batch pays for its longest."""
    waiting = sorted(lessons, key=lambda lesson: len(lesson[0]), reverse=True)
    total = torch.zeros((), device=runtime.device)
    while waiting:
        length = -(-len(waiting[0][0]) // ALIGNMENT) * ALIGNMENT
        count = max(1, micro_batch_tokens // length)
        part, waiting = waiting[:count], waiting[count:]
        rows, targets = np.full((len(part), length), PAD), np.full((len(part), length), IGNORED)
        for row, (text, reply) in enumerate(part):
            rows[row, : len(text)] = text
            targets[row, len(text) - len(reply) : len(text)] = reply
        loss, _ = target_loss(
            model, [runtime.send(rows)], runtime.send(targets).flatten(), False, logit_penalty
        )
        torch.autograd.backward(loss)
        total += loss.detach()
    return total


class Imitation:
    def __init__(self, spec: SftSpec, model: Gpt, runtime: Runtime) -> None:
        self.spec = spec
        self.model = model
        self.runtime = runtime
        sets = [
            read_problems(wanted, model.vocabulary, model.size.context, solved=True) for wanted in spec.train
        ]
        self.lessons = {problem: lesson_of(problem) for problems in sets for problem in problems}
        weights = [wanted.weight for wanted in spec.train]
        lengths = [np.mean([len(self.lessons[problem][0]) for problem in problems]) for problems in sets]
        # A mix of longer rows gets fewer of them, so that a step costs the same in every condition.
        self.rows_a_step = max(1.0, spec.batch_tokens / float(np.average(lengths, weights=weights)))
        self.mix = ProblemMix(sets, weights, self._first_turn(spec.steps), spec.seed)
        self.validation = read_held_out(spec.validation, model)
        self.sampler = Sampler(model, spec, runtime, rows=ROWS_AT_ONCE[runtime.device.type])

    def _first_turn(self, step: int) -> int:
        return int(step * self.rows_a_step)

    def accumulate(self, step: int) -> Tensor:
        spec, runtime = self.spec, self.runtime
        turns = range(self._first_turn(step) + runtime.rank, self._first_turn(step + 1), runtime.ranks)
        lessons = [self.lessons[self.mix[turn]] for turn in turns]
        if self.sampler.network and lessons:
            loss = learn_natively(self.sampler.network, lessons, spec.logit_penalty)
        else:
            limit = GPU_MICRO_BATCH_TOKENS if runtime.on_gpu else CPU_MICRO_BATCH_TOKENS
            loss = learn_in_pytorch(
                self.model, lessons, spec.logit_penalty, spec.micro_batch_tokens or limit, runtime
            )
        counts = [sum(len(text) for text, _ in lessons), sum(len(reply) for _, reply in lessons)]
        return torch.cat([loss[None], runtime.send(np.array(counts, np.float32))])

    def has_signal(self, totals: Tensor) -> bool:
        return True

    def describe(self, totals: list[float]) -> dict[str, float]:
        loss, _, solution_tokens = totals
        return {"train/loss": loss / max(1, solution_tokens)}

    def validate(self) -> dict[str, float]:
        return validation_metrics(self.sampler, self.validation, self.runtime)
