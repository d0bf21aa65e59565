from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from crosstrain_rewards import Curriculum
from crosstrain_rewards.held_out import is_held_out

# Followed by the config's name. The report looks for it.
DIFFICULTY_METRIC = "difficulty/"


@dataclass(frozen=True, kw_only=True)
class Adaptive:
    """A task of a stage's mix whose difficulty follows the model."""

    config: str
    task: str
    settings: dict[str, Any]
    # Ids of imported problems, whose split does not follow from their id.
    held_out: tuple[str, ...]

    def curriculum(self, seed: int, fits: Callable[[dict[str, Any]], bool]) -> Curriculum:
        held_out = set(self.held_out)
        return Curriculum(
            self.task,
            seed=seed,
            settings=self.settings,
            keep=lambda row: row["extra_info"]["id"] not in held_out and not is_held_out(row) and fits(row),
        )
