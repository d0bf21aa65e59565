"""Samples held-out problems in batches. Each batch is kept as it ends, and has a seed of its own."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from ..protocol.files import versioned, write_atomic
from ..protocol.progress import Progress
from ..protocol.runtime import start_runtime
from ..protocol.solution_losses import write_solution_losses
from .grading import ROLLOUTS_FILE, Grader
from .models import device_name, explaining_memory, load, reply_text
from .prompts import encode_prompts, encode_solved
from .rows import read_rows
from .spec import EvaluateSpec


def _complete(model: Any, tokenizer: Any, prompts: list[list[int]], spec: EvaluateSpec) -> list[list[int]]:
    """Each reply without its end token, so one of `max_new_tokens` was cut off."""
    inputs = tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(model.device)
    sampling = {"do_sample": True, "temperature": spec.temperature, "top_k": 0} if spec.temperature else {}
    written = model.generate(**inputs, max_new_tokens=spec.max_new_tokens, **sampling)
    ends = set(model.generation_config.eos_token_id)
    return [
        tokens[: next((place for place, token in enumerate(tokens) if token in ends), len(tokens))]
        for tokens in written[:, inputs["input_ids"].size(1) :].tolist()
    ]


@torch.no_grad()
def _solution_losses(model: Any, prompt: list[int], solution: list[int]) -> list[float]:
    text = torch.tensor(prompt + solution, device=model.device)
    logits = model(input_ids=text[None, :-1]).logits[0, len(prompt) - 1 :]
    losses: list[float] = F.cross_entropy(logits.float(), text[len(prompt) :], reduction="none").tolist()
    return losses


def run(spec: EvaluateSpec) -> dict[str, Any]:
    rows, grader, file = read_rows(spec.rows), Grader(spec), spec.out / ROLLOUTS_FILE
    rollouts = read_rows(file)
    write_atomic(file, "".join(map(versioned, rollouts)).encode())
    with start_runtime(spec) as runtime, explaining_memory("Lower the evaluation's batch, and run again."):
        model, tokenizer = load(spec, runtime, trainable=False)
        model.to(runtime.device)
        prompts = encode_prompts(rows, model.config, tokenizer, spec.max_new_tokens)
        # Prompts of one length go together, since a batch pays for its longest.
        by_length = sorted(range(len(rows)), key=lambda index: len(prompts[index]))
        wanted = [(index, sample) for index in by_length for sample in range(spec.samples)]
        progress = Progress(spec.stage, len(rollouts), len(wanted), runtime.device.type, silent=False)
        while part := wanted[len(rollouts) : len(rollouts) + spec.batch]:
            torch.manual_seed(int(np.random.SeedSequence([spec.seed, len(rollouts)]).generate_state(1)[0]))
            written = _complete(model, tokenizer, [prompts[index] for index, _ in part], spec)
            graded = [
                grader.rollout(
                    rows[index],
                    sample,
                    reply_text(tokens, model, tokenizer),
                    tokens=len(tokens),
                    finish_reason="length" if len(tokens) == spec.max_new_tokens else "stop",
                )
                for (index, sample), tokens in zip(part, written, strict=True)
            ]
            with file.open("ab") as lines:
                lines.write("".join(map(versioned, graded)).encode())
            rollouts += graded
            progress.show(len(rollouts), {})
        if spec.solution_losses:
            losses = (
                (row["data_source"], row["extra_info"]["id"], _solution_losses(model, *pair))
                for row, pair in zip(rows, encode_solved(rows, model.config, tokenizer), strict=True)
            )
            write_solution_losses(spec.out, losses)
    tokens = sum(rollout["tokens"] for rollout in rollouts)
    return {"device": device_name(runtime), "rollouts": len(rollouts), "tokens": tokens}
