"""Loads a model with an earlier stage's adapter."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, GenerationConfig

from ..protocol.errors import StageError
from ..protocol.files import check_version, read_json_object
from ..protocol.runtime import Runtime, is_out_of_memory
from .finding import finding
from .prompts import end_of_turn, load_tokenizer, opened_reasoning
from .shared_prefixes import share_prefixes
from .spec import Adapted


def device_name(runtime: Runtime) -> str:
    return torch.cuda.get_device_name() if runtime.on_gpu else "cpu"


def load(spec: Adapted, runtime: Runtime, *, trainable: bool) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    base = read_json_object(spec.base)
    check_version(base, spec.base)
    # A model that was made in the run's folder is named from there, so that the folder can move.
    name = str(spec.base.parent) if base["model"] == "." else base["model"]
    with finding(name):
        tokenizer = load_tokenizer(name, base["revision"])
        model: Any = AutoModelForCausalLM.from_pretrained(
            name, revision=base["revision"], dtype=runtime.precision
        )
    # A model's own sampling defaults, such as Qwen's top-k and repetition penalty, would bias pass@1.
    ends = model.generation_config.eos_token_id
    ends = {tokenizer.eos_token_id, end_of_turn(tokenizer), *(ends if isinstance(ends, list) else [ends])} - {
        None
    }
    model.generation_config = GenerationConfig(eos_token_id=sorted(ends), pad_token_id=tokenizer.pad_token_id)
    # Given a slice of the hidden states, matmul would copy the whole head once for each row.
    model.get_output_embeddings().register_forward_pre_hook(
        lambda _, inputs: (inputs[0].clone(memory_format=torch.contiguous_format),)
    )
    if not runtime.on_gpu:
        share_prefixes(model)
    if spec.adapter:
        model = PeftModel.from_pretrained(model, spec.adapter, is_trainable=trainable)
    return model, tokenizer


def reply_text(tokens: list[int], model: Any, tokenizer: Any) -> str:
    """Other special tokens stay: some models mark their reasoning with them, and rewards leave that out."""
    silent = {*model.generation_config.eos_token_id, tokenizer.pad_token_id}
    text: str = tokenizer.decode([token for token in tokens if token not in silent])
    return opened_reasoning(tokenizer) + text


@contextmanager
def explaining_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        raise StageError("out_of_memory", f"Memory ran out. {advice}") from error
