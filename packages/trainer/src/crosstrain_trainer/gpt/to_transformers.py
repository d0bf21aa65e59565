"""Writes a small GPT as transformers' `NanoChatForCausalLM`, with its tokenizer. Training stages call it.

python -m crosstrain_trainer.gpt.to_transformers model.safetensors FOLDER
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor

from ..protocol.errors import StageError
from ..protocol.files import write_atomic
from .model import LOGIT_CAP, ROTARY_BASE, Gpt
from .operations import NORM_EPSILON
from .vocabulary import PAD, REPLY, SPECIAL_TOKENS, START, Vocabulary
from .weights import read_model

TRANSFORMERS_FOLDER = "transformers"

# As `turns_of` and `chat_prompt`.
CHAT_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}"
    "{% if message.role == 'assistant' %}"
    "<|reply|>{% generation %}{{ message.content }}{{ eos_token }}{% endgeneration %}"
    "{% else %}"
    "{% if not loop.first and loop.previtem.role != 'assistant' %}{{ '\\n\\n' }}{% endif %}"
    "{{ message.content }}{% endif %}"
    "{% endfor %}{% if add_generation_prompt %}<|reply|>{% endif %}"
)


def _stretch(gain: float) -> int:
    return 1 if gain == 1 else max(2, math.ceil(gain**2))


def _weights(model: Gpt) -> dict[str, Tensor]:
    """NanoChat has no attention gain, and its norms would undo one in the weights. So its heads are wider.

    Every `stretch`-th coordinate is ours, and keeps our rotary frequency. That alone is a gain of the root of
    `stretch`. A copy of the query, in coordinates where keys are zero, takes up what is too much.
    """
    gain = model.size.attention_gain
    stretch = _stretch(gain)

    def widened(matrix: Tensor, *factors: float) -> Tensor:
        spread = torch.tensor([*factors, *[0] * stretch][:stretch])
        return (matrix[:, None] * spread[:, None]).flatten(0, 1)

    ours = {name: weight.detach().cpu() for name, weight in model.state_dict().items()}
    theirs = {
        "model.embed_tokens.weight": ours["embedding"][: model.token_count],
        "lm_head.weight": ours["head"][: model.token_count],
    }
    for layer in range(model.size.layers):
        query, key, value = ours[f"blocks.{layer}.query_key_value"]
        parts = {
            "self_attn.q_proj": widened(query, gain, math.sqrt(stretch - gain**2)),
            "self_attn.k_proj": widened(key, math.sqrt(stretch)),
            "self_attn.v_proj": widened(value, 1),
            "self_attn.o_proj": widened(ours[f"blocks.{layer}.attention_out"].T, 1).T,
            "mlp.fc1": ours[f"blocks.{layer}.expand"],
            "mlp.fc2": ours[f"blocks.{layer}.contract"],
        }
        theirs |= {f"model.layers.{layer}.{name}.weight": part.contiguous() for name, part in parts.items()}
    return theirs


def _config(model: Gpt) -> dict[str, Any]:
    size = model.size
    return {
        "architectures": ["NanoChatForCausalLM"],
        "model_type": "nanochat",
        "dtype": "float32",
        "vocab_size": model.token_count,
        "hidden_size": size.width,
        "intermediate_size": 4 * size.width,
        "num_hidden_layers": size.layers,
        "num_attention_heads": size.heads,
        "head_dim": _stretch(size.attention_gain) * size.head_width,
        "max_position_embeddings": size.context,
        "rms_norm_eps": NORM_EPSILON,
        "rope_parameters": {"rope_type": "default", "rope_theta": ROTARY_BASE},
        "final_logit_softcapping": LOGIT_CAP,
        "bos_token_id": START,
        "eos_token_id": START,
        "pad_token_id": PAD,
    }


def _tokenizer(vocabulary: Vocabulary) -> dict[str, Any]:
    start = SPECIAL_TOKENS[START]
    first, second = ({"Sequence": {"id": name, "type_id": 0}} for name in "AB")
    begun = [{"SpecialToken": {"id": start, "type_id": 0}}, first]
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False) | {"special": True}
    specials = vocabulary.tokens[: REPLY + 1] if vocabulary.reads_any_text else SPECIAL_TOKENS
    return vocabulary.tokenizer_json() | {
        "added_tokens": [{"id": index, "content": token, **flags} for index, token in enumerate(specials)],
        "post_processor": {
            "type": "TemplateProcessing",
            "single": begun,
            "pair": [*begun, second],
            "special_tokens": {start: {"id": start, "ids": [START], "tokens": [start]}},
        },
    }


def write_for_transformers(model: Gpt, folder: Path) -> None:
    pad, start, unknown = SPECIAL_TOKENS
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_input_names": ["input_ids", "attention_mask"],
        **{"pad_token": pad, "bos_token": start, "eos_token": start, "unk_token": unknown},
        **({"chat_template": CHAT_TEMPLATE} if model.vocabulary.reads_any_text else {}),
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_atomic(folder / "model.safetensors", save(_weights(model), {"format": "pt"}))
    records = {
        "tokenizer": _tokenizer(model.vocabulary),
        "tokenizer_config": settings,
        "config": _config(model),
    }
    for name, record in records.items():
        write_atomic(folder / f"{name}.json", json.dumps(record, indent=1).encode())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m crosstrain_trainer.gpt.to_transformers")
    parser.add_argument("weights", type=Path, help="a stage's model.safetensors")
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    arguments = parser.parse_args()
    try:
        if arguments.folder.exists() and any(arguments.folder.iterdir()):
            parser.error(f"{arguments.folder} is not empty")
        write_for_transformers(read_model(arguments.weights), arguments.folder)
    except (StageError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
