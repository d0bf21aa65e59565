from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from ..protocol.errors import InputError
from ..protocol.files import versioned, write_atomic
from ..protocol.progress import Progress
from ..protocol.runtime import Runtime
from ..protocol.solution_losses import write_solution_losses
from .attention import read_rows
from .model import Gpt
from .probes import answer_probes, read_probes
from .problems import Problem, read_problems
from .sampler import Request, Sampler
from .spec import EvaluateSpec, ProblemSet
from .summary import Row, rollout_row, summarize
from .vocabulary import reads_any_text

ROLLOUTS_FILE = "rollouts.jsonl"
ROWS_AT_ONCE = {"cuda": 1024, "cpu": 256}


def read_held_out(sets: Sequence[ProblemSet], model: Gpt, *, solved: bool = False) -> list[Problem]:
    return [
        problem
        for wanted in sets
        for problem in read_problems(wanted, model.vocabulary, model.size.context, solved=solved)
    ]


@torch.no_grad()
def solution_losses(model: Gpt, problem: Problem, runtime: Runtime) -> list[float]:
    assert problem.solution is not None
    text = runtime.send(np.concatenate([problem.prompt, problem.solution]).astype(np.int64))
    logits = model.logits(read_rows(model, [text[None, :-1]])[len(problem.prompt) - 1 :])
    losses: list[float] = F.cross_entropy(logits, text[len(problem.prompt) :], reduction="none").tolist()
    return losses


def roll_out(
    sampler: Sampler,
    problems: Sequence[Problem],
    runtime: Runtime,
    *,
    samples: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Row]:
    """Each problem's greedy rollout and then its sampled ones, from all ranks, in the problems' order."""
    # Prompts of one length go together, since a batch pays for its longest.
    by_length = sorted(
        range(len(problems)), key=lambda index: (problems[index].task, len(problems[index].prompt))
    )
    wanted = [
        (index, sample) for index in by_length[runtime.rank :: runtime.ranks] for sample in range(-1, samples)
    ]
    rows: dict[tuple[int, int], Row] = {}
    for start in range(0, len(wanted), sampler.rows):
        part = wanted[start : start + sampler.rows]
        requests = [
            Request(problems[index], None if sample < 0 else (seed, index, sample)) for index, sample in part
        ]
        for (index, sample), rollout in zip(part, sampler.sample(requests), strict=True):
            rows[index, sample] = rollout_row(rollout, None if sample < 0 else sample)
        if progress:
            progress.show(len(rows) * progress.steps // len(wanted), {})
    merged = {key: row for share in runtime.gather(rows) for key, row in share.items()}
    return [merged[key] for key in sorted(merged)]


def validation_metrics(sampler: Sampler, problems: Sequence[Problem], runtime: Runtime) -> dict[str, float]:
    return {
        f"validation/{group['task']}/{group['level']}/{measure}": group[measure]
        for group in summarize(roll_out(sampler, problems, runtime))
        for measure in ("accuracy", "terminated", "reward")
    }


def evaluate(spec: EvaluateSpec, model: Gpt, runtime: Runtime) -> dict[str, Any]:
    if spec.solution_losses and not reads_any_text(model.vocabulary.tokens):
        raise InputError("bad_spec", "solutionLosses is for a model of text, and this one reads only traces.")
    problems = read_held_out(spec.problems, model, solved=spec.solution_losses)
    probes = read_probes(spec.probes) if spec.probes else None
    count = len(problems) * (1 + spec.samples)
    sampler = Sampler(model, spec, runtime, rows=min(count, ROWS_AT_ONCE[runtime.device.type]))
    progress = Progress(spec.stage, 0, count, runtime.device.type, silent=runtime.silent)
    rows = roll_out(sampler, problems, runtime, samples=spec.samples, seed=spec.seed, progress=progress)
    if runtime.leads:
        write_atomic(spec.out / ROLLOUTS_FILE, "".join(map(versioned, rows)).encode())
        if spec.solution_losses:
            losses = ((each.task, each.id, solution_losses(model, each, runtime)) for each in problems)
            write_solution_losses(spec.out, losses)
        if probes is not None:
            answer_probes(probes, spec, model, runtime)
    return {"rollouts": count, "groups": summarize(rows)}
