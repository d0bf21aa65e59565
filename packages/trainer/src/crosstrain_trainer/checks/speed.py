"""The trainer's speed beside Hugging Face's GPT-2 of the same size, where transformers is installed.

Both run in one process on the same made-up tokens, in turns, so that a busy machine slows them alike.
Time is CPU time of one thread on a CPU, and wall time on a GPU. When ours is compiled, so is their training.
"""

import argparse
import importlib
import importlib.util
import itertools
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch

from ..gpt.loop import take_step
from ..gpt.model import Gpt
from ..gpt.optimizer import Optimizer
from ..gpt.pretrain import Pretraining
from ..gpt.problems import Problem
from ..gpt.sampler import Request, Sampler
from ..gpt.spec import ModelSize, PretrainSpec, RolloutSettings
from ..gpt.vocabulary import PAD, START
from ..protocol.hardware import Hardware
from ..protocol.runtime import Runtime, start_runtime
from . import toy
from .sft_speed import sft_contenders

SIZE = ModelSize()
BATCH_TOKENS = {"cuda": 262_144, "cpu": 4096}
PROMPTS, SAMPLES, PROMPT_TOKENS = 16, 16, 40
PRODUCT_SIDE = {"cuda": 8192, "cpu": 1024}
NEW_TOKENS = {"cuda": 192, "cpu": 64}

# Forward and backward, a weight is multiplied and added three times for a token. Attention is not counted.
OPERATIONS_A_TOKEN = 6 * SIZE.width * (12 * SIZE.layers * SIZE.width + SIZE.vocabulary)
THEIRS, PRODUCTS = "Hugging Face", "bare matrix products"

# Does one round of work, and returns how many tokens that was.
Work = Callable[[], float]
Figure = dict[str, Any]


def _our_training(corpus: Path, attention: Literal["document", "row"], runtime: Runtime) -> Work:
    batch_tokens = BATCH_TOKENS[runtime.device.type]
    spec = PretrainSpec(
        out=corpus, tokenizer=corpus, train=(corpus,), batch_tokens=batch_tokens, attention=attention
    )
    model = runtime.place(Gpt(SIZE, toy.numbered_vocabulary(SIZE.vocabulary)).initialize(0))
    objective = Pretraining(spec, model, runtime)
    optimizer = Optimizer(model, spec.optimizer, spec.steps, objective.reader.network)
    steps = itertools.count()

    def work() -> float:
        # Only tokens with a loss count here, while Hugging Face's rows are full and count whole.
        totals = [
            take_step(model, objective, optimizer, runtime, next(steps)) for _ in range(_steps(runtime))
        ]
        return float(torch.stack(totals)[:, 1].sum())

    return work


def _steps(runtime: Runtime) -> int:
    return 10 if runtime.on_gpu else 1


def _their_model(size: ModelSize, runtime: Runtime) -> Any:
    transformers = importlib.import_module("transformers")
    config = transformers.GPT2Config(
        vocab_size=size.vocabulary,
        n_positions=size.context,
        n_embd=size.width,
        n_layer=size.layers,
        n_head=size.heads,
        resid_pdrop=0.0,
        embd_pdrop=0.0,
        attn_pdrop=0.0,
        bos_token_id=START,
        eos_token_id=None,
        pad_token_id=PAD,
    )
    return transformers.GPT2LMHeadModel(config).to(runtime.device)


def _their_training(documents: list[list[int]], runtime: Runtime) -> Work:
    batch_tokens = BATCH_TOKENS[runtime.device.type]
    stream = [token for document in documents for token in (START, *document)]
    rows = torch.tensor(stream[:batch_tokens], device=runtime.device).view(-1, SIZE.context)
    model = _their_model(SIZE, runtime).train()
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    forward = torch.compile(model) if runtime.compile else model

    def work() -> float:
        for _ in range(_steps(runtime)):
            optimizer.zero_grad()
            with torch.autocast(runtime.device.type, torch.bfloat16, runtime.precision == torch.bfloat16):
                loss = forward(rows, labels=rows, use_cache=False).loss
            loss.backward()
            optimizer.step()
        return _steps(runtime) * rows.numel()

    return work


def _bare_products(runtime: Runtime) -> Work:
    """Large square products, counted as the tokens whose training would take as many operations."""
    side = PRODUCT_SIDE[runtime.device.type]
    matrix = torch.randn(side, side, device=runtime.device).to(runtime.precision)

    def work() -> float:
        for _ in range(10):
            torch.mm(matrix, matrix)
        return 10 * 2 * side**3 / OPERATIONS_A_TOKEN

    return work


def _our_sampling(problems: list[Problem], runtime: Runtime) -> Work:
    """With random weights, samples part at once, so this gains nothing from shared beginnings."""
    settings = RolloutSettings(max_new_tokens=NEW_TOKENS[runtime.device.type], stop_tokens=())
    model = runtime.place(toy.random_model(SIZE, SIZE.vocabulary))
    requests = [
        Request(problem, (index, n)) for index, problem in enumerate(problems) for n in range(SAMPLES)
    ]
    sampler = Sampler(model, settings, runtime, rows=len(requests), scorer=toy.never_settled, long_lived=True)
    return lambda: sum(len(rollout.tokens) for rollout in sampler.sample(requests))


def _their_sampling(problems: list[Problem], runtime: Runtime) -> Work:
    model = _their_model(SIZE, runtime).to(runtime.precision).eval()
    prompts = torch.from_numpy(np.stack([problem.prompt for problem in problems])).to(runtime.device)
    options = {"do_sample": True, "top_k": 0, "num_return_sequences": SAMPLES}

    def work() -> float:
        mask, limit = torch.ones_like(prompts), NEW_TOKENS[runtime.device.type]
        written = model.generate(prompts, attention_mask=mask, max_new_tokens=limit, **options)
        return float(written[:, PROMPT_TOKENS:].numel())

    return work


def _compare(
    title: str, ours: dict[str, Work], yardsticks: dict[str, Work], runtime: Runtime, rounds: int
) -> list[Figure]:
    def now() -> float:
        if not runtime.on_gpu:
            return time.process_time()
        torch.cuda.synchronize()
        return time.perf_counter()

    contenders = ours | yardsticks
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(1 + rounds):
        for name, work in contenders.items():
            start = now()
            rates[name].append(work() / (now() - start))
    medians = {name: statistics.median(after_warm_up) for name, (_, *after_warm_up) in rates.items()}
    unit = "tokens/s" if runtime.on_gpu else "tokens/CPU-s"
    figures = [{"name": f"{title}, {name}", "value": rate, "unit": unit} for name, rate in medians.items()]
    for yardstick, name in itertools.product(yardsticks, ours):
        ratio = medians[name] / medians[yardstick]
        figures.append({"name": f"{title}, {name}", "value": ratio, "unit": f"times {yardstick}"})
    return figures


def compare_sft(runtime: Runtime, rounds: int) -> list[Figure]:
    has_peer = importlib.util.find_spec("transformers") is not None
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = sft_contenders(Path(folder), runtime, _their_model if has_peer else None)
    return _compare("sft", {"short rows": ours}, {THEIRS: theirs} if theirs else {}, runtime, rounds)


def run_benchmark(runtime: Runtime, rounds: int) -> list[Figure]:
    has_peer = importlib.util.find_spec("transformers") is not None
    documents = toy.random_documents(20_000, SIZE.vocabulary, SIZE.context)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, toy.CORPUS_FILE)
        toy.write_arrow(corpus, [{"tokens": tokens} for tokens in documents])
        ours = {
            "whole rows": _our_training(corpus, "row", runtime),
            "by document": _our_training(corpus, "document", runtime),
        }
    yardsticks = {THEIRS: _their_training(documents, runtime)} if has_peer else {}
    figures = _compare("training", ours, yardsticks | {PRODUCTS: _bare_products(runtime)}, runtime, rounds)
    problems = toy.random_problems([PROMPT_TOKENS] * PROMPTS, SIZE.vocabulary)
    yardsticks = {THEIRS: _their_sampling(problems, runtime)} if has_peer else {}
    ours = {"sampler": _our_sampling(problems, runtime)}
    return figures + _compare("RL batch", ours, yardsticks, runtime, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m crosstrain_trainer.checks.speed", description=__doc__)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="cpu")
    parser.add_argument(
        "--compile", action=argparse.BooleanOptionalAction, default=True, help="compile both sides"
    )
    arguments = parser.parse_args()
    with start_runtime(Hardware(device=arguments.device, compile=arguments.compile, threads=1)) as runtime:
        # Enough rounds of SFT for the median to be that of a model which has learnt its task.
        for figure in [*run_benchmark(runtime, rounds=5), *compare_sft(runtime, rounds=15)]:
            print(json.dumps(figure))


if __name__ == "__main__":
    main()
