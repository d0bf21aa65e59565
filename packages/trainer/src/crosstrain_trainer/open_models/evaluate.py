"""Measures held-out rows, by their loss or by sampling. Each batch is kept, and has a seed of its own."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..protocol.errors import StageError
from ..protocol.files import versioned, write_atomic
from ..protocol.progress import Progress
from ..protocol.runtime import start_runtime
from ..protocol.solution_losses import write_solution_losses
from .chat_format import ChatFormat
from .grading import ROLLOUTS_FILE, Grader
from .losses import row_loss, token_losses
from .models import complete, device_name, explaining_memory, load
from .prompts import encode_prompts, encode_solved
from .rows import Row, read_rows
from .spec import EvaluateSpec

LOSSES_FILE = "losses.jsonl"
LOSSES_AT_ONCE = 128


def _kept(file: Path) -> list[Row]:
    """What an earlier attempt finished."""
    lines = read_rows(file)
    write_atomic(file, "".join(map(versioned, lines)).encode())
    return lines


def _append(file: Path, lines: Iterable[Row]) -> None:
    with file.open("ab") as kept:
        kept.write("".join(map(versioned, lines)).encode())


def _measure(spec: EvaluateSpec, model: Any, chat: ChatFormat, rows: list[Row]) -> dict[str, int]:
    file = spec.out / LOSSES_FILE
    done = len(_kept(file))
    encoded = [encode_solved(row, model.config, chat) for row in rows]
    progress = Progress(spec.stage, done, len(rows), model.device.type, silent=False)
    for first in range(done, len(rows), LOSSES_AT_ONCE):
        part = slice(first, first + LOSSES_AT_ONCE)
        losses = list(map(row_loss, rows[part], token_losses(model, encoded[part])))
        if not all(math.isfinite(loss["bits"]) for loss in losses):
            raise StageError("nan_loss", "The model's loss is NaN or infinite. Try precision: float32.")
        _append(file, losses)
        progress.show(first + len(losses), {})
    return {"tokens": sum(len(sequence.learnt) for row in encoded for sequence in row)}


def _sample(spec: EvaluateSpec, model: Any, chat: ChatFormat, rows: list[Row]) -> dict[str, int]:
    grader, file = Grader(spec), spec.out / ROLLOUTS_FILE
    rollouts = _kept(file)
    prompts = encode_prompts(rows, model.config, chat, spec.max_new_tokens)
    # Prompts of one length go together, since a batch pays for its longest.
    by_length = sorted(range(len(rows)), key=lambda index: len(prompts[index]))
    wanted = [(index, sample) for index in by_length for sample in range(spec.samples)]
    progress = Progress(spec.stage, len(rollouts), len(wanted), model.device.type, silent=False)
    while part := wanted[len(rollouts) : len(rollouts) + spec.batch]:
        torch.manual_seed(int(np.random.SeedSequence([spec.seed, len(rollouts)]).generate_state(1)[0]))
        asked = [prompts[index] for index, _ in part]
        written = complete(model, chat, asked, spec.max_new_tokens, spec.temperature)
        graded = [
            grader.rollout(
                rows[index],
                sample,
                chat.reply_text(tokens),
                tokens=len(tokens),
                finish_reason="length" if len(tokens) == spec.max_new_tokens else "stop",
            )
            for (index, sample), tokens in zip(part, written, strict=True)
        ]
        _append(file, graded)
        rollouts += graded
        progress.show(len(rollouts), {})
    return {"rollouts": len(rollouts), "tokens": sum(rollout["tokens"] for rollout in rollouts)}


def run(spec: EvaluateSpec) -> dict[str, Any]:
    rows = read_rows(spec.rows)
    with start_runtime(spec) as runtime, explaining_memory("Lower the evaluation's batch, and run again."):
        model, chat = load(spec, runtime, trainable=False)
        model.to(runtime.device)
        counts = (_sample if spec.samples else _measure)(spec, model, chat, rows)
        if spec.solution_losses:
            losses = token_losses(model, [encode_solved(row, model.config, chat) for row in rows])
            names = ((row["data_source"], row["extra_info"]["id"]) for row in rows)
            write_solution_losses(spec.out, ((*name, nats) for name, nats in zip(names, losses, strict=True)))
    return {"device": device_name(runtime), **counts}
