"""Fits rows to a model's context. None of it needs PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..protocol.errors import InputError
from .chat_format import IGNORED, ChatFormat, Labelled
from .rows import Row, is_scored

# Attention's cost grows with the square of a window, and some contexts hold whole books.
LONGEST_TEXT_WINDOW = 2048


def context_of(config: Any) -> float:
    return getattr(config.get_text_config(), "max_position_embeddings", None) or float("inf")


def encode_prompts(
    rows: Sequence[Row], config: Any, chat: ChatFormat, max_new_tokens: int
) -> list[list[int]]:
    """Checks every prompt now, so that none stops a run half way."""
    prompts, context = [chat.prompt(row["prompt"]) for row in rows], context_of(config)
    for row, prompt in zip(rows, prompts, strict=True):
        if len(prompt) + max_new_tokens > context:
            raise InputError(
                "prompt_too_long",
                f"A prompt of {row['data_source']} has {len(prompt)} tokens. With maxNewTokens at "
                f"{max_new_tokens}, that passes the model's context of {context}. Lower maxNewTokens, or use "
                "shorter prompts.",
            )
    return prompts


def fits_in(room: float, chat: ChatFormat) -> Callable[[Row], bool]:
    return lambda row: len(chat.prompt(row["prompt"])) <= room


def _windows(whole: Labelled, size: int, overlap: int) -> Iterator[Labelled]:
    """Each label falls in one window. All begin with the first token, on which attention heads rest."""
    done = 1
    while done < len(whole.tokens):
        first = max(1, done - overlap)
        end = first + size - 1
        labels = [IGNORED] * (1 + done - first) + whole.labels[done:end]
        if (window := Labelled(whole.tokens[:1] + whole.tokens[first:end], labels)).learnt:
            yield window
        done = end


def encode_solved(row: Row, config: Any, chat: ChatFormat) -> list[Labelled]:
    """Long texts and chats are read in windows. A problem is not, since its answer rests on all of it."""
    sequences, context = chat.labelled(row), context_of(config)
    longest = max(len(sequence.tokens) for sequence in sequences)
    if is_scored(row) and longest > context:
        raise InputError(
            "prompt_too_long",
            f"A prompt of {row['data_source']} and its solution have {longest} tokens, which passes the "
            f"model's context of {context}. Use smaller problems, or a model with a longer context.",
        )
    size = int(min(context, longest if row["prompt"] else LONGEST_TEXT_WINDOW))
    overlap = size // 2 if row["prompt"] else 0
    return [window for sequence in sequences for window in _windows(sequence, size, overlap)]
