"""What an `sft` or `rl` stage reads, worked out without PyTorch: for `--dry-run` and `export mix`."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ..protocol.files import versioned, write_atomic
from .mixer import ProblemMix, sft_mix
from .problems import Problem
from .spec import RowsSpec
from .vocabulary import IGNORED, Vocabulary


def _example(problem: Problem, vocabulary: Vocabulary, *, is_learnt: bool) -> list[dict[str, Any]]:
    if not is_learnt:
        return [{"text": vocabulary.spell(problem.prompt.tolist()), "isLearnt": False}]
    tokens, targets = problem.sequences[0]
    marked = zip([*tokens.tolist(), int(targets[-1])], [False, *(targets != IGNORED).tolist()], strict=True)
    return [
        {"text": vocabulary.spell([token for token, _ in run]), "isLearnt": learnt}
        for learnt, run in groupby(marked, key=lambda pair: pair[1])
    ]


def _piece_text(piece: Problem, vocabulary: Vocabulary) -> str:
    return vocabulary.words(piece.sequences[0].targets.tolist())[0]


def write_report(spec: RowsSpec, sets: Sequence[Sequence[Problem]], vocabulary: Vocabulary) -> None:
    weights, is_sft = [wanted.weight for wanted in spec.train], spec.method == "sft"
    if is_sft:
        context = spec.model.context
        mix = sft_mix(
            sets, weights, steps=spec.steps, batch_tokens=spec.batch_tokens, context=context, seed=spec.seed
        )
    else:
        mix = ProblemMix(sets, weights, spec.steps, spec.prompts, spec.seed)
    turns = np.bincount(mix.set_of, minlength=len(sets))
    sources = [
        {
            "example": _example(problems[0], vocabulary, is_learnt=is_sft),
            "tokens": sum(problem.tokens if is_sft else len(problem.prompt) for problem in problems),
            # In whole rows, of which a long text's pieces are parts.
            "rowsRead": round(int(count) * len(problems) / len(pieces), 4),
        }
        for problems, pieces, count in zip(sets, mix.sets, turns, strict=True)
    ]
    read = [(int(mix.set_of[turn]), mix[turn]) for turn in range(mix.rows_before(spec.listed_steps))]
    rows = [
        [index, each.row, _piece_text(each, vocabulary) if each.is_piece else None] for index, each in read
    ]
    write_atomic(spec.report, versioned({"sources": sources, "rows": rows}).encode())
