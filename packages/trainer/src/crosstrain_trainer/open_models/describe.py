"""Shows rows as a model will read them, and what its template needs added. It loads no PyTorch."""

from itertools import groupby
from typing import Any

from ..protocol.files import versioned, write_atomic
from .chat_format import IGNORED, ChatFormat, Labelled
from .preflight import format_without_torch
from .prompts import encode_solved
from .rows import Row, read_rows
from .spec import DescribeSpec

DESCRIPTION_FILE = "description.json"
TOKENIZER_FOLDER = "tokenizer"


def _pieces(sequences: list[Labelled], chat: ChatFormat) -> list[dict[str, Any]]:
    pairs = (pair for each in sequences for pair in zip(each.tokens, each.labels, strict=True))
    return [
        {"text": chat.tokenizer.decode([token for token, _ in piece]), "isLearnt": is_learnt}
        for is_learnt, piece in groupby(pairs, lambda pair: pair[1] != IGNORED)
    ]


def run(spec: DescribeSpec) -> dict[str, Any]:
    config, chat = format_without_torch(spec.model, spec.revision)

    def encode(row: Row) -> list[Labelled]:
        if spec.solved:
            return encode_solved(row, config, chat)
        prompt = chat.prompt(row["prompt"])
        return [Labelled(prompt, [IGNORED] * len(prompt))]

    sources: dict[str, dict[str, Any]] = {}
    for row in read_rows(spec.rows):
        sequences = encode(row)
        if row["config"] not in sources:
            sources[row["config"]] = {"example": _pieces(sequences, chat), "tokens": 0}
        sources[row["config"]]["tokens"] += sum(len(sequence.tokens) for sequence in sequences)
    description = {
        "sources": sources,
        "addsStartToken": bool(chat.start_text),
        "leadsReplies": bool(chat.reply_lead),
        "endsRepliesOtherwise": chat.end_of_reply != chat.end_of_turn,
    }
    write_atomic(spec.out / DESCRIPTION_FILE, versioned(description).encode())
    chat.tokenizer.save_pretrained(spec.out / TOKENIZER_FOLDER)
    return {"device": "cpu"}
