"""Loads a model with an earlier stage's adapter, and has it write."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, GenerationConfig

from ..protocol.errors import StageError
from ..protocol.runtime import Runtime, is_out_of_memory
from .chat_format import ChatFormat
from .finding import finding, load_format, pinned
from .shared_prefixes import share_prefixes
from .spec import Adapted


def device_name(runtime: Runtime) -> str:
    return torch.cuda.get_device_name() if runtime.on_gpu else "cpu"


def load(spec: Adapted, runtime: Runtime, *, trainable: bool) -> tuple[Any, ChatFormat]:
    name, revision = pinned(spec.base)
    _, chat = load_format(name, revision)
    with finding(name, revision):
        model: Any = AutoModelForCausalLM.from_pretrained(name, revision=revision, dtype=runtime.precision)
    # A model's own sampling defaults, such as Qwen's top-k and repetition penalty, would bias pass@1.
    model.generation_config = GenerationConfig(
        eos_token_id=chat.ends, pad_token_id=chat.tokenizer.pad_token_id
    )
    # Given a slice of the hidden states, matmul would copy the whole head once for each row.
    model.get_output_embeddings().register_forward_pre_hook(
        lambda _, inputs: (inputs[0].clone(memory_format=torch.contiguous_format),)
    )
    if not runtime.on_gpu:
        share_prefixes(model)
    if spec.adapter:
        model = PeftModel.from_pretrained(model, spec.adapter, is_trainable=trainable)
        # It spares two products for each layer's one. In 16 bits, rounding would lose much of the adapter.
        if not trainable and runtime.precision == torch.float32:
            model = model.merge_and_unload()
    return model, chat


def complete(
    model: Any, chat: ChatFormat, prompts: list[list[int]], max_new_tokens: int, temperature: float = 0
) -> list[list[int]]:
    """Each reply without its end token, so one of `max_new_tokens` was cut off."""
    inputs = chat.tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(model.device)
    sampling = {"do_sample": True, "temperature": temperature, "top_k": 0} if temperature else {}
    written = model.generate(**inputs, max_new_tokens=max_new_tokens, use_cache=True, **sampling)
    return [
        tokens[: next((place for place, token in enumerate(tokens) if token in chat.ends), len(tokens))]
        for tokens in written[:, inputs["input_ids"].size(1) :].tolist()
    ]


@contextmanager
def explaining_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        raise StageError("out_of_memory", f"Memory ran out. {advice}") from error
