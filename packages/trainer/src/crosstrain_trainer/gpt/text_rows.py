"""Problem rows as plain text, for a model with a fitted vocabulary."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..protocol.errors import InputError
from .arrow_files import Integers, mapped_table, require_values
from .spec import ProblemSet
from .text_vocabulary import Example, TextVocabulary, fit_vocabulary
from .vocabulary import REPLY, START, Vocabulary

# Of each problem set: enough to tell its wording from its data.
FITTED_ROWS = 1000


def _joined(messages: list[dict[str, str]]) -> str:
    return "\n\n".join(message["content"] for message in messages)


def read_examples(table: pa.Table, path: Path) -> list[Example]:
    prompts = require_values(table["prompt"], "prompt", path).to_pylist()
    solutions = table["solution"].to_pylist() if "solution" in table.column_names else [""] * len(prompts)
    return [(_joined(prompt), solution or "") for prompt, solution in zip(prompts, solutions, strict=True)]


def _spread_examples(files: Sequence[Path]) -> list[Example]:
    """Evenly spaced, since a file may be ordered by level."""
    examples = []
    for path in files:
        with mapped_table(path, "problem", ("prompt",)) as table:
            count = min(len(table), -(-FITTED_ROWS // len(files)))
            examples += read_examples(table.take(np.arange(count) * len(table) // max(1, count)), path)
    return examples


@cache
def _fit(sets: frozenset[tuple[Path, ...]]) -> TextVocabulary:
    return fit_vocabulary([_spread_examples(files) for files in sets])


def fit_to(sets: Sequence[ProblemSet]) -> TextVocabulary:
    return _fit(frozenset(wanted.files for wanted in sets))


def encode_row(row: dict[str, Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
    """Its prompt, and how many tokens its solution takes with the one that ends it."""
    assert isinstance(vocabulary, TextVocabulary)
    question, solution = vocabulary.encode([_joined(row["prompt"]), row["solution"]])
    return [START, *question, REPLY], len(solution) + 1


def encode_rows(
    table: pa.Table, vocabulary: Vocabulary, context: int, path: Path, *, solved: bool
) -> list[tuple[Integers, Integers | None]]:
    """Prompts, and solutions if `solved`. None is cut short, since its question or its answer would go."""
    assert isinstance(vocabulary, TextVocabulary)
    questions, solutions = zip(*read_examples(table, path), strict=True)
    tasks = table["data_source"].to_pylist()
    if solved and (
        lacking := [task for task, text in zip(tasks, solutions, strict=True) if not text.strip()]
    ):
        raise InputError(
            "bad_file",
            f"{len(lacking)} of the {len(tasks)} rows of {lacking[0]} have no solution to learn from. "
            "Give each row the text of a whole reply as its `solution`.",
        )
    prompts = [np.array([START, *ids, REPLY], np.int32) for ids in vocabulary.encode(questions)]
    # A start token ends a reply.
    replies = [np.array([*ids, START], np.int32) for ids in vocabulary.encode(solutions if solved else ())]
    lengths = np.array([len(prompt) for prompt in prompts]) + ([len(reply) for reply in replies] or 1)
    if lengths.max() > context:
        raise InputError(
            "prompt_too_long",
            f"A prompt of {tasks[lengths.argmax()]} takes {lengths.max()} tokens with "
            f"{'its solution' if solved else 'one token of reply'}, and the model's context is {context}. "
            f"{(lengths > context).sum()} of {len(lengths)} rows do not fit, and none is cut short: "
            "raise the model's context, or use smaller problems.",
        )
    return [(prompt, replies[row] if solved else None) for row, prompt in enumerate(prompts)]
