"""What a model makes of texts that it is handed. The caller knows the task, and draws the conclusions."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ..protocol.errors import InputError
from ..protocol.files import versioned, write_atomic
from ..protocol.runtime import Runtime
from .arrow_files import Integers
from .attention import read_rows
from .judge import never_settled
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


def read_probes(path: Path) -> list[tuple[str, list[str]]]:
    """Each probe's mode and words."""
    if not path.is_file():
        raise InputError("bad_file", f"There is no file {path}.")
    probes = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            probe = json.loads(line) if line.strip() else None
            if probe is not None:
                probes.append((MODES[MODES.index(probe["mode"])], probe["text"].split()))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            message = f'Line {number} of {path} must be {{"text": "…", "mode": "predict" or "continue"}}.'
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


def _go_on(
    model: Gpt, texts: Sequence[Integers], stops: tuple[str, ...], runtime: Runtime
) -> list[list[str]]:
    settings = RolloutSettings(stop_tokens=(*stops, *SPECIAL_TOKENS), cut_at_verdict=False)
    sampler = Sampler(model, settings, runtime, rows=min(len(texts), ROWS_AT_ONCE), scorer=never_settled)
    rollouts = sampler.sample([Request(Problem("", "", "", "", text), None) for text in texts])
    return [rollout.text.split() for rollout in rollouts]


def answer_probes(
    probes: list[tuple[str, list[str]]], spec: EvaluateSpec, model: Gpt, runtime: Runtime
) -> None:
    """A text with an unknown word, or one that does not fit the context, gets null."""
    ids = model.vocabulary.ids
    replies: dict[int, str] = {}
    for mode in MODES:
        room = model.size.context - 1 - (mode == "continue")
        fitting = {
            index: np.array([START, *(ids[word] for word in words)])
            for index, (asked, words) in enumerate(probes)
            if asked == mode and len(words) <= room and all(word in ids for word in words)
        }
        if texts := list(fitting.values()):
            written = (
                _predict(model, texts, runtime)
                if mode == "predict"
                else _go_on(model, texts, spec.stop_tokens, runtime)
            )
            replies.update(zip(fitting, map(" ".join, written), strict=True))
    lines = (versioned({"reply": replies.get(index)}) for index in range(len(probes)))
    write_atomic(spec.out / REPLIES_FILE, "".join(lines).encode())
