"""`score` and `score_batch`, on which every trainer's adapter stands."""

import json
import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import TypedDict

from crosstrain_rewards import engine

# Between calls Python can take a Ctrl-C, and the engine holds no second copy of a whole batch.
_ROWS_PER_CALL = 256

_Row = tuple[str, str, str]


class Verdict(TypedDict):
    """`at` counts UTF-16 code units, as in JavaScript: a character past U+FFFF counts as two."""

    score: float
    acc: float
    reason: str
    at: int


def _engine_options(termination_bonus: float | None, strict: bool, lenient: bool) -> str:
    """JSON, or nothing for the defaults, which spares the engine its check of them on every row."""
    if termination_bonus is None and strict is False and lenient is False:
        return ""
    options: dict[str, object] = {}
    if termination_bonus is not None:
        is_number = isinstance(termination_bonus, Real) and not isinstance(termination_bonus, bool)
        if not is_number or not 0 <= termination_bonus < math.inf:
            raise ValueError(f"termination_bonus must be a number of 0 or more, not {termination_bonus!r}.")
        options["terminationBonus"] = float(termination_bonus)
    for name, value in (("strict", strict), ("lenient", lenient)):
        if value not in (True, False):
            raise ValueError(f"{name} must be True or False, not {value!r}.")
        if value:
            options[name] = True
    return json.dumps(options)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"The {name} must be a string, not {type(value).__name__}: {value!r:.60}")
    return value


def _row(data_source: object, ground_truth: object, completion: object) -> _Row:
    if isinstance(data_source, str) and isinstance(ground_truth, str) and isinstance(completion, str):
        return data_source, ground_truth, completion
    # Readers of CSV and JSON turn a ground truth such as "83" into an integer, which loses nothing.
    if isinstance(ground_truth, Integral) and not isinstance(ground_truth, bool):
        ground_truth = str(ground_truth)
    return (
        _text("data source", data_source),
        _text("ground truth", ground_truth),
        _text("completion", completion),
    )


def _verdict(line: str) -> Verdict:
    if line[0] in "!?":
        engine.raise_fault(line)
    reward, acc, at, reason = line.split(" ", 3)
    return {"score": float(reward), "acc": float(acc), "reason": reason, "at": int(at)}


def score(
    data_source: str,
    ground_truth: str,
    completion: str,
    *,
    termination_bonus: float | None = None,
    strict: bool = False,
    lenient: bool = False,
) -> Verdict:
    """Judges one completion. Nothing that a model writes makes this raise.

    Args:
        data_source: The task, such as `countdown/trace`.
        termination_bonus: Added when a solved trace ends with exactly `[RES] VALID [END]`. Default 0.1.
        strict: Also check a trace's bookkeeping.
        lenient: Also read a final answer that is in neither `<answer>` tags nor a box.

    Raises:
        ValueError: The task, the ground truth or an option is bad.
        TypeError: An argument is not text.
        PluginError: A plug-in could not be loaded, or threw.
        EngineError: The fault is crosstrain's.
    """
    options = _engine_options(termination_bonus, strict, lenient)
    task, truth, text = row = _row(data_source, ground_truth, completion)
    if task.isascii() and truth.isascii() and text.isascii():
        return _verdict(engine.call("scoreRow", task, truth, text, options))
    return _verdict(engine.call("scoreRows", json.dumps([row]), options))


def _column(name: str, values: Iterable[str]) -> list[str]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list with one item for each row, not {type(values).__name__}.")
    # Iterating over an Arrow column gives Arrow scalars.
    return list(values.to_pylist() if hasattr(values, "to_pylist") else values)


def score_batch(
    data_sources: str | Iterable[str],
    ground_truths: Iterable[str],
    completions: Iterable[str],
    *,
    termination_bonus: float | None = None,
    strict: bool = False,
    lenient: bool = False,
) -> list[Verdict]:
    """`score` for each row of three columns. One task id may stand for a whole column."""
    options = _engine_options(termination_bonus, strict, lenient)
    truths = _column("ground_truths", ground_truths)
    texts = _column("completions", completions)
    tasks = (
        [data_sources] * len(texts)
        if isinstance(data_sources, str)
        else _column("data_sources", data_sources)
    )
    if not len(tasks) == len(truths) == len(texts):
        raise ValueError(
            f"The columns differ in length: {len(tasks)} data sources, "
            f"{len(truths)} ground truths and {len(texts)} completions."
        )

    rows: list[_Row] = []
    try:
        for task, truth, text in zip(tasks, truths, texts, strict=True):
            rows.append(_row(task, truth, text))
    except TypeError as error:
        raise TypeError(f"Row {len(rows)}: {error}") from None

    verdicts: list[Verdict] = []
    for first in range(0, len(rows), _ROWS_PER_CALL):
        reply = engine.call("scoreRows", json.dumps(rows[first : first + _ROWS_PER_CALL]), options)
        try:
            for line in reply.split("\n"):
                verdicts.append(_verdict(line))
        except ValueError as error:
            raise ValueError(f"Row {len(verdicts)}: {error}") from None
    return verdicts


def task_of(ground_truth: str) -> str:
    """The one family that takes a ground truth of this form, as a task that scores it as its own does."""
    possible: list[str] = engine.request("tasksOfRow", ground_truth, "")["possible"]
    if not possible:
        raise ValueError(f"{ground_truth!r:.80} is not the ground truth of any crosstrain task.")
    if len(possible) > 1:
        raise ValueError(f"{ground_truth!r:.80} could be the ground truth of any of {', '.join(possible)}.")
    return possible[0]
