"""Refuses what a stage would refuse about its model, in seconds: it reads no weights and loads no PyTorch."""

import functools
import sys
from typing import Any

from .finding import finding
from .rows import read_rows
from .spec import PreflightSpec


@functools.cache
def _describe(model: str, revision: str | None) -> tuple[Any, Any]:
    # transformers loads PyTorch if it can find it, which takes most of its start.
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    from transformers import AutoConfig

    from .prompts import load_tokenizer

    with finding(model):
        return AutoConfig.from_pretrained(model, revision=revision), load_tokenizer(model, revision)


def check_model(spec: PreflightSpec) -> None:
    if spec.model is None:
        return
    config, tokenizer = _describe(spec.model, spec.revision)
    from .prompts import encode_prompts, solution_tokens

    rows = read_rows(spec.rows)
    if rows and spec.max_new_tokens:
        encode_prompts(rows, config, tokenizer, spec.max_new_tokens)
    elif rows:
        solution_tokens(rows, config, tokenizer)
