"""A dataset of reasoning-gym as a task. The library generates and scores."""

import copy
import dataclasses
import json
import random
import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from crosstrain_rewards.hosting.entries import Entry, read_entry, write_entry
from crosstrain_rewards.hosting.evaluated_text import EVALUATED
from crosstrain_rewards.hosting.hosted import BadInputError, Description, Problem, TaskError, problem_of

PREFIX = "reasoning-gym/"
PINNED_VERSION = "0.1.25"
_RUNG = "curriculum_level"
_HARD_RUNG = 2
# Where many answers are right, the library leaves `answer` empty and may keep one of them here.
_EXAMPLE_KEYS = ("example_correct_answer", "example_answer", "possible_answer", "solution")
_TRIES_FOR_A_SOLUTION = 30
# Most make an item from their seed when it is asked for. These use the seed up at once, for every item.
_DRAWN_AT_SET_UP = ("acre", "gsm_symbolic", "list_functions")
# The fewest items in which acre has each of its three kinds.
_SIZE = 5


def gym_factory() -> Any:
    try:
        # One of its dependencies has faults of style, which Python reports as it compiles it.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            from reasoning_gym import factory
    except ModuleNotFoundError as error:
        raise BadInputError(
            f"reasoning-gym is missing from this Python ({error}). "
            f'Run "pip install reasoning-gym=={PINNED_VERSION}".'
        ) from error
    return factory


def gym_task_ids() -> list[str]:
    """Without our own tasks, if they were registered there."""
    return [PREFIX + name for name in sorted(gym_factory().DATASETS) if not name.startswith("crosstrain/")]


def _rung_count(name: str) -> int:
    """A curriculum's shorter attributes stay at their last value while the longest climbs."""
    if not gym_factory().has_curriculum(name):
        return 0
    attributes = gym_factory().create_curriculum(name).attributes.values()
    return max((len(attribute.levels) for attribute in attributes), default=0)


@lru_cache(maxsize=64)
def _dataset(name: str, settings_json: str) -> Any:
    """Some take a second to set up, so each is kept."""
    factory, settings = gym_factory(), json.loads(settings_json)
    dataset_class, config_class = factory.DATASETS[name]
    config = config_class()
    if (rung := settings.pop(_RUNG, None)) is not None:
        if not factory.has_curriculum(name):
            raise ValueError(
                "it has no curriculum, and so no hard level. Use easy, with settings of your own"
            )
        curriculum = factory.create_curriculum(name)
        curriculum.set_global_level(rung)
        config = curriculum.generate_configuration()
    typed = {
        key: tuple(value) if isinstance(getattr(config, key), tuple) else value
        for key, value in settings.items()
    }
    return dataset_class(config=dataclasses.replace(config, **typed, seed=0, size=_SIZE))


def _item(dataset: Any, name: str, seed: int) -> Entry:
    config = dataclasses.replace(dataset.config, seed=seed)
    if name in _DRAWN_AT_SET_UP:
        seeded = type(dataset)(config=config)
    else:
        seeded = copy.copy(dataset)
        seeded.config, seeded.seed = config, seed
    item: Entry = seeded[seed % _SIZE]
    return item


class GymTask:
    def __init__(self, task_id: str) -> None:
        self.name = task_id.removeprefix(PREFIX)
        if task_id not in (known := gym_task_ids()):
            names = ", ".join(each.removeprefix(PREFIX) for each in known)
            raise BadInputError(f"reasoning-gym has no task {self.name!r:.60}. Use one of: {names}.")
        dataset_class, config_class = gym_factory().DATASETS[self.name]
        fields = [
            field.name for field in dataclasses.fields(config_class) if field.name not in ("seed", "size")
        ]
        self.evaluated = EVALUATED.get(self.name)
        self.unsolved_in_a_row = 0
        self.description: Description = {
            "id": task_id,
            "ability": dataset_class.__module__.split(".")[1],
            "instruction": None,
            "settings": [*fields, _RUNG],
            "levels": {"easy": {}, "hard": {_RUNG: _HARD_RUNG}},
            "ladder": [{_RUNG: rung} for rung in range(_rung_count(self.name))],
            "baselines": [],
            "revision": 1,
            "digest": "",
            "files": [],
        }

    def _dataset(self, settings: Mapping[str, Any]) -> Any:
        return _dataset(self.name, json.dumps(settings, sort_keys=True))

    def check_settings(self, settings: Mapping[str, Any]) -> str | None:
        try:
            self._dataset(settings)
        except Exception as error:  # The library checks with assert, and with whatever a wrong type raises.
            return f"reasoning-gym refuses {self.name}: {error or type(error).__name__}."
        return None

    def _draw(self, seed: int, settings: Mapping[str, Any]) -> Entry:
        # A few generators draw from the shared stream, which belongs to the caller.
        state = random.getstate()
        random.seed(seed)
        try:
            drawn = _item(self._dataset(settings), self.name, seed)
        finally:
            random.setstate(state)
        metadata = {
            key: value
            for key, value in drawn["metadata"].items()
            if key not in ("source_index", "difficulty")
        }
        return {**drawn, "metadata": metadata, "task": PREFIX + self.name, "settings": dict(settings)}

    def _solution(self, entry: Entry) -> str | None:
        for example in (entry["answer"], *(entry["metadata"].get(key) for key in _EXAMPLE_KEYS)):
            text = example if isinstance(example, str) else json.dumps(example, default=str)
            if example is not None and (self.score(text, entry) or 0) >= 1:
                return text
        return None

    def generate(self, seed: int, settings: Mapping[str, Any]) -> Problem | None:
        """Passes over a problem that the library fails to make, or whose own answer it does not accept."""
        try:
            text = write_entry(self._draw(seed, settings), other=str)
            entry = self.read(text)
            solution = self._solution(entry)
            cause = "it gives no answer that earns its own scorer's full marks"
        except Exception as error:
            solution, cause = None, f"its generator raises {type(error).__name__}: {error}"
        self.unsolved_in_a_row = 0 if solution is not None else self.unsolved_in_a_row + 1
        if solution is not None:
            return {**problem_of(entry, text), "answer": solution}
        if self.unsolved_in_a_row < _TRIES_FOR_A_SOLUTION:
            return None
        self.unsolved_in_a_row = 0
        raise TaskError(f"{PREFIX}{self.name} makes no usable problem: {cause}.")

    def read(self, ground_truth: str, question: str = "") -> Entry:
        entry = read_entry(ground_truth)
        if entry and isinstance(entry.get("metadata"), dict) and self._is_plain(entry):
            settings = entry.setdefault("settings", {})
            if isinstance(settings, dict) and settings.keys() <= {*self.description["settings"]}:
                return entry
        raise BadInputError(
            f"Bad ground truth for {PREFIX}{self.name}, {ground_truth!r:.60}: its scorer needs the library's "
            "whole entry as JSON, with question, answer and metadata, as `crosstrain sample` writes it."
        )

    def _is_plain(self, entry: Entry) -> bool:
        if not self.evaluated or not self.evaluated.stored:
            return True
        key = self.evaluated.stored
        stored = entry[key] if key == "answer" else entry["metadata"].get(key)
        return isinstance(stored, str) and self.evaluated.is_plain(stored)

    def score(self, answer: str, entry: Entry) -> float | None:
        if self.evaluated and self.evaluated.answer and not self.evaluated.is_plain(answer):
            return None
        if fault := self.check_settings(entry["settings"]):
            raise BadInputError(fault)
        try:
            return float(self._dataset(entry["settings"]).score_answer(answer, entry))
        except Exception:  # Many of its scorers raise on an answer that they cannot read.
            return None

    def baseline(self, name: str, entry: Entry, seed: int) -> str:
        raise BadInputError(f"{PREFIX}{self.name} has no baseline {name}.")
