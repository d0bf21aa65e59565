from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..protocol.errors import InputError
from .arrow_files import Integers, mapped_table, require_values
from .sequences import LabelledSequence
from .spec import ProblemSet, Purpose
from .vocabulary import START, Vocabulary


@dataclass(frozen=True, eq=False, slots=True)
class Problem:
    task: str
    ground_truth: str
    id: str
    level: str
    # With its start token.
    prompt: Integers
    # The next three as in `EncodedRow`. A trace problem has none of them.
    sequences: tuple[LabelledSequence, ...] = ()
    reply_tokens: int = 0
    learnt_bytes: int = 0
    is_scored: bool = True
    # Its place among all the rows of its set's files.
    row: int = 0
    # It is a part of that row's long text.
    is_piece: bool = False

    @property
    def tokens(self) -> int:
        return sum(len(each.tokens) for each in self.sequences)

    @property
    def is_plain_text(self) -> bool:
        """Its prompt is the start and reply tokens alone."""
        return len(self.prompt) == 2


def problem_of_row(row: dict[str, Any], vocabulary: Vocabulary, context: int) -> Problem | None:
    """None unless the model can read the prompt, and has room to write the row's solution after it."""
    if vocabulary.reads_any_text:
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
    wanted: ProblemSet,
    vocabulary: Vocabulary,
    context: int,
    purpose: Purpose = "answer",
    max_context: int | None = None,
) -> list[Problem]:
    """Checks every row now, so that none stops a run half way."""
    if purpose == "measure" and not vocabulary.reads_any_text:
        raise InputError("bad_spec", "Loss is measured for a model of text, and this one reads only traces.")
    taken: Counter[tuple[str, str]] = Counter()
    problems: list[Problem] = []
    first_row = 0
    for path in wanted.files:
        with mapped_table(path, "problem", ("data_source", "prompt", "reward_model", "extra_info")) as table:
            if rows := _chosen_rows(table, path, wanted, taken):
                fields = _fields(table.take(rows), path, rows, vocabulary, context, purpose, max_context)
                for row, each in zip(rows, fields, strict=True):
                    problems.append(Problem(*each, row=first_row + row))
            first_row += len(table)
    missing = [level for level in wanted.levels or () if all(level != found for _, found in taken)]
    if missing or not problems:
        what = f"`{missing[0]}` problems" if missing else "problems"
        raise InputError("bad_file", f"There are no {what} in {', '.join(map(str, wanted.files))}.")
    return problems


def _texts(table: pa.Table, name: str, path: Path) -> list[str]:
    column, *fields = name.split(".")
    values = pc.struct_field(table[column], fields) if fields else table[column]
    return list(require_values(values, name, path).cast(pa.large_string()).to_pylist())


def _chosen_rows(
    table: pa.Table, path: Path, wanted: ProblemSet, taken: Counter[tuple[str, str]]
) -> list[int]:
    groups = zip(_texts(table, "data_source", path), _texts(table, "extra_info.level", path), strict=True)
    rows = []
    for row, group in enumerate(groups):
        if (wanted.levels is None or group[1] in wanted.levels) and taken[group] != wanted.limit:
            taken[group] += 1
            rows.append(row)
    return rows


def _fields(
    table: pa.Table,
    path: Path,
    rows: list[int],
    vocabulary: Vocabulary,
    context: int,
    purpose: Purpose,
    max_context: int | None,
) -> list[tuple[str, str, str, str, Integers, tuple[LabelledSequence, ...], int, int, bool]]:
    """Those of each row's `Problem`, up to `is_scored`."""
    names = ("data_source", "reward_model.ground_truth", "extra_info.id", "extra_info.level")
    tasks, truths, ids, levels = (_texts(table, name, path) for name in names)
    labels = list(zip(tasks, truths, ids, levels, strict=True))
    if not vocabulary.reads_any_text:
        prompts = require_values(
            pc.struct_field(pc.list_element(table["prompt"], 0), "content"), "prompt", path
        )
        encoded = _encode(prompts.cast(pa.large_string()).combine_chunks(), rows, vocabulary, context, path)
        return [(*label, prompt, (), 0, 0, True) for label, prompt in zip(labels, encoded, strict=True)]
    from .text_rows import encode_rows

    scored = [reward.get("style") != "none" for reward in table["reward_model"].to_pylist()]
    if purpose == "answer" and not all(scored):
        raise InputError(
            "no_answer",
            f"{scored.count(False)} of the {len(scored)} rows of {tasks[scored.index(False)]} have no "
            "checkable answer, so no reply can be scored. Give the source a scorer, or train on it with sft "
            "and measure it by loss.",
        )
    purposes: list[Purpose] = [
        ("answer" if each else "measure") if purpose == "validate" else purpose for each in scored
    ]
    texts = encode_rows(table, path, vocabulary, purposes, context, max_context)
    return [(*label, *text, each) for label, text, each in zip(labels, texts, scored, strict=True)]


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
