"""Words prompts and solutions for a model. None of it needs PyTorch."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from jinja2 import TemplateError
from transformers import AutoTokenizer

from ..protocol.errors import InputError
from .rows import Row

# For a model that has no chat template.
PLAIN_TEMPLATE = "{% for message in messages %}{{ message['content'] }}\n\n{% endfor %}"


def load_tokenizer(model: str, revision: str | None) -> Any:
    tokenizer: Any = AutoTokenizer.from_pretrained(model, revision=revision, padding_side="left")
    tokenizer.chat_template = tokenizer.chat_template or PLAIN_TEMPLATE
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer


def end_of_turn(tokenizer: Any) -> int:
    """The token that ends a reply. TRL's GRPO stops on it, whether or not the model lists it as an end."""
    from trl.chat_template_utils import get_chat_template_end_of_turn_token_id

    token: int | None = get_chat_template_end_of_turn_token_id(tokenizer)
    return tokenizer.eos_token_id if token is None else token


@cache
def opened_reasoning(tokenizer: Any) -> str:
    """Some templates open the reasoning themselves. Without that marker, a cut-off reply has none to find."""
    turn = [{"role": "user", "content": "?"}]
    prompt: str = tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False)
    return "<think>" if prompt.rstrip().endswith("<think>") else ""


def _apply_template(rows: Sequence[Row], tokenizer: Any) -> list[list[int]]:
    try:
        prompts: list[list[int]] = tokenizer.apply_chat_template(
            [row["prompt"] for row in rows], add_generation_prompt=True, return_dict=True
        )["input_ids"]
    except TemplateError as error:
        raise InputError("bad_prompt", f"The model's chat template refuses a prompt: {error}") from error
    return prompts


def context_of(config: Any) -> float:
    return getattr(config.get_text_config(), "max_position_embeddings", None) or float("inf")


def encode_prompts(rows: Sequence[Row], config: Any, tokenizer: Any, max_new_tokens: int) -> list[list[int]]:
    """Checks every prompt now, so that none stops a run half way."""
    prompts, context = _apply_template(rows, tokenizer), context_of(config)
    longest, row = max(zip(map(len, prompts), rows, strict=True), key=lambda pair: pair[0])
    if longest + max_new_tokens > context:
        raise InputError(
            "prompt_too_long",
            f"A prompt of {row['data_source']} has {longest} tokens. With maxNewTokens at {max_new_tokens}, "
            f"that passes the model's context of {context}. Lower maxNewTokens, or use shorter prompts.",
        )
    return prompts


def fits_in(room: float, tokenizer: Any) -> Callable[[Row], bool]:
    return lambda row: len(_apply_template([row], tokenizer)[0]) <= room


def solution_tokens(rows: Sequence[Row], config: Any, tokenizer: Any) -> list[tuple[list[int], list[int]]]:
    """Each row's prompt and solution. None is cut short, since its answer would go."""
    solutions = tokenizer([row["solution"] for row in rows], add_special_tokens=False)["input_ids"]
    pairs = list(zip(_apply_template(rows, tokenizer), solutions, strict=True))
    context = context_of(config)
    for row, (prompt, solution) in zip(rows, pairs, strict=True):
        if (length := len(prompt) + len(solution) + 1) > context:
            raise InputError(
                "prompt_too_long",
                f"A prompt of {row['data_source']} and its solution have {length} tokens, which passes the "
                f"model's context of {context}. Use smaller problems, or a model with a longer context.",
            )
    return pairs


def encode_solved(rows: Sequence[Row], config: Any, tokenizer: Any) -> list[tuple[list[int], list[int]]]:
    """As `solution_tokens`, with the token that ends a reply, so that the model learns to stop."""
    end = end_of_turn(tokenizer)
    return [(prompt, [*solution, end]) for prompt, solution in solution_tokens(rows, config, tokenizer)]
