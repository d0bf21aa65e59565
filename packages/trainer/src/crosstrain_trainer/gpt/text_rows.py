"""Chats and plain texts as tokens, for a model with a fitted vocabulary."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..protocol.errors import InputError
from ..protocol.horizon import tokens_within, whole_solution
from .arrow_files import Integers, mapped_table, require_values
from .sequences import LabelledSequence, Round, chat_prompt, chat_sequences, text_pieces
from .spec import ProblemSet, Purpose
from .text_vocabulary import Example, TextVocabulary, fit_vocabulary
from .vocabulary import Vocabulary

# Of each problem set: enough to tell its wording from its data.
FITTED_ROWS = 1000
# A long plain text is fitted as rows of this many characters.
FITTED_CHARACTERS = 1000


class EncodedRow(NamedTuple):
    prompt: Integers
    # Empty for a row with no solution.
    sequences: tuple[LabelledSequence, ...]
    # Of the last reply, with its end.
    reply_tokens: int
    # Of the text that the loss falls on, in UTF-8.
    learnt_bytes: int


def turns_of(messages: list[dict[str, str]], solution: str) -> Example:
    """Questions and replies in turn. A question is every message since the last reply, system ones too."""
    texts: list[str] = []
    question: list[str] = []
    for message in messages:
        if message["role"] == "assistant":
            texts += ["\n\n".join(question), message["content"]]
            question = []
        else:
            question.append(message["content"])
    return (*texts, "\n\n".join(question), solution)


def is_plain_text(example: Example) -> bool:
    return len(example) == 2 and not example[0]


def _solutions(table: pa.Table) -> list[dict[str, Any]]:
    if "solution" not in table.column_names:
        return [{"solution": ""}] * len(table)
    return list(
        table.select([name for name in ("solution", "horizon") if name in table.column_names]).to_pylist()
    )


def read_examples(table: pa.Table, path: Path) -> list[Example]:
    """Whole, so that a horizon changes neither the vocabulary nor any token before it."""
    prompts = require_values(table["prompt"], "prompt", path).to_pylist()
    return [
        turns_of(prompt, whole_solution(row)) for prompt, row in zip(prompts, _solutions(table), strict=True)
    ]


def _spread(length: int, most: int) -> Integers:
    """Evenly spaced, since a file may be ordered by level."""
    count = min(length, most)
    return np.arange(count) * length // max(1, count)


def _in_parts(example: Example) -> list[Example]:
    if not is_plain_text(example):
        return [example]
    text = example[1]
    return [("", text[start : start + FITTED_CHARACTERS]) for start in range(0, len(text), FITTED_CHARACTERS)]


def _fitted_examples(files: Sequence[Path]) -> list[Example]:
    examples, most = [], -(-FITTED_ROWS // len(files))
    for path in files:
        with mapped_table(path, "problem", ("prompt",)) as table:
            rows = read_examples(table.take(_spread(len(table), most)), path)
        parts = [part for row in rows for part in _in_parts(row)]
        examples += [parts[index] for index in _spread(len(parts), most)]
    return examples


@cache
def _fit(sets: frozenset[tuple[Path, ...]]) -> TextVocabulary:
    return fit_vocabulary([_fitted_examples(files) for files in sets])


def fit_to(sets: Sequence[ProblemSet]) -> TextVocabulary:
    return _fit(frozenset(wanted.files for wanted in sets))


@cache
def is_surely_learnable(path: Path, context: int) -> bool:
    """Without a vocabulary: every row has a solution, and would fit even at a token a byte."""
    with mapped_table(path, "problem", ("prompt",)) as table:
        if len(table) == 0 or "solution" not in table.column_names or "horizon" in table.column_names:
            return False
        prompts = require_values(table["prompt"], "prompt", path).combine_chunks()
        # A message also takes a separator, or the tokens around a reply.
        sizes = pc.binary_length(pc.struct_field(prompts.flatten(), "content")).to_numpy() + 2
        owners = pc.list_parent_indices(prompts).to_numpy()
        solutions = table["solution"].fill_null("")
        lengths = np.bincount(owners, sizes, len(table)) + pc.binary_length(solutions).to_numpy() + 3
        return bool(lengths.max() <= context) and all(map(str.strip, solutions.to_pylist()))


def _rounds(examples: Sequence[Example], vocabulary: Vocabulary) -> list[list[Round]]:
    assert isinstance(vocabulary, TextVocabulary)
    texts = iter(vocabulary.encode(chain.from_iterable(examples)))
    pairs = zip(texts, texts, strict=True)
    return [list(islice(pairs, len(example) // 2)) for example in examples]


def _encode(vocabulary: Vocabulary, text: str) -> list[int]:
    return _rounds([("", text)], vocabulary)[0][0][1]


def encode_row(row: dict[str, Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
    """Its prompt, and how many tokens its solution takes with the one that ends it."""
    [rounds] = _rounds([turns_of(row["prompt"], row["solution"])], vocabulary)
    return chat_prompt(rounds).tolist(), len(rounds[-1][1]) + 1


def encode_rows(
    table: pa.Table,
    path: Path,
    vocabulary: Vocabulary,
    purposes: Sequence[Purpose],
    context: int,
    max_context: int | None,
) -> list[EncodedRow]:
    """No text is dropped. Without a `max_context`, a chat must fit the `context` whole."""
    examples, tasks = read_examples(table, path), table["data_source"].to_pylist()
    is_solved = [bool(example[-1].strip()) for example in examples]
    if lacking := [row for row, solved in enumerate(is_solved) if not solved and purposes[row] != "answer"]:
        raise InputError(
            "bad_file",
            f"{len(lacking)} of the {len(tasks)} rows of {tasks[lacking[0]]} have no solution to "
            f"{'learn from' if purposes[lacking[0]] == 'learn' else 'measure the loss on'}. "
            "Give each row the text of a whole reply as its `solution`.",
        )
    longest = max(context, max_context or 0)
    cuts = _solutions(table) if "horizon" in table.column_names else None
    rows, too_long = [], []
    for row, (example, rounds) in enumerate(zip(examples, _rounds(examples, vocabulary), strict=True)):
        plain = is_plain_text(example)
        prompt, reply_tokens = chat_prompt(rounds), len(rounds[-1][1]) + 1
        question, reply = rounds[-1]
        kept = tokens_within(cuts[row], reply, partial(_encode, vocabulary)) if cuts else None
        if kept is not None:
            rounds[-1] = question, reply[: max(1, kept)]
        if purposes[row] == "answer":
            needed, what = len(prompt) + 1, "one token of reply"
        elif max_context or plain:
            needed, what = max(len(question) for question, _ in rounds) + 3, "one token of reply"
        else:
            needed, what = len(prompt) + len(rounds[-1][1]) + 1, "its solution"
        if needed > longest:
            too_long.append((needed, tasks[row], what))
        elif not is_solved[row]:
            rows.append(EncodedRow(prompt, (), reply_tokens, 0))
        else:
            ends = kept is None
            sequences = (
                text_pieces(rounds[0][1], context, ends=ends)
                if plain
                else chat_sequences(rounds, longest, ends=ends)
            )
            learnt_bytes = sum(len(reply.encode()) for reply in example[1::2])
            rows.append(EncodedRow(prompt, tuple(sequences), reply_tokens, learnt_bytes))
    if too_long:
        needed, task, what = max(too_long)
        raise InputError(
            "prompt_too_long",
            f"A prompt of {task} takes {needed} tokens with {what}, and the model's context is "
            f"{'at most ' if max_context else ''}{longest}. {len(too_long)} of {len(tasks)} rows do not fit, "
            "and none is cut short: raise the base's model.context, or use shorter rows.",
        )
    return rows
