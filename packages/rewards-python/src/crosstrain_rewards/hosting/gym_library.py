"""reasoning-gym's datasets, and one item of each seed."""

import copy
import dataclasses
import decimal
import json
import random
import warnings
from contextlib import redirect_stdout
from functools import lru_cache
from io import StringIO
from typing import Any

from crosstrain_rewards.hosting.entries import Entry
from crosstrain_rewards.hosting.hosted import BadInputError

PINNED_VERSION = "0.1.25"
LEVEL_KEY = "curriculum_level"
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


def level_count(name: str) -> int:
    """A curriculum's shorter attributes stay at their last value while the longest climbs."""
    if not gym_factory().has_curriculum(name):
        return 0
    attributes = gym_factory().create_curriculum(name).attributes.values()
    return max((len(attribute.levels) for attribute in attributes), default=0)


@lru_cache(maxsize=64)
def gym_dataset(name: str, settings_json: str) -> Any:
    """Some take a second to set up, so each is kept."""
    factory, settings = gym_factory(), json.loads(settings_json)
    dataset_class, config_class = factory.DATASETS[name]
    config = config_class()
    if (level := settings.pop(LEVEL_KEY, None)) is not None:
        if not factory.has_curriculum(name):
            raise ValueError(
                "it has no curriculum, and so no hard level. Use easy, with settings of your own"
            )
        curriculum = factory.create_curriculum(name)
        curriculum.set_global_level(level)
        config = curriculum.generate_configuration()
    typed = {
        key: tuple(value) if isinstance(getattr(config, key), tuple) else value
        for key, value in settings.items()
    }
    return dataset_class(config=dataclasses.replace(config, **typed, seed=0, size=_SIZE))


def draw_item(dataset: Any, name: str, seed: int) -> Entry:
    """Some generators print, use the shared random stream or set Decimal's precision. None of it may leak."""
    state = random.getstate()
    random.seed(seed)
    try:
        with decimal.localcontext(decimal.DefaultContext), redirect_stdout(StringIO()):
            return _item(dataset, name, seed)
    finally:
        random.setstate(state)


def _item(dataset: Any, name: str, seed: int) -> Entry:
    config = dataclasses.replace(dataset.config, seed=seed)
    if name in _DRAWN_AT_SET_UP:
        seeded = type(dataset)(config=config)
    else:
        seeded = copy.copy(dataset)
        seeded.config, seeded.seed = config, seed
    item: Entry = seeded[seed % _SIZE]
    return item
