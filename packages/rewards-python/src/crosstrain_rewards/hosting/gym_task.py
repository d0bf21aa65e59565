"""A dataset of reasoning-gym as a task. The library generates, and we test labels and judge answers."""

import dataclasses
import json
from collections.abc import Mapping
from random import Random
from typing import Any

from crosstrain_rewards.hosting.entries import Entry, read_entry, write_entry
from crosstrain_rewards.hosting.gym_judges import JUDGES, REFUSED, BadLabelError
from crosstrain_rewards.hosting.gym_labels import IS_SOUND
from crosstrain_rewards.hosting.gym_library import (
    LEVEL_KEY,
    PINNED_VERSION,
    draw_item,
    gym_dataset,
    gym_factory,
    level_count,
)
from crosstrain_rewards.hosting.hosted import BadInputError, Description, Problem, TaskError, problem_of

PREFIX = "reasoning-gym/"
_HARD_LEVEL = 2
# Where many answers are right, the library leaves `answer` empty and may keep one of them here.
_EXAMPLE_KEYS = ("example_correct_answer", "possible_answer")
_TRIES_FOR_A_PROBLEM = 30
# At its hard level, nearly all of simple_geometry's polygons are not convex.
_REDRAWS = 50


def gym_task_ids() -> list[str]:
    """Without our own tasks, if they were registered there."""
    return [PREFIX + name for name in sorted(gym_factory().DATASETS) if not name.startswith("crosstrain/")]


class GymTask:
    def __init__(self, task_id: str) -> None:
        self.name = task_id.removeprefix(PREFIX)
        if task_id not in (known := gym_task_ids()):
            names = ", ".join(each.removeprefix(PREFIX) for each in known)
            raise BadInputError(f"reasoning-gym has no task {self.name!r:.60}. Use one of: {names}.")
        cause = REFUSED.get(self.name, f"crosstrain knows only the tasks of version {PINNED_VERSION}")
        self.refusal = None if self.name in JUDGES else f"{task_id} is refused: {cause}."
        dataset_class, config_class = gym_factory().DATASETS[self.name]
        fields = [
            field.name for field in dataclasses.fields(config_class) if field.name not in ("seed", "size")
        ]
        self.misses_in_a_row = 0
        self.description: Description = {
            "id": task_id,
            "ability": dataset_class.__module__.split(".")[1],
            "instruction": None,
            "settings": [*fields, LEVEL_KEY],
            "levels": {"easy": {}, "hard": {LEVEL_KEY: _HARD_LEVEL}},
            "ladder": [{LEVEL_KEY: level} for level in range(level_count(self.name))],
            "baselines": [],
            "revision": 2,
            "digest": "",
            "files": [],
        }

    def _dataset(self, settings: Mapping[str, Any]) -> Any:
        return gym_dataset(self.name, json.dumps(settings, sort_keys=True))

    def check_settings(self, settings: Mapping[str, Any]) -> str | None:
        if self.refusal:
            raise BadInputError(self.refusal)
        try:
            self._dataset(settings)
        except Exception as error:  # The library checks with assert, and with whatever a wrong type raises.
            return f"reasoning-gym refuses {self.name}: {error or type(error).__name__}."
        return None

    def _draw(self, seed: int, settings: Mapping[str, Any]) -> Entry:
        drawn = draw_item(self._dataset(settings), self.name, seed)
        metadata = {
            key: value
            for key, value in drawn["metadata"].items()
            if key not in ("source_index", "difficulty")
        }
        return {**drawn, "metadata": metadata, "task": PREFIX + self.name, "settings": dict(settings)}

    def _problem(self, seed: int, settings: Mapping[str, Any]) -> Problem | str:
        """Or why there is none."""
        seeds = [seed, *Random(seed).sample(range(2**31), _REDRAWS if self.name in IS_SOUND else 0)]
        draws = (self._draw(each, settings) for each in seeds)
        drawn = next(filter(IS_SOUND.get(self.name), draws), None)
        if drawn is None:
            return "its labels are false, or do not follow from the question"
        if self.name == "time_intervals":
            # A time of day is stored with the date on which it was drawn.
            del drawn["metadata"]["start_time"], drawn["metadata"]["end_time"]
        text = write_entry(drawn, other=str)
        entry = self.read(text)
        for example in (entry["answer"], *(entry["metadata"].get(key) for key in _EXAMPLE_KEYS)):
            solution = example if isinstance(example, str) else json.dumps(example, default=str)
            if example is not None and self.score(solution, self.read(text)):
                return {**problem_of(entry, text), "answer": solution}
        return "it gives no answer that is right"

    def generate(self, seed: int, settings: Mapping[str, Any]) -> Problem | None:
        """Passes over a problem that the library fails to make, labels falsely or cannot solve."""
        try:
            made = self._problem(seed, settings)
        except MemoryError:
            raise
        except Exception as error:
            made = f"its generator raises {type(error).__name__}: {error}"
        if not isinstance(made, str):
            self.misses_in_a_row = 0
            return made
        self.misses_in_a_row = (self.misses_in_a_row + 1) % _TRIES_FOR_A_PROBLEM
        if self.misses_in_a_row == 0:
            raise TaskError(f"{PREFIX}{self.name} makes no usable problem: {made}.")
        return None

    def _bad_ground_truth(self, shown: object) -> BadInputError:
        return BadInputError(
            f"Bad ground truth for {PREFIX}{self.name}, {shown!r:.60}: its scorer needs the library's "
            "whole entry as JSON, with question, answer and metadata, as `crosstrain sample` writes it."
        )

    def read(self, ground_truth: str, question: str = "") -> Entry:
        entry = read_entry(ground_truth)
        if not entry or not isinstance(entry.get("metadata"), dict):
            raise self._bad_ground_truth(ground_truth)
        return entry

    def score(self, answer: str, entry: Entry) -> float | None:
        if self.refusal:
            raise BadInputError(self.refusal)
        try:
            return float(JUDGES[self.name](answer, entry))
        except (BadLabelError, KeyError, TypeError, AttributeError) as error:
            raise self._bad_ground_truth(entry) from error
        except (ValueError, ArithmeticError):
            return None

    def baseline(self, name: str, entry: Entry, seed: int) -> str:
        raise BadInputError(f"{PREFIX}{self.name} has no baseline {name}.")
