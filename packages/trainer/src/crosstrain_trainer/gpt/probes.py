"""What a model makes of texts that it is handed. The caller knows the task, and draws the conclusions."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from crosstrain_rewards import Verdict

from ..protocol.errors import InputError
from ..protocol.files import versioned, write_atomic
from ..protocol.runtime import Runtime
from .arrow_files import Integers
from .attention import read_rows
from .judge import Scorer, never_settled, reward_scorer, utf16_length
from .model import Gpt
from .native import forest
from .native.network import native_network
from .problems import Problem
from .sampler import Request, Sampler
from .spec import EvaluateSpec, RolloutSettings
from .vocabulary import SPECIAL_TOKENS, START

REPLIES_FILE = "probe-replies.jsonl"
MODES = ("predict", "continue")
ROWS_AT_ONCE = 256


class Attempt(NamedTuple):
    """The problem that a probe's text is working on, and the part of a solution that the text ends with."""

    task: str
    ground_truth: str
    written: str


class Probe(NamedTuple):
    mode: str
    words: list[str]
    attempt: Attempt | None


def _read_probe(line: bytes) -> Probe:
    probe = json.loads(line)
    attempt = None
    if given := probe.get("attempt"):
        attempt = Attempt(*(given[key].strip() for key in ("task", "groundTruth", "written")))
    return Probe(MODES[MODES.index(probe["mode"])], probe["text"].split(), attempt)


def read_probes(path: Path) -> list[Probe]:
    if not path.is_file():
        raise InputError("bad_file", f"There is no file {path}.")
    probes = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                probes.append(_read_probe(line))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            message = (
                f'Line {number} of {path} must be {{"text": "…", "mode": "predict" or "continue"}}. '
                'An "attempt", if it has one, holds the texts "task", "groundTruth" and "written".'
            )
            raise InputError("bad_file", message) from error
    return probes


@torch.no_grad()
def _predict(model: Gpt, texts: Sequence[Integers], runtime: Runtime) -> list[list[str]]:
    """The likeliest token in place of each but the start token."""
    if network := native_network(model, runtime):
        ends = np.cumsum([len(text) for text in texts])
        guesses = np.split(network.likeliest(forest.of_texts(texts)), ends[:-1])
    else:
        guesses = [
            model.logits(read_rows(model, [runtime.send(text[None])])).argmax(-1).cpu().numpy()
            for text in texts
        ]
    return [[model.vocabulary.tokens[token] for token in guess[:-1]] for guess in guesses]


def _attempt_scorer(written: dict[Problem, str], settings: RolloutSettings) -> Scorer:
    """Scores a reply as the rest of what was written. A problem with nothing in `written` is not judged."""
    score_whole = reward_scorer(settings)

    def score(problems: Sequence[Problem], replies: Sequence[str]) -> list[Verdict]:
        verdicts = never_settled(problems, replies)
        rows = [row for row, problem in enumerate(problems) if problem in written]
        wholes = [f"{written[problems[row]]} {replies[row]}" for row in rows]
        for row, verdict in zip(rows, score_whole([problems[row] for row in rows], wholes), strict=True):
            verdicts[row] = {**verdict, "at": verdict["at"] - utf16_length(written[problems[row]]) - 1}
        return verdicts

    return score


def _go_on(
    model: Gpt,
    texts: Sequence[Integers],
    attempts: Sequence[Attempt | None],
    spec: EvaluateSpec,
    runtime: Runtime,
) -> list[list[str]]:
    """A model that has lost its way seldom stops, so an attempt ends as soon as its outcome is certain."""
    settings = RolloutSettings(
        stop_tokens=(*spec.stop_tokens, *SPECIAL_TOKENS),
        rewards=spec.rewards,
        reward_folder=spec.reward_folder,
    )
    problems = [
        Problem(attempt.task if attempt else "", attempt.ground_truth if attempt else "", "", "", text)
        for text, attempt in zip(texts, attempts, strict=True)
    ]
    written = {
        problem: attempt.written for problem, attempt in zip(problems, attempts, strict=True) if attempt
    }
    scorer = _attempt_scorer(written, settings)
    sampler = Sampler(model, settings, runtime, rows=min(len(texts), ROWS_AT_ONCE), scorer=scorer)
    return [rollout.text.split() for rollout in sampler.sample([Request(each, None) for each in problems])]


def answer_probes(probes: list[Probe], spec: EvaluateSpec, model: Gpt, runtime: Runtime) -> None:
    """A text with an unknown word, or one that does not fit the context, gets null."""
    ids = model.vocabulary.ids
    replies: dict[int, str] = {}
    for mode in MODES:
        room = model.size.context - 1 - (mode == "continue")
        fitting = {
            index: np.array([START, *(ids[word] for word in words)])
            for index, (asked, words, _) in enumerate(probes)
            if asked == mode and len(words) <= room and all(word in ids for word in words)
        }
        if texts := list(fitting.values()):
            written = (
                _predict(model, texts, runtime)
                if mode == "predict"
                else _go_on(model, texts, [probes[index].attempt for index in fitting], spec, runtime)
            )
            replies.update(zip(fitting, map(" ".join, written), strict=True))
    lines = (versioned({"reply": replies.get(index)}) for index in range(len(probes)))
    write_atomic(spec.out / REPLIES_FILE, "".join(lines).encode())
