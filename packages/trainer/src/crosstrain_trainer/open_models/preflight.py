"""Refuses what a stage would refuse about its model, in seconds: it reads no weights and loads no PyTorch."""

import functools
import sys
from typing import TYPE_CHECKING, Any

from .rows import read_rows
from .spec import PreflightSpec

if TYPE_CHECKING:
    from .chat_format import ChatFormat


@functools.cache
def format_without_torch(model: str, revision: str | None) -> tuple[Any, "ChatFormat"]:
    # transformers loads PyTorch if it can find it, which takes most of its start.
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    from .finding import load_format

    return load_format(model, revision)


def check_model(spec: PreflightSpec) -> None:
    if spec.model is None:
        return
    config, chat = format_without_torch(spec.model, spec.revision)
    from .prompts import encode_prompts, encode_solved

    rows = read_rows(spec.rows)
    if spec.max_new_tokens:
        encode_prompts(rows, config, chat, spec.max_new_tokens)
    else:
        for row in rows:
            encode_solved(row, config, chat)
