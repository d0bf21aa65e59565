import importlib
import os
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..protocol.command import main
from ..protocol.compilers import require_triton
from ..protocol.device import require_gpu
from ..protocol.errors import InputError
from ..protocol.files import versioned, write_atomic
from ..protocol.run_folder import RESULT_FILE
from .grading import Grader
from .preflight import check_model
from .rows import read_rows
from .spec import Graded, GrpoSpec, PreflightSpec, SftSpec, Spec, read_spec


def _scores(spec: Graded) -> bool:
    if isinstance(spec, PreflightSpec):
        return spec.max_new_tokens is not None
    return not isinstance(spec, SftSpec) and getattr(spec, "samples", None) != 0


def _check(path: Path) -> Spec:
    """All that can be known without loading PyTorch."""
    spec = read_spec(path)
    if isinstance(spec, GrpoSpec | PreflightSpec) and spec.vllm and not find_spec("vllm"):
        raise InputError(
            "missing_extra",
            'vllm is true, and this Python lacks vLLM. Install "trl[vllm]", peft and quickjs-ng in a Python '
            "of your own and name it with --python, or set vllm to false.",
        )
    if isinstance(spec, Graded) and _scores(spec):
        Grader(spec).try_out(read_rows(spec.rows))
    if isinstance(spec, PreflightSpec):
        require_gpu(spec.device)
        if spec.trains and spec.device == "cuda":
            require_triton()
        check_model(spec)
    return spec


def _run(path: Path) -> None:
    spec = _check(path)
    if (spec.out / RESULT_FILE).exists():
        return
    began = time.monotonic()
    outcome: dict[str, Any] = importlib.import_module(f"{__package__}.{spec.stage}").run(spec)
    if os.environ.get("RANK", "0") == "0":
        # A resumed stage's outcome holds the time that it had spent before.
        seconds = round(outcome.pop("seconds", 0) + time.monotonic() - began, 3)
        result = {"stage": spec.stage, "seconds": seconds, **outcome}
        write_atomic(spec.out / RESULT_FILE, versioned(result, indent=2).encode())


if __name__ == "__main__":
    main("crosstrain_trainer.open_models", _check, _run)
