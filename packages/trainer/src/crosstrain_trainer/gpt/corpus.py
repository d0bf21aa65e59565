from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..protocol.errors import InputError
from .arrow_files import Integers, mapped_table, require_values
from .vocabulary import SPECIAL_TOKENS, Vocabulary

# Bounds the index arrays that packing makes for a part.
DOCUMENTS_PER_PART = 16_384


@dataclass(frozen=True)
class Documents:
    """Documents end to end, without start tokens. `tokens` is a view of the mapped file."""

    tokens: Integers
    lengths: Integers


def read_corpus(
    files: Sequence[Path], vocabulary: Vocabulary, context: int, limit: int | None = None
) -> list[Documents]:
    """A `limit` takes evenly spaced documents, since a corpus may be ordered by source."""
    parts = [part for path in files for part in _read_file(path, vocabulary, context)]
    count = sum(len(part.lengths) for part in parts)
    if not any(len(part.tokens) for part in parts):
        raise InputError("bad_file", f"There are no documents in {', '.join(map(str, files))}.")
    if limit is None or count <= limit:
        return parts
    chosen = np.zeros(count, bool)
    chosen[np.arange(limit) * count // limit] = True
    masks = np.split(chosen, np.cumsum([len(part.lengths) for part in parts])[:-1])
    return [
        Documents(part.tokens[np.repeat(mask, part.lengths)], part.lengths[mask])
        for part, mask in zip(parts, masks, strict=True)
    ]


def _read_file(path: Path, vocabulary: Vocabulary, context: int) -> list[Documents]:
    parts = []
    with mapped_table(path, "corpus", ("tokens",)) as table:
        for batch in table.to_batches(DOCUMENTS_PER_PART):
            if batch.num_rows:
                column = require_values(batch["tokens"], "tokens", path)
                lengths = pc.list_value_length(column).to_numpy().astype(np.int64)
                tokens = require_values(column.flatten(), "tokens", path).cast(pa.uint16()).to_numpy()
                parts.append(Documents(tokens, lengths))
                _check_tokens(batch, tokens, vocabulary, path)
    longest = max((int(part.lengths.max()) + 1 for part in parts), default=0)
    if longest > context:
        raise InputError(
            "document_too_long",
            f"{path} has a document of {longest} tokens with its start token, "
            f"and the model's context is {context}. No document is cropped: "
            "raise model.context, or lower the recipe's length limit.",
        )
    return parts


def _check_tokens(batch: pa.RecordBatch, tokens: Integers, vocabulary: Vocabulary, path: Path) -> None:
    matches = not len(tokens) or (tokens.min() >= len(SPECIAL_TOKENS) and tokens.max() < len(vocabulary))
    if matches and "text" in batch.schema.names:
        spot_checks = (
            batch.select(["text", "tokens"]).take([0, batch.num_rows // 2, batch.num_rows - 1]).to_pylist()
        )
        matches = all(vocabulary.words(row["tokens"]) == str(row["text"]).split() for row in spot_checks)
    if not matches:
        raise InputError(
            "vocabulary_mismatch",
            f"{path} was written with another tokenizer. "
            "Use the tokenizer.json of the dataset that holds it.",
        )
