"""One JSON request in, one JSON reply out."""

import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from crosstrain_rewards import engine
from crosstrain_rewards.hosting.entries import write_entry
from crosstrain_rewards.hosting.gym_task import GymTask, gym_task_ids
from crosstrain_rewards.hosting.hosted import BadInputError, Hosted, TaskError, problem_of
from crosstrain_rewards.hosting.maths import compare_math, math_verify
from crosstrain_rewards.hosting.module_task import ModuleTask
from crosstrain_rewards.hosting.reward_function import reward_function
from crosstrain_rewards.hosting.watchdog import GENERATING, LOADING, begin, scoring_limit

_gym_task = cache(GymTask)
_scoring_limit = cache(scoring_limit)


@cache
def _add_package_folders(folders: str) -> None:
    """Last on the path, so that they change no version that a trainer has."""
    sys.path.extend(folder for folder in folders.split(os.pathsep) if folder)


@cache
def _module_task(path: str, _modified: int) -> ModuleTask:
    """Each thread's engine asks, and the module runs once."""
    return ModuleTask(Path(path))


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


def _load(path: str) -> ModuleTask:
    return _module_task(path, Path(path).stat().st_mtime_ns)


@cache
def _plugin(path: str, digest: str) -> ModuleTask:
    if (plugin := _load(path)).description["digest"] != digest:
        raise TaskError(f'The plug-in "{Path(path).name}" changed while it was in use. Start again.')
    return plugin


def _task_value(task: Hosted, request: dict[str, Any]) -> object:
    match request["action"]:
        case "checkSettings":
            return task.check_settings(request["settings"])
        case "generate":
            begin(GENERATING, request["task"])
            return task.generate(request["seed"], request["settings"])
        case "recall":
            return _recall(task, request["question"], request["entry"])
        case "score":
            begin(_scoring_limit(), request["task"])
            return _best_score(task, request["entry"], request["spellings"])
        case "scoreOwnAnswer":
            begin(_scoring_limit(), request["task"])
            return _best_score(task, request["entry"], [str(task.read(request["entry"])["answer"])])
        case "baseline":
            return task.baseline(request["name"], task.read(request["entry"]), request["seed"])
        case _:
            return task.description


def _value(request: dict[str, Any]) -> object:
    """Each request names all that it needs, since a fresh worker may get it. Loading has a limit apart."""
    match request["action"]:
        case "listReasoningGym":
            return gym_task_ids()
        case "load":
            path = request["path"]
            plugin = _plugin(path, _load(path).description["digest"])
            return {**plugin.description, "places": plugin.files.places()}
        case "compareMath":
            math_verify()
            begin(_scoring_limit(), request["task"])
            return compare_math(request["truth"], request["answer"])
        case "rewardFiles":
            return reward_function(request["reward"], request["folder"]).places()
        case "reward":
            reward = reward_function(request["reward"], request["folder"])
            _ = reward.function
            begin(_scoring_limit(), request["reward"])
            return reward.verdict(request["task"], request["row"], request["completion"])
        case _:
            if "path" in request:
                return _task_value(_plugin(request["path"], request["digest"]), request)
            return _task_value(_gym_task(request["task"]), request)


def answer(request: str) -> str:
    _add_package_folders(os.environ.get("CROSSTRAIN_PACKAGES", ""))
    parsed = json.loads(request)
    culprit = parsed.get("reward") or parsed.get("task") or parsed.get("path") or "reasoning-gym"
    begin(LOADING, culprit)
    try:
        if parsed["action"] == "scoreJavaScript":
            engine.start()
            begin(_scoring_limit(), culprit)
            return engine.call("request", "scoreHere", f"[{request}]")
        return json.dumps({"value": _value(parsed)}, allow_nan=False)
    except (BadInputError, TaskError) as error:
        kind = "input" if isinstance(error, BadInputError) else "failure"
        return json.dumps({"error": str(error), "kind": kind})
    except MemoryError:
        return json.dumps({"stopped": "scorer_out_of_memory"})
    except Exception as error:
        return json.dumps({"error": f"{culprit} failed: {type(error).__name__}: {error}", "kind": "failure"})
