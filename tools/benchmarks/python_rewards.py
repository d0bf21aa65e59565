"""Scores the same answers with crosstrain_rewards and with its peers, and prints the rates as JSON."""

import json
import random
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import math_verify
import reasoning_gym

from crosstrain_rewards import score, score_batch
from crosstrain_rewards.host_pool import ask_host
from crosstrain_rewards.hosting import answer

ROUNDS = 3
# More than SymPy's cache holds. No row shares its neighbour's ground truth, so ours never hits either.
ROWS = 1000

Scorer = Callable[[], Sequence[float]]


def per_cpu_second(scorers: dict[str, Scorer]) -> dict[str, float]:
    """Medians after a warm-up. The scorers take turns, so that a busy moment slows them all."""
    rates: dict[str, list[float]] = {name: [] for name in scorers}
    for _ in range(1 + ROUNDS):
        for name, scorer in scorers.items():
            start = time.process_time()
            scores = scorer()
            rates[name].append(len(scores) / (time.process_time() - start))
            if min(scores) < 1:
                raise RuntimeError(f"{name} refused a right answer.")
    return {name: statistics.median(values[1:]) for name, values in rates.items()}


def beside(peer: Scorer, task: str, truths: list[str], completions: list[str]) -> dict[str, float]:
    pairs = list(zip(truths, completions, strict=True))
    return per_cpu_second(
        {
            "peer": peer,
            "score": lambda: [score(task, truth, completion)["score"] for truth, completion in pairs],
            "batch": lambda: [verdict["score"] for verdict in score_batch(task, truths, completions)],
        }
    )


def countdown(**settings: int) -> dict[str, float]:
    """reasoning-gym is handed the bare expression, while we must first find it in its tags."""
    gym = reasoning_gym.create_dataset("countdown", size=ROWS, seed=0, **settings)
    entries: list[dict[str, Any]] = list(gym)
    return beside(
        lambda: [gym.score_answer(entry["answer"], entry) for entry in entries],
        "countdown/answer",
        [json.dumps({key: entry["metadata"][key] for key in ("numbers", "target")}) for entry in entries],
        [f"<answer>{entry['answer']}</answer>" for entry in entries],
    )


def boxed_integers() -> dict[str, float]:
    """math-verify's ground truths are parsed before the clock starts."""
    truths = [str(number) for number in random.Random(0).sample(range(2, 100_000), ROWS)]
    completions = [f"The greatest common divisor is \\boxed{{{truth}}}." for truth in truths]
    pairs = list(zip(map(math_verify.parse, truths), completions, strict=True))
    return beside(
        lambda: [math_verify.verify(gold, math_verify.parse(completion)) for gold, completion in pairs],
        "omega/gcd",
        truths,
        completions,
    )


def added_by_limits() -> float:
    """The median microseconds on the clock that the watched process adds to a plug-in's verdict."""
    path = str(Path("examples/python-task/letter_count.py").resolve())
    loaded = json.loads(answer(json.dumps({"action": "load", "path": path})))["value"]
    task = {"task": loaded["id"], "path": path, "digest": loaded["digest"]}
    request = json.dumps({"action": "score", **task, "entry": "3", "spellings": ["3"]})

    def microseconds(ask: Callable[[str], str]) -> float:
        start = time.perf_counter()
        reply = ask(request)
        elapsed = time.perf_counter() - start
        if json.loads(reply) != {"value": 1}:
            raise RuntimeError(reply)
        return 1e6 * elapsed

    return statistics.median(microseconds(ask_host) - microseconds(answer) for _ in range(2 * ROWS))


if __name__ == "__main__":
    easy = countdown(min_numbers=3, max_numbers=3, max_value=50, min_target=1, max_target=99)
    rates = {"countdownEasy": easy, "countdownGym": countdown(), "boxed": boxed_integers()}
    print(json.dumps({**rates, "limits": added_by_limits()}))
