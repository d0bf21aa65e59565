"""The order in which a stage reads its rows. Training, `--dry-run` and `export mix` all take it from here.

It is in Python since a step holds a number of tokens, which only the fitted vocabulary can count.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .arrow_files import Integers
from .problems import Problem


class ProblemMix:
    """Each set keeps to its share, and repeats only once it is spent."""

    def __init__(
        self,
        sets: Sequence[Sequence[Problem]],
        weights: Sequence[float],
        steps: int,
        rows_a_step: float,
        seed: int,
    ) -> None:
        self.sets = sets
        self.rows_a_step = rows_a_step
        count = self.rows_before(steps)
        random = np.random.default_rng(seed)
        # A set's n-th problem is due at time (n + 1/2) / weight.
        due = (np.arange(count) + 0.5) / np.array(weights)[:, None]
        self.set_of, self.turn_of = np.divmod(np.argsort(due, axis=None, kind="stable")[:count], count)
        self.orders: list[Integers] = [
            np.concatenate([random.permutation(len(problems)) for _ in range(count // len(problems) + 1)])
            for problems in sets
        ]

    def rows_before(self, step: int) -> int:
        return int(step * self.rows_a_step)

    def turns(self, step: int) -> range:
        return range(self.rows_before(step), self.rows_before(step + 1))

    def fewest_epochs(self, step: int) -> float:
        """How often the least repeated set has been read by then."""
        turns = np.bincount(self.set_of[: self.rows_before(step)], minlength=len(self.sets))
        return float((turns / [len(rows) for rows in self.sets]).min())

    def __getitem__(self, turn: int) -> Problem:
        chosen = int(self.set_of[turn])
        return self.sets[chosen][int(self.orders[chosen][self.turn_of[turn]])]


def _pieces(problem: Problem) -> list[Problem]:
    """Each piece of a long text is a row, or a step could hold a whole book."""
    if not problem.is_plain_text or len(problem.sequences) == 1:
        return [problem]
    return [replace(problem, sequences=(each,), is_piece=True) for each in problem.sequences]


def sft_mix(
    sets: Sequence[Sequence[Problem]],
    weights: Sequence[float],
    *,
    steps: int,
    batch_tokens: int,
    context: int,
    seed: int,
) -> ProblemMix:
    """A mix of longer rows gets fewer of them, so that every condition reads as many tokens.

    A step holds a row at least, unless rows outgrow the context. Then some steps are empty.
    """
    rows = [[piece for problem in problems for piece in _pieces(problem)] for problems in sets]
    length = float(np.average([np.mean([row.tokens for row in each]) for each in rows], weights=weights))
    return ProblemMix(rows, weights, steps, max(batch_tokens, min(length, context)) / length, seed)
