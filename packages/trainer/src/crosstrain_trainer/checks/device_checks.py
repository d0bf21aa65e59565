"""Each check runs the GPU's code path on the given device, and compares it with plain float32 on the CPU.

A check returns what it measured, or raises `Mismatch`.
"""

import copy
import dataclasses
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..gpt.attention import read_rows
from ..gpt.judge import Rollout
from ..gpt.loop import take_step
from ..gpt.model import Gpt
from ..gpt.optimizer import Optimizer
from ..gpt.policy_gradient import reinforce
from ..gpt.pretrain import Pretraining
from ..gpt.sampler import Request, Sampler
from ..gpt.spec import ModelSize, OptimizerSettings, PretrainSpec, ProblemSet, RlSpec, RolloutSettings
from ..gpt.stage import run_stage
from ..protocol.files import read_json_object
from ..protocol.run_folder import MODEL_FILE, RESULT_FILE
from ..protocol.runtime import Runtime
from . import toy

CPU = Runtime(torch.device("cpu"))
CONTEXT = 512
TOKENS = 101
# The longest prompt outgrows the shortest window half way.
PROMPT_LENGTHS = (3, 40, 41, 235)
ROLLOUTS = RolloutSettings(max_new_tokens=40, stop_tokens=("3", "4", "5"))


class Mismatch(Exception):
    pass


def _at_most(what: str, value: float, limit: float) -> str:
    finding = f"{what}: {value:.2g} (limit {limit:g})"
    if not value <= limit:
        raise Mismatch(finding)
    return finding


def _gradient_gap(model: Gpt, reference: Gpt) -> float:
    """The largest relative error of any weight's gradient. NaN if one is."""
    gaps = []
    for weight, expected in zip(model.parameters(), reference.parameters(), strict=True):
        assert weight.grad is not None and expected.grad is not None
        gaps.append((weight.grad.cpu() - expected.grad).norm() / expected.grad.norm())
    return float(torch.stack(gaps).max())


def _pair(runtime: Runtime) -> tuple[Gpt, Gpt]:
    """The paper's width decides a GPU's kernels. Most CPUs only emulate bfloat16, so they get less."""
    size = ModelSize(layers=2, width=192 if runtime.on_gpu else 32, context=CONTEXT)
    reference = toy.random_model(size, TOKENS)
    return runtime.place(copy.deepcopy(reference)), reference


def _requests() -> list[Request]:
    problems = toy.random_problems(PROMPT_LENGTHS, TOKENS)
    return [Request(p, (index, n) if n else None) for index, p in enumerate(problems) for n in range(4)]


def _sampler(model: Gpt, runtime: Runtime) -> Sampler:
    fixed = runtime is not CPU
    return Sampler(
        model, ROLLOUTS, runtime, rows=20, scorer=toy.never_settled, fixed_shapes=fixed, long_lived=True
    )


def pretraining_matches(runtime: Runtime) -> str:
    """Packed rows, the compiled loss and the optimiser, with any wait for the GPU an error."""
    model, reference = _pair(runtime)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, toy.CORPUS_FILE)
        toy.write_arrow(corpus, [{"tokens": tokens} for tokens in toy.random_documents(500, TOKENS, CONTEXT)])
        settings = OptimizerSettings(warmup_steps=0)
        spec = PretrainSpec(
            out=corpus, tokenizer=corpus, train=(corpus,), batch_tokens=1024, optimizer=settings
        )
        tested = (model, Pretraining(spec, model, runtime), Optimizer(model, settings, spec.steps), runtime)
        plain = (
            reference,
            Pretraining(spec, reference, CPU),
            Optimizer(reference, settings, spec.steps),
            CPU,
        )
    totals, expected = [take_step(*tested, 0)], [take_step(*plain, 0)]
    gradients = _at_most("gradient error", _gradient_gap(model, reference), 0.08)
    if runtime.on_gpu:
        torch.cuda.set_sync_debug_mode("error")
    try:
        totals += [take_step(*tested, step) for step in range(1, 4)]
    finally:
        if runtime.on_gpu:
            torch.cuda.set_sync_debug_mode("default")
    expected += [take_step(*plain, step) for step in range(1, 4)]
    gap = (torch.stack(totals).cpu() / torch.stack(expected) - 1).abs().max()
    return f"{gradients}; {_at_most('loss error over 4 steps', float(gap), 0.005)}"


def decoding_matches(runtime: Runtime) -> str:
    """In float32 the graph must write the CPU's very tokens, also after the weights have changed."""
    runtime = dataclasses.replace(runtime, precision=torch.float32, compile=False)
    model, reference = _pair(runtime)
    tested, plain, requests = _sampler(model, runtime), _sampler(reference, CPU), _requests()
    differing = 0
    for count in len(requests), 6:
        pairs = zip(tested.sample(requests[-count:]), plain.sample(requests[-count:]), strict=True)
        differing += sum(ours.tokens != theirs.tokens for ours, theirs in pairs)
        for changed in model, reference:
            changed.head.detach().neg_()
    # A draw can fall within rounding error of the line between two tokens.
    return _at_most("rollouts that differ, of 22", differing, 2)


@torch.no_grad()
def _reference_logits(reference: Gpt, rollout: Rollout) -> Tensor:
    row = torch.tensor([[*rollout.problem.prompt.tolist(), *rollout.tokens[:-1]]])
    return reference.logits(read_rows(reference, [row]))[-len(rollout.tokens) :]


def fast_decoding_is_close(runtime: Runtime) -> str:
    """Compiled and in bfloat16, each greedy token must be nearly the best of a full forward pass."""
    model, reference = _pair(runtime)
    shortfalls = []
    for rollout in _sampler(model, runtime).sample([r for r in _requests() if r.seed is None]):
        logits = _reference_logits(reference, rollout)
        shortfalls.append(logits.amax(1) - logits[torch.arange(len(logits)), torch.tensor(rollout.tokens)])
    return _at_most("largest shortfall in logits", float(torch.cat(shortfalls).max()), 0.15)


def policy_gradient_matches(runtime: Runtime) -> str:
    model, reference = _pair(runtime)
    rollouts = _sampler(reference, CPU).sample(_requests())
    weighted = {rollout: 0.5 - index % 2 for index, rollout in enumerate(rollouts)}
    reinforce(model, weighted, 1.0, 2048, runtime)
    reinforce(reference, weighted, 1.0, 512, CPU)
    return _at_most("gradient error", _gradient_gap(model, reference), 0.08)


def reinforcement_learns(runtime: Runtime) -> str:
    """Whole stages, with the real verifier, on a task that starts as a coin flip."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        toy.write_coin_flip_dataset(folder)
        problems = (ProblemSet(files=(folder / toy.PROBLEMS_FILE,)),)
        common: dict[str, Any] = {"tokenizer": folder / toy.TOKENIZER_FILE, "device": runtime.device.type}
        base = PretrainSpec(
            out=folder / "base",
            train=(folder / toy.CORPUS_FILE,),
            model=ModelSize(layers=2, width=32, vocabulary=32, context=32),
            steps=400,
            batch_tokens=512,
            **common,
        )
        rl = RlSpec(
            out=folder / "rl",
            from_=base.out / MODEL_FILE,
            train=problems,
            steps=60,
            prompts=12,
            samples=8,
            optimizer=OptimizerSettings(matrix_rate=0.01, head_rate=0.004),
            **common,
        )
        for spec in base, rl:
            run_stage(spec, silent=True)
        accuracy = read_json_object(rl.out / RESULT_FILE)["metrics"]["train/accuracy"]
    return _at_most("share unsolved, from a half", 1 - accuracy, 0.1)


CHECKS: tuple[Callable[[Runtime], str], ...] = (
    pretraining_matches,
    decoding_matches,
    fast_decoding_is_close,
    policy_gradient_matches,
    reinforcement_learns,
)
