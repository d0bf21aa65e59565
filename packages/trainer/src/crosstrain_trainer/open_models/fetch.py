"""Finds a model, checks that it can fit, and pins the files that every later stage will load."""

from pathlib import Path
from typing import Any

import psutil
import torch
from huggingface_hub import snapshot_download
from transformers import AutoConfig, AutoModelForCausalLM

from ..protocol.errors import InputError
from ..protocol.files import versioned, write_atomic
from ..protocol.runtime import Runtime, start_runtime
from .finding import finding, load_format
from .models import device_name
from .spec import FetchSpec

BASE_FILE = "model.json"


def _check_memory(model: str, parameters: int, runtime: Runtime) -> None:
    needed = parameters * runtime.precision.itemsize
    place, memory = "this machine", psutil.virtual_memory().total
    if runtime.on_gpu:
        place, memory = "the GPU", torch.cuda.get_device_properties(runtime.device).total_memory
    if needed > memory:
        raise InputError(
            "too_little_memory",
            f"The weights of {model} alone take {needed / 1e9:.1f} GB, and {place} has "
            f"{memory / 1e9:.1f} GB. Use a smaller model, a larger GPU, or `crosstrain export verl`.",
        )


def run(spec: FetchSpec) -> dict[str, Any]:
    with start_runtime(spec) as runtime, finding(spec.model, spec.revision):
        revision = spec.revision
        if not Path(spec.model).is_dir():
            # A snapshot's folder is named after its commit.
            revision = Path(
                snapshot_download(spec.model, revision=revision, allow_patterns="config.json")
            ).name
        with torch.device("meta"):
            empty = AutoModelForCausalLM.from_config(
                AutoConfig.from_pretrained(spec.model, revision=revision)
            )
        _check_memory(spec.model, empty.num_parameters(), runtime)
        load_format(spec.model, revision)
        AutoModelForCausalLM.from_pretrained(spec.model, revision=revision, dtype="auto")
    write_atomic(spec.out / BASE_FILE, versioned({"model": spec.model, "revision": revision}).encode())
    return {
        "device": device_name(runtime),
        "spec": {"revision": revision, "parameters": empty.num_parameters()},
    }
