"""The problems of RL's steps, where some sets of the mix draw fresh ones at a difficulty that adapts."""

from collections.abc import Sequence
from typing import Any, cast

from ..protocol.adaptive import DIFFICULTY_METRIC
from ..protocol.errors import InputError
from .mixer import ProblemMix
from .model import Gpt
from .problems import Problem, problem_of_row
from .spec import RlSpec

Row = dict[str, Any]


class CurriculumMix:
    """Ranks agree, since each draws every problem of a step and records every result."""

    def __init__(self, mix: ProblemMix, spec: RlSpec, model: Gpt) -> None:
        self.mix = mix
        self.model = model
        self.names = {each.train_set: each.config for each in spec.curricula}
        self.curricula = {
            each.train_set: each.curriculum(spec.seed, lambda row: self._read(row) is not None)
            for each in spec.curricula
        }
        # Of the last step: for each curriculum, its places in the step and its rows.
        self.drawn: dict[int, tuple[list[int], list[Row]]] = {}

    def _read(self, row: Row) -> Problem | None:
        return problem_of_row(row, self.model.vocabulary, self.model.stored_size.context)

    def draw(self, turns: range) -> list[Problem]:
        problems = [self.mix[turn] for turn in turns]
        for index, curriculum in self.curricula.items():
            places = [place for place, turn in enumerate(turns) if self.mix.set_of[turn] == index]
            try:
                rows = curriculum.draw(len(places))
            except ValueError as error:
                raise InputError("bad_spec", f"{self.names[index]} cannot adapt. {error}") from error
            self.drawn[index] = places, rows
            for place, row in zip(places, rows, strict=True):
                problems[place] = cast(Problem, self._read(row))
        return problems

    def record(self, accuracies: Sequence[float]) -> None:
        """One for each problem of the last draw."""
        for index, (places, rows) in self.drawn.items():
            self.curricula[index].record(rows, [accuracies[place] for place in places])

    def metrics(self) -> dict[str, float]:
        return {
            DIFFICULTY_METRIC + self.names[index]: each.difficulty for index, each in self.curricula.items()
        }

    def state_dict(self) -> dict[str, Any]:
        return {self.names[index]: each.state_dict() for index, each in self.curricula.items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for index, each in self.curricula.items():
            each.load_state_dict(state[self.names[index]])
