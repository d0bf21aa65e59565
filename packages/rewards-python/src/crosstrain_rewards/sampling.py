"""Problems for Python, from the same generators as the command's."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crosstrain_rewards import engine
from crosstrain_rewards.plugin_files import PLUGINS_VARIABLE


def sample(
    task: str,
    n: int = 1,
    *,
    seed: int = 0,
    level: str | None = None,
    difficulty: int | None = None,
    split: str = "train",
    settings: Mapping[str, Any] | None = None,
) -> list[dict[str, Any]]:
    """The rows that `crosstrain sample --json` prints, ready for `datasets.Dataset.from_list`.

    Give `level`, which is "easy" by default, or `difficulty`, a level of the task's `ladder`.

    Raises:
        ValueError: An argument or a setting is bad, or the task has fewer than `n` problems in that split.
    """
    options = {
        "task": task,
        "count": n,
        "seed": seed,
        "level": level,
        "difficulty": difficulty,
        "split": split,
        "settings": dict(settings or {}),
    }
    given = {key: value for key, value in options.items() if value is not None}
    rows: list[dict[str, Any]] = engine.request("sample", given)
    return rows


def ladder(task: str) -> list[dict[str, Any]]:
    """The settings of each difficulty, from 0 up.

    Raises:
        ValueError: The task is unknown, or has no ladder.
    """
    levels: list[dict[str, Any]] = engine.request("ladder", task)
    if not levels:
        raise ValueError(f"{task} has no ladder of difficulties. Sample it by level, or give it a ladder.")
    return levels


def task_ids() -> list[str]:
    """Our tasks and the plug-ins'. reasoning-gym's are not listed."""
    ids: list[str] = engine.request("taskIds")
    return ids


def load_plugins(*paths: str | os.PathLike[str]) -> None:
    """Adds to `CROSSTRAIN_PLUGINS`, so processes started after this have them too. Raises `PluginError`."""
    before = os.environ.get(PLUGINS_VARIABLE, "")
    names = [*before.split(os.pathsep), *(str(Path(path).expanduser().resolve()) for path in paths)]
    os.environ[PLUGINS_VARIABLE] = os.pathsep.join(dict.fromkeys(filter(None, names)))
    try:
        task_ids()
    except Exception:
        os.environ[PLUGINS_VARIABLE] = before
        raise
