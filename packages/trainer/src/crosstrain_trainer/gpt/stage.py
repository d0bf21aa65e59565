import dataclasses
import gc
import time
from contextlib import ExitStack
from typing import Any

import torch

from ..protocol.errors import InputError, StageError
from ..protocol.files import versioned, write_atomic
from ..protocol.run_folder import CHECKPOINT_FILE, RESULT_FILE, claim_folder
from ..protocol.runtime import Runtime, is_out_of_memory, start_runtime
from ..protocol.schema import to_json
from .early_stopping import EarlyStopping
from .evaluate import evaluate
from .loop import Training
from .model import Gpt
from .precision import with_fastest_precision
from .pretrain import Pretraining
from .rl import Reinforcement
from .sft import Sft
from .spec import ALIGNMENT, EvaluateSpec, ModelSize, PretrainSpec, RlSpec, SftSpec, Spec
from .vocabulary import read_vocabulary
from .weights import new_model, read_model


def run_stage(spec: Spec, *, silent: bool = False) -> None:
    # Rows are many small objects with no cycles, and searching them for some took a third of their reading.
    gc.set_threshold(200_000)
    with start_runtime(spec, silent=silent) as runtime, ExitStack() as stack:
        if runtime.leads:
            stack.enter_context(claim_folder(spec))
        if not runtime.gather((spec.out / RESULT_FILE).exists())[0]:
            try:
                result = _work(spec, runtime)
            except (MemoryError, RuntimeError) as error:
                if is_out_of_memory(error):
                    raise _out_of_memory(spec, runtime) from error
                raise
            if runtime.leads:
                write_atomic(spec.out / RESULT_FILE, versioned(result, indent=2).encode())
        if runtime.leads:
            (spec.out / CHECKPOINT_FILE).unlink(missing_ok=True)


def first_model(spec: Spec, runtime: Runtime) -> Gpt:
    vocabulary = read_vocabulary(spec.tokenizer) if spec.tokenizer else None
    if spec.from_:
        model = read_model(spec.from_, vocabulary)
        if isinstance(spec, SftSpec) and not model.vocabulary.reads_any_text:
            raise InputError(
                "vocabulary_mismatch", f"{spec.from_} reads only traces. Go on from it with pretrain."
            )
        return model
    if isinstance(spec, PretrainSpec):
        assert vocabulary
        return new_model(spec.model or ModelSize(), vocabulary, spec.seed)
    assert isinstance(spec, SftSpec)
    from .text_rows import fit_to

    fitted = fit_to([*spec.train, *spec.wording])
    if runtime.leads:
        write_atomic(spec.out / "tokenizer.json", fitted.tokenizer.to_str().encode())
    room = -(-len(fitted) // ALIGNMENT) * ALIGNMENT
    return new_model(dataclasses.replace(spec.model, vocabulary=room), fitted, spec.seed)


def _work(spec: Spec, runtime: Runtime) -> dict[str, Any]:
    began = time.monotonic()
    model = first_model(spec, runtime)
    if spec.precision == "auto" and not runtime.on_gpu:
        runtime = with_fastest_precision(runtime, model)
    model = runtime.place(model)

    if isinstance(spec, EvaluateSpec):
        outcome = evaluate(spec, model, runtime)
    elif isinstance(spec, RlSpec):
        objective = Reinforcement(spec, model, runtime)
        outcome = Training(spec, model, objective, runtime, objective.mix).run()
        outcome["rollouts"] = spec.steps * spec.prompts * spec.samples
    elif isinstance(spec, SftSpec):
        sft = Sft(spec, model, runtime)
        stopping = None if spec.checkpoint == "last" else EarlyStopping(spec, sft.validation, sft.mix)
        outcome = Training(spec, model, sft, runtime, stopping=stopping).run()
    else:
        outcome = Training(spec, model, Pretraining(spec, model, runtime), runtime).run()
    return {
        "stage": spec.stage,
        # A resumed stage's outcome holds the time that it had spent before.
        "seconds": round(outcome.pop("seconds", 0) + time.monotonic() - began, 3),
        "cpuSeconds": round(outcome.pop("cpuSeconds", 0) + time.process_time(), 3),
        "device": torch.cuda.get_device_name() if runtime.on_gpu else "cpu",
        "precision": str(runtime.precision).removeprefix("torch."),
        "ranks": runtime.ranks,
        "torch": torch.__version__,
        "parameters": sum(weight.numel() for weight in model.parameters()),
        **outcome,
        "warnings": runtime.warnings,
        "spec": to_json(spec),
    }


def _out_of_memory(spec: Spec, runtime: Runtime) -> StageError:
    advice = {
        "pretrain": "Lower microBatchTokens, which keeps the batch and the checkpoint, or shrink the model.",
        "sft": "Lower microBatchTokens, or shrink the model.",
        "rl": "Lower microBatchTokens, or prompts times samples.",
        "evaluate": "Free some, or use a smaller model.",
    }[spec.stage]
    return StageError(
        "out_of_memory", f"The {'GPU' if runtime.on_gpu else 'machine'} ran out of memory. {advice}"
    )
