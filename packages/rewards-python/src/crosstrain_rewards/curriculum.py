"""Difficulty that follows the model, by the rule of RLVE (Zeng et al., 2025). It needs no trainer."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from statistics import fmean
from typing import Any

from crosstrain_rewards.sampling import ladder, sample

Row = dict[str, Any]

TRIES_A_LEVEL = 16


class Curriculum:
    """Draws fresh problems of one task from the top levels that the model has reached on its ladder.

    What it draws depends on its arguments and its state alone. So ranks agree as long as each draws every
    problem of a step, and records every result.

    Args:
        start: The top level at first.
        window: How many levels to draw from, evenly: the top one and those below it.
        threshold: The mean accuracy on the top level at which it climbs by one.
        evidence: How many prompts of the top level it takes to decide. After a decision it counts afresh.
        settings: Changes to every level's settings, as in `sample`.
        keep: Says whether a row may be trained on, such as one that fits the model's context. A level whose
            rows it keeps refusing gives way to the level below, and so the climb ends there.
    """

    def __init__(
        self,
        task: str,
        *,
        seed: int = 0,
        start: int = 0,
        window: int = 4,
        threshold: float = 0.9,
        evidence: int = 8,
        settings: Mapping[str, Any] | None = None,
        keep: Callable[[Row], bool] | None = None,
    ) -> None:
        self.levels = range(len(ladder(task)))
        if not isinstance(start, int) or start not in self.levels:
            raise ValueError(
                f"start is {start!r}, and the ladder of {task} goes from 0 to {self.levels[-1]}."
            )
        for name, count in {"window": window, "evidence": evidence}.items():
            if not isinstance(count, int) or count < 1:
                raise ValueError(f"{name} is {count!r}. Give a whole number of 1 or more.")
        if not 0 < threshold <= 1:
            raise ValueError(f"threshold is {threshold!r}. Give a share, such as 0.9.")
        self.task, self.seed, self.settings, self.keep = task, seed, settings, keep
        self.window, self.threshold, self.evidence = window, threshold, evidence
        self.difficulty = start
        self._drawn = 0
        self._accuracies: list[float] = []

    def draw(self, n: int) -> list[Row]:
        """The next `n` rows. All are of the train split, which shares no problem with another split."""
        if n < 0:
            raise ValueError(f"n is {n}. Give a whole number of 0 or more.")
        rows = [self._row_at(index) for index in range(self._drawn, self._drawn + n)]
        self._drawn += n
        return rows

    def _row_at(self, index: int) -> Row:
        """One at a time, since a low level may hold fewer problems than a step takes."""
        random = Random(f"{self.seed}/{self.task}/{index}")
        chosen = random.choice(self.levels[: self.difficulty + 1][-self.window :])
        for level in range(chosen, -1, -1):
            for _ in range(TRIES_A_LEVEL):
                [row] = sample(
                    self.task, seed=random.getrandbits(52), difficulty=level, settings=self.settings
                )
                if self.keep is None or self.keep(row):
                    return row
        raise ValueError(
            f"{TRIES_A_LEVEL} problems in a row were refused on the lowest level of {self.task}."
        )

    def record(self, rows: Iterable[Mapping[str, Any]], accuracies: Iterable[float]) -> None:
        """Takes a step's rows, and for each the share of its rollouts that solved it."""
        rows, shares = list(rows), [float(accuracy) for accuracy in accuracies]
        if len(rows) != len(shares):
            raise ValueError(f"Got {len(rows)} rows and {len(shares)} accuracies. Give one for each row.")
        for share in shares:
            if not 0 <= share <= 1:
                raise ValueError(f"An accuracy is {share}. Give the share of rollouts solved, not a reward.")
        top = (self.task, f"difficulty-{self.difficulty}")
        self._accuracies += [
            share
            for row, share in zip(rows, shares, strict=True)
            if (row["data_source"], row["extra_info"]["level"]) == top
        ]
        if len(self._accuracies) < self.evidence:
            return
        # Rounded, or nine in ten could fall just short of 0.9.
        if round(fmean(self._accuracies), 6) >= self.threshold:
            self.difficulty = min(self.difficulty + 1, self.levels[-1])
        self._accuracies = []

    def state_dict(self) -> dict[str, Any]:
        """Plain JSON, for a checkpoint."""
        return {
            "task": self.task,
            "difficulty": self.difficulty,
            "drawn": self._drawn,
            "accuracies": list(self._accuracies),
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        if state["task"] != self.task or state["difficulty"] not in self.levels:
            raise ValueError(
                f"This state is of {state['task']} at difficulty {state['difficulty']}, which is not on "
                f"the ladder of {self.task}."
            )
        self.difficulty, self._drawn = state["difficulty"], state["drawn"]
        self._accuracies = list(state["accuracies"])
