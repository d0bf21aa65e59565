"""Made-up data, so that the checks and the benchmark need no dataset."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from ..gpt.judge import never_settled as never_settled
from ..gpt.model import Gpt
from ..gpt.problems import Problem
from ..gpt.spec import ModelSize
from ..gpt.vocabulary import SPECIAL_TOKENS, START, Vocabulary

TOKENIZER_FILE, CORPUS_FILE, PROBLEMS_FILE = "tokenizer.json", "corpus.arrow", "problems.arrow"


def write_arrow(path: Path, rows: list[dict[str, Any]]) -> None:
    table = pa.Table.from_pylist(rows)
    if "tokens" in table.column_names:
        column = table["tokens"].cast(pa.list_(pa.uint16()))
        table = table.set_column(table.column_names.index("tokens"), "tokens", column)
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table)


def write_tokenizer(path: Path, vocabulary: Vocabulary) -> None:
    path.write_text(json.dumps({"model": {"type": "WordLevel", "vocab": vocabulary.ids}}))


def write_coin_flip_dataset(folder: Path) -> None:
    """Formulas of one literal, and a corpus that gives each the right value and the wrong one equally often.

    So a pretrained model solves half, and RL with the real verifier can lift that to all.
    """
    texts, problems = [], []
    for number in range(1, 7):
        variable = f"v{number}"
        for level, header in ("easy", ""), ("hard", "[GOAL] T [BUDGET] 12 "):
            prompt = f"{header}[STATE] {variable} [STEP]"
            texts.append(f"{prompt} {variable} T [EVAL] T [RES] VALID [END]")
            texts.append(f"{prompt} {variable} F [EVAL] F [RES] INVALID [END]")
            problems.append(
                {
                    "data_source": "sat/trace",
                    "prompt": [{"role": "user", "content": prompt}],
                    "reward_model": {"ground_truth": json.dumps({"clauses": [[number]], "budget": 12})},
                    "extra_info": {"id": variable, "level": level},
                }
            )
    vocabulary = Vocabulary([*SPECIAL_TOKENS, *sorted({word for text in texts for word in text.split()})])
    documents = [{"text": text, "tokens": [vocabulary.ids[word] for word in text.split()]} for text in texts]
    folder.mkdir(parents=True, exist_ok=True)
    write_tokenizer(folder / TOKENIZER_FILE, vocabulary)
    write_arrow(folder / CORPUS_FILE, documents * 20)
    write_arrow(folder / PROBLEMS_FILE, problems)


def numbered_vocabulary(size: int) -> Vocabulary:
    return Vocabulary([*SPECIAL_TOKENS, *map(str, range(len(SPECIAL_TOKENS), size))])


def random_model(size: ModelSize, tokens: int, seed: int = 0) -> Gpt:
    model = Gpt(size, numbered_vocabulary(tokens)).initialize(seed).fill_zeros(seed + 1)
    with torch.no_grad():
        # A logit of 0 keeps the start token, which ends a rollout, from winning by chance.
        model.head[START] = 0
    return model


def random_documents(count: int, tokens: int, context: int, seed: int = 0) -> list[list[int]]:
    """Log-normal lengths with a median of 80, much like a corpus of snippets and traces."""
    random = np.random.default_rng(seed)
    lengths = np.clip(random.lognormal(np.log(80), 0.75, count).astype(int), 4, context - 1)
    return [random.integers(len(SPECIAL_TOKENS), tokens, length).tolist() for length in lengths]


def random_problems(lengths: Sequence[int], tokens: int, seed: int = 0) -> list[Problem]:
    random = np.random.default_rng(seed)
    prompts = (np.r_[START, random.integers(len(SPECIAL_TOKENS), tokens, length - 1)] for length in lengths)
    return [Problem("toy", "", str(index), "easy", prompt) for index, prompt in enumerate(prompts)]
