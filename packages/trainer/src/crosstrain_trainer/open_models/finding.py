"""Finds a model's configuration and tokenizer, in a folder or on the Hub. It needs no PyTorch."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError
from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from ..protocol.errors import InputError
from ..protocol.files import check_version, read_json_object
from .chat_format import ChatFormat

HUB_PATIENCE_SECONDS = 5


@functools.cache
def _go_offline_if_cut_off(model: str, revision: str | None) -> None:
    """The Hub's client would retry for each optional file that the cache lacks, for minutes in all."""
    if Path(model).is_dir() or not hub.try_to_load_from_cache(model, "config.json", revision=revision):
        return
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(model, "config.json"), timeout=HUB_PATIENCE_SECONDS)
    except HfHubHTTPError:
        return
    except Exception:  # Its classes for a failed connection differ between releases.
        hub.constants.HF_HUB_OFFLINE = True


@contextmanager
def finding(model: str, revision: str | None) -> Iterator[None]:
    """Explains the libraries' errors about a model that is absent, gated or of another kind."""
    try:
        _go_offline_if_cut_off(model, revision)
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            "missing_model",
            f"{model} cannot be loaded as a causal language model ({cause}). Give a Hugging Face id, or a "
            "folder with its config.json, tokenizer and weights. A gated model needs HF_TOKEN.",
        ) from error


def pinned(base: Path) -> tuple[str, str | None]:
    """The model and the revision that the fetch stage wrote into `base`."""
    record = read_json_object(base)
    check_version(record, base)
    # A model that was made in the run's folder is named from there, so that the folder can move.
    return str(base.parent) if record["model"] == "." else record["model"], record["revision"]


def load_format(model: str, revision: str | None) -> tuple[Any, ChatFormat]:
    """The model's configuration, and how it reads."""
    with finding(model, revision):
        config = AutoConfig.from_pretrained(model, revision=revision)
        tokenizer = AutoTokenizer.from_pretrained(model, revision=revision, padding_side="left")
        try:
            ends = GenerationConfig.from_pretrained(model, revision=revision or "main").eos_token_id
        except OSError:
            ends = getattr(config.get_text_config(), "eos_token_id", None)
    return config, ChatFormat(tokenizer, [ends] if isinstance(ends, int) else ends or [])
