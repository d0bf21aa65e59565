"""Models and checkpoints, as safetensors files with one JSON record in their metadata."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ..protocol.errors import InputError
from ..protocol.files import check_version, versioned, write_atomic
from ..protocol.schema import from_json, to_json
from .model import Gpt
from .spec import ModelSize
from .vocabulary import Vocabulary, vocabulary_of

METADATA_KEY = "crosstrain"


def write_tensors(path: Path, tensors: dict[str, Tensor], record: dict[str, Any]) -> None:
    on_host = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomic(path, save(on_host, {METADATA_KEY: versioned(record)}))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not path.is_file():
        raise InputError("bad_file", f"There is no file {path}.")
    try:
        with safe_open(path, "pt") as file:
            record = dict(json.loads((file.metadata() or {})[METADATA_KEY]))
            check_version(record, path)
            return {name: file.get_tensor(name) for name in list(file.keys())}, record
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            "bad_file", f"{path} is damaged, or is not a file that this trainer wrote."
        ) from error


def write_model(path: Path, model: Gpt) -> None:
    write_tensors(
        path, model.state_dict(), {"model": to_json(model.stored_size), "vocabulary": model.vocabulary.tokens}
    )


def read_model(path: Path, vocabulary: Vocabulary | None = None) -> Gpt:
    """With a `vocabulary`, it must be the model's own."""
    tensors, record = read_tensors(path)
    try:
        model = Gpt(from_json(ModelSize, record["model"]), vocabulary_of(record["vocabulary"]))
        model.load_state_dict(tensors)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError("bad_file", f"{path} is not the model.safetensors of a finished stage.") from error
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError("bad_file", f"{path} holds weights that are NaN or infinite.")
    if vocabulary and model.vocabulary.tokens != vocabulary.tokens:
        pairs = zip([*model.vocabulary.tokens, "nothing"], [*vocabulary.tokens, "nothing"], strict=False)
        index, (stored, given) = next((index, pair) for index, pair in enumerate(pairs) if pair[0] != pair[1])
        raise InputError(
            "vocabulary_mismatch",
            f"{path} was trained with another tokenizer: id {index} is `{stored}` there "
            f"and `{given}` in this one. Use data with the model's own tokenizer, or pretrain again.",
        )
    return model


def new_model(size: ModelSize, vocabulary: Vocabulary, seed: int) -> Gpt:
    vocabulary.require_room(size.vocabulary)
    return Gpt(size, vocabulary).initialize(seed)
