from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..protocol.errors import InputError
from .arrow_files import Integers, mapped_table, require_values
from .spec import ProblemSet
from .vocabulary import START, Vocabulary, reads_any_text


@dataclass(frozen=True, eq=False, slots=True)
class Problem:
    task: str
    ground_truth: str
    id: str
    level: str
    # With its start token.
    prompt: Integers
    # With the token that ends it. Only supervised training reads it.
    solution: Integers | None = None


class ProblemMix:
    """The problems in training order. Each set keeps to its share, and repeats only once it is spent.

    Open models get their order from `trainingTurns` in TypeScript. This one stays here, since a spec gives
    weights and is also run with no Node, and a checkpoint resumes only into the same order.
    """

    def __init__(
        self, sets: Sequence[Sequence[Problem]], weights: Sequence[float], count: int, seed: int
    ) -> None:
        self.sets = sets
        random = np.random.default_rng(seed)
        # A set's n-th problem is due at time (n + 1/2) / weight.
        due = (np.arange(count) + 0.5) / np.array(weights)[:, None]
        self.set_of, self.turn_of = np.divmod(np.argsort(due, axis=None, kind="stable")[:count], count)
        self.orders: list[Integers] = [
            np.concatenate([random.permutation(len(problems)) for _ in range(count // len(problems) + 1)])
            for problems in sets
        ]

    def __getitem__(self, index: int) -> Problem:
        chosen = int(self.set_of[index])
        return self.sets[chosen][int(self.orders[chosen][self.turn_of[index]])]


def problem_of_row(row: dict[str, Any], vocabulary: Vocabulary, context: int) -> Problem | None:
    """None unless the model can read the prompt, and has room to write the row's solution after it."""
    if reads_any_text(vocabulary.tokens):
        from .text_rows import encode_row

        prompt, needed = encode_row(row, vocabulary)
    else:
        words, solution = row["prompt"][0]["content"].split(), row["solution"].split()
        if not vocabulary.ids.keys() >= {*words, *solution}:
            return None
        prompt, needed = [START, *map(vocabulary.ids.__getitem__, words)], len(solution)
    if len(prompt) + max(1, needed) > context:
        return None
    truth, info = row["reward_model"]["ground_truth"], row["extra_info"]
    return Problem(row["data_source"], truth, info["id"], info["level"], np.array(prompt, np.int32))


def read_problems(
    wanted: ProblemSet, vocabulary: Vocabulary, context: int, *, solved: bool = False
) -> list[Problem]:
    """Checks every prompt now, so that none stops a run half way."""
    taken: Counter[tuple[str, str]] = Counter()
    problems = [
        problem
        for path in wanted.files
        for problem in _read_file(path, wanted, taken, vocabulary, context, solved)
    ]
    missing = [level for level in wanted.levels or () if all(level != found for _, found in taken)]
    if missing or not problems:
        what = f"`{missing[0]}` problems" if missing else "problems"
        raise InputError("bad_file", f"There are no {what} in {', '.join(map(str, wanted.files))}.")
    return problems


def _read_file(
    path: Path,
    wanted: ProblemSet,
    taken: Counter[tuple[str, str]],
    vocabulary: Vocabulary,
    context: int,
    solved: bool,
) -> list[Problem]:
    with mapped_table(path, "problem", ("data_source", "prompt", "reward_model", "extra_info")) as table:

        def texts(column: pa.ChunkedArray, name: str) -> pa.ChunkedArray:
            return require_values(column, name, path).cast(pa.large_string())

        tasks = texts(table["data_source"], "data_source").to_pylist()
        levels = texts(pc.struct_field(table["extra_info"], "level"), "extra_info.level").to_pylist()
        rows = []
        for row, group in enumerate(zip(tasks, levels, strict=True)):
            if (wanted.levels is None or group[1] in wanted.levels) and taken[group] != wanted.limit:
                taken[group] += 1
                rows.append(row)
        if not rows:
            return []
        kept = table.take(rows)
        ids = texts(pc.struct_field(kept["extra_info"], "id"), "extra_info.id").to_pylist()
        truths = texts(
            pc.struct_field(kept["reward_model"], "ground_truth"), "reward_model.ground_truth"
        ).to_pylist()
        if reads_any_text(vocabulary.tokens):
            from .text_rows import encode_rows

            encoded = encode_rows(kept, vocabulary, context, path, solved=solved)
        else:
            prompts = texts(pc.struct_field(pc.list_element(kept["prompt"], 0), "content"), "prompt")
            encoded = [
                (ids, None) for ids in _encode(prompts.combine_chunks(), rows, vocabulary, context, path)
            ]
    return [
        Problem(tasks[row], truth, problem_id, levels[row], *tokens)
        for row, truth, problem_id, tokens in zip(rows, truths, ids, encoded, strict=True)
    ]


def _encode(
    prompts: pa.Array, rows: list[int], vocabulary: Vocabulary, context: int, path: Path
) -> list[Integers]:
    words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(prompts))
    ids = pc.index_in(words.flatten(), pa.array(vocabulary.tokens, pa.large_string()))
    lengths = pc.list_value_length(words).to_numpy()
    ends = np.cumsum(lengths)
    if ids.null_count:
        first = pc.index(ids.is_null(), True).as_py()
        raise InputError(
            "vocabulary_mismatch",
            f"Row {rows[np.searchsorted(ends, first, 'right')] + 1} of {path} has "
            f"`{words.flatten()[first]}` in its prompt, which the tokenizer lacks. "
            "Use trace problems from the dataset that the model was pretrained on.",
        )
    longest = int(lengths.argmax())
    if lengths[longest] + 1 >= context:
        raise InputError(
            "prompt_too_long",
            f"Row {rows[longest] + 1} of {path} has a prompt of {lengths[longest] + 1} tokens, "
            f"which leaves no room to write in the model's context of {context}. "
            "Pretrain with a larger model.context, or use smaller problems.",
        )
    with_starts = np.insert(ids.to_numpy(), ends - lengths, START)
    return np.split(with_starts, np.cumsum(lengths + 1)[:-1])
