"""One JSON request in, one JSON reply out."""

import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from crosstrain_rewards.hosting.entries import write_entry
from crosstrain_rewards.hosting.gym_task import GymTask, gym_task_ids
from crosstrain_rewards.hosting.hosted import BadInputError, Hosted, TaskError, problem_of
from crosstrain_rewards.hosting.module_task import ModuleTask

_tasks: dict[str, Hosted] = {}


@cache
def _add_package_folders(folders: str) -> None:
    """Last on the path, so that they change no version that a trainer has."""
    sys.path.extend(folder for folder in folders.split(os.pathsep) if folder)


@cache
def _module_task(path: str, _modified: int) -> ModuleTask:
    """Each thread's engine asks, and the module runs once."""
    return ModuleTask(Path(path))


def _task(task_id: str) -> Hosted:
    if task_id not in _tasks:
        _tasks[task_id] = GymTask(task_id)
    return _tasks[task_id]


def _best_score(task: Hosted, ground_truth: str, spellings: list[str]) -> float | None:
    best = None
    task.read(ground_truth)
    for spelling in spellings:
        # Read afresh, since a scorer may change its entry.
        reward = task.score(spelling, task.read(ground_truth))
        if reward is not None and (best is None or reward > best):
            best = reward
        if best is not None and best >= 1:
            break
    return best


def _recall(task: Hosted, question: str, ground_truth: str) -> object:
    entry = task.read(ground_truth, question)
    if entry["question"] != question:
        raise BadInputError("The ground truth is that of another question.")
    is_whole = ground_truth.startswith("{") and entry["answer"] != ground_truth
    return problem_of(entry, ground_truth if is_whole else write_entry(entry))


def _value(request: dict[str, Any]) -> object:
    action = request["action"]
    if action == "listReasoningGym":
        return gym_task_ids()
    if action == "load":
        loaded = _module_task(request["path"], Path(request["path"]).stat().st_mtime_ns)
        _tasks[loaded.description["id"]] = loaded
        return loaded.description
    task = _task(request["task"])
    match action:
        case "checkSettings":
            return task.check_settings(request["settings"])
        case "generate":
            return task.generate(request["seed"], request["settings"])
        case "recall":
            return _recall(task, request["question"], request["entry"])
        case "score":
            return _best_score(task, request["entry"], request["spellings"])
        case "baseline":
            return task.baseline(request["name"], task.read(request["entry"]), request["seed"])
        case _:
            return task.description


def answer(request: str) -> str:
    _add_package_folders(os.environ.get("CROSSTRAIN_PACKAGES", ""))
    parsed = json.loads(request)
    try:
        return json.dumps({"value": _value(parsed)}, allow_nan=False)
    except (BadInputError, TaskError) as error:
        return json.dumps(
            {"error": str(error), "kind": "input" if isinstance(error, BadInputError) else "failure"}
        )
    except Exception as error:
        culprit = parsed.get("task") or parsed.get("path")
        return json.dumps({"error": f"{culprit} failed: {type(error).__name__}: {error}", "kind": "failure"})
