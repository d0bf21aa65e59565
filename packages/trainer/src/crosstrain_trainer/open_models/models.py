"""Loads a model with an earlier stage's adapter, and words prompts for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from ..protocol.errors import InputError, StageError
from ..protocol.files import check_version, read_json_object
from ..protocol.runtime import Runtime, is_out_of_memory
from .rows import Row
from .spec import Sampling

# For a model that has no chat template.
PLAIN_TEMPLATE = "{% for message in messages %}{{ message['content'] }}\n\n{% endfor %}"


def device_name(runtime: Runtime) -> str:
    return torch.cuda.get_device_name() if runtime.on_gpu else "cpu"


def load(spec: Sampling, runtime: Runtime, *, trainable: bool) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    base = read_json_object(spec.base)
    check_version(base, spec.base)
    tokenizer: Any = AutoTokenizer.from_pretrained(
        base["model"], revision=base["revision"], padding_side="left"
    )
    tokenizer.chat_template = tokenizer.chat_template or PLAIN_TEMPLATE
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model: Any = AutoModelForCausalLM.from_pretrained(
        base["model"], revision=base["revision"], dtype=runtime.precision
    )
    # A model's own sampling defaults, such as Qwen's top-k and repetition penalty, would bias pass@1.
    ends = model.generation_config.eos_token_id
    ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
    model.generation_config = GenerationConfig(eos_token_id=sorted(ends), pad_token_id=tokenizer.pad_token_id)
    # Given a slice of the hidden states, matmul would copy the whole head once for each row.
    model.get_output_embeddings().register_forward_pre_hook(
        lambda _, inputs: (inputs[0].clone(memory_format=torch.contiguous_format),)
    )
    if spec.adapter:
        model = PeftModel.from_pretrained(model, spec.adapter, is_trainable=trainable)
    return model, tokenizer


def encode_prompts(rows: Sequence[Row], model: Any, tokenizer: Any, max_new_tokens: int) -> list[list[int]]:
    """Checks every prompt now, so that none stops a run half way."""
    prompts: list[list[int]] = tokenizer.apply_chat_template(
        [row["prompt"] for row in rows], add_generation_prompt=True, return_dict=True
    )["input_ids"]
    context = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    longest, row = max(zip(map(len, prompts), rows, strict=True), key=lambda pair: pair[0])
    if context and longest + max_new_tokens > context:
        raise InputError(
            "prompt_too_long",
            f"A prompt of {row['data_source']} has {longest} tokens. With maxNewTokens at {max_new_tokens}, "
            f"that passes the model's context of {context}. Lower maxNewTokens, or use shorter prompts.",
        )
    return prompts


@contextmanager
def explaining_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        raise StageError("out_of_memory", f"Memory ran out. {advice}") from error
