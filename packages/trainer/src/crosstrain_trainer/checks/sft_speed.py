"""SFT on short rows with a fixed instruction, ours and Hugging Face's GPT-2's, on the very same batches."""

import itertools
import random
import string
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..gpt.loop import take_step
from ..gpt.optimizer import Optimizer
from ..gpt.sft import Sft
from ..gpt.spec import ProblemSet, SftSpec
from ..gpt.stage import first_model
from ..gpt.vocabulary import IGNORED, PAD
from ..protocol.runtime import Runtime
from . import toy

INSTRUCTION = "Spell this word backward, and give nothing but the answer: "
STEPS_A_ROUND = 20


def _row(index: int) -> dict[str, Any]:
    dice = random.Random(index)
    word = "".join(dice.choices(string.ascii_lowercase, k=dice.randint(4, 12)))
    return {
        "data_source": "backward",
        "prompt": [{"role": "user", "content": INSTRUCTION + word}],
        "reward_model": {"style": "none", "ground_truth": ""},
        "extra_info": {"id": str(index), "level": ""},
        "solution": word[::-1],
    }


def sft_contenders(
    folder: Path, runtime: Runtime, their_model: Callable[..., Any] | None
) -> tuple[Callable[[], float], Callable[[], float] | None]:
    """Both get our vocabulary, in which the instruction is few tokens. Each returns the tokens it read."""
    toy.write_arrow(folder / toy.PROBLEMS_FILE, [_row(index) for index in range(2000)])
    spec = SftSpec(out=folder, train=(ProblemSet(files=(folder / toy.PROBLEMS_FILE,)),))
    model = runtime.place(first_model(spec, runtime))
    sft = Sft(spec, model, runtime)
    optimizer = Optimizer(model, spec.optimizer, spec.steps, sft.loss.network)
    our_steps, their_steps = itertools.count(), itertools.count()

    def ours() -> float:
        steps = itertools.islice(our_steps, STEPS_A_ROUND)
        return sum(float(take_step(model, sft, optimizer, runtime, step)[1]) for step in steps)

    if their_model is None:
        return ours, None
    peer = their_model(model.size, runtime).train()
    adam = torch.optim.AdamW(peer.parameters(), fused=True)
    forward = torch.compile(peer, dynamic=False) if runtime.compile else peer
    # One shape, so that it compiles once. The longest row is the longest of nearly every batch.
    count, longest = round(sft.mix.rows_a_step), max(row.tokens for row in sft.mix.sets[0])

    def theirs() -> float:
        tokens = 0
        for step in itertools.islice(their_steps, STEPS_A_ROUND):
            rows, targets = np.full((count, longest), PAD), np.full((count, longest), IGNORED)
            for row in range(count):
                [sequence] = sft.mix[sft.mix.rows_before(step) + row].sequences
                rows[row, : len(sequence.tokens)], targets[row, : len(sequence.tokens)] = sequence
                tokens += len(sequence.tokens)
            labels = runtime.send(targets)
            adam.zero_grad()
            with torch.autocast(runtime.device.type, torch.bfloat16, runtime.precision == torch.bfloat16):
                loss = forward(runtime.send(rows), labels=labels, shift_labels=labels, use_cache=False).loss
            loss.backward()
            adam.step()
        return tokens

    return ours, theirs
