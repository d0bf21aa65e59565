from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..protocol.files import versioned, write_atomic
from ..protocol.progress import Progress
from ..protocol.runtime import Runtime
from ..protocol.solution_losses import write_solution_losses
from .losses import SequenceLoss
from .model import Gpt
from .native.network import native_network
from .probes import answer_probes, read_probes
from .problems import Problem, read_problems
from .sampler import Request, Sampler
from .spec import EvaluateSpec, ProblemSet, Purpose, RolloutSettings
from .summary import Row, rollout_row, summarize

ROLLOUTS_FILE, LOSSES_FILE = "rollouts.jsonl", "losses.jsonl"
ROWS_AT_ONCE = {"cuda": 1024, "cpu": 256}
# A context that has to grow gets this much more, for replies that are longer than the solutions.
SPARE_CONTEXT = 128


def read_sets(
    sets: Sequence[ProblemSet], settings: RolloutSettings, model: Gpt, purpose: Purpose
) -> list[list[Problem]]:
    """It lengthens the model's context where the rows need that and the settings allow it."""
    context, most = model.stored_size.context, settings.max_context
    found = [read_problems(wanted, model.vocabulary, context, purpose, most) for wanted in sets]
    needed = max(
        (len(each.prompt) + each.reply_tokens for rows in found for each in rows if not each.is_plain_text),
        default=0,
    )
    if most and needed > context:
        model.lengthen(max(model.size.context, min(most, needed + SPARE_CONTEXT)))
    return found


def sampler_for(
    problems: Iterable[Problem], settings: RolloutSettings, model: Gpt, runtime: Runtime, **options: Any
) -> Sampler:
    if settings.fit_solutions and settings.max_new_tokens:
        replies = (problem.reply_tokens for problem in problems if problem.is_scored)
        settings = replace(settings, max_new_tokens=max(settings.max_new_tokens, max(replies, default=0)))
    return Sampler(model, settings, runtime, **options)


def roll_out(
    sampler: Sampler,
    problems: Sequence[Problem],
    runtime: Runtime,
    *,
    samples: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
    limit_of: Callable[[Problem], int | None] = lambda _: None,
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
            Request(problems[index], None if sample < 0 else (seed, index, sample), limit_of(problems[index]))
            for index, sample in part
        ]
        for (index, sample), rollout in zip(part, sampler.sample(requests), strict=True):
            rows[index, sample] = rollout_row(rollout, None if sample < 0 else sample)
        if progress:
            progress.show(len(rows) * progress.steps // len(wanted), {})
    merged = {key: row for share in runtime.gather(rows) for key, row in share.items()}
    return [merged[key] for key in sorted(merged)]


def _read(spec: EvaluateSpec, model: Gpt, purpose: Purpose) -> list[Problem]:
    return [problem for found in read_sets(spec.problems, spec, model, purpose) for problem in found]


def measure_loss(spec: EvaluateSpec, model: Gpt, runtime: Runtime) -> dict[str, Any]:
    """A row that repeats, or that two sets share, counts once."""
    distinct: dict[tuple[str, str], Problem] = {}
    for problem in _read(spec, model, "measure"):
        distinct.setdefault((problem.task, problem.id), problem)
    problems = list(distinct.values())
    progress = Progress(spec.stage, 0, len(problems), runtime.device.type, silent=runtime.silent)
    bits = SequenceLoss(model, native_network(model, runtime), runtime).bits(problems)
    progress.show(len(problems), {})
    if runtime.leads:
        lines = (
            versioned(
                {"data_source": each.task, "id": each.id, "bits": round(its, 4), "bytes": each.learnt_bytes}
            )
            for each, its in zip(problems, bits, strict=True)
        )
        write_atomic(spec.out / LOSSES_FILE, "".join(lines).encode())
    return {"tokens": sum(problem.tokens for problem in problems)}


def evaluate(spec: EvaluateSpec, model: Gpt, runtime: Runtime) -> dict[str, Any]:
    if spec.metric == "loss":
        return measure_loss(spec, model, runtime)
    solved = _read(spec, model, "measure") if spec.solution_losses else []
    problems = _read(spec, model, "answer")
    probes = read_probes(spec.probes) if spec.probes else None
    count = len(problems) * (1 + spec.samples)
    sampler = sampler_for(problems, spec, model, runtime, rows=min(count, ROWS_AT_ONCE[runtime.device.type]))
    progress = Progress(spec.stage, 0, count, runtime.device.type, silent=runtime.silent)
    rows = roll_out(sampler, problems, runtime, samples=spec.samples, seed=spec.seed, progress=progress)
    if runtime.leads:
        write_atomic(spec.out / ROLLOUTS_FILE, "".join(map(versioned, rows)).encode())
        if solved:
            losses = zip(solved, SequenceLoss(model, sampler.network, runtime).nats(solved), strict=True)
            write_solution_losses(
                spec.out, ((each.task, each.id, nats[-each.reply_tokens :].tolist()) for each, nats in losses)
            )
        if probes is not None:
            answer_probes(probes, spec, model, runtime)
    return {"rollouts": count, "groups": summarize(rows)}
