"""What GRPO and fine-tuning share: one update a step of a LoRA adapter, which later stages go on with."""

import shutil
from typing import Any

import torch
from peft import LoraConfig
from transformers import PrinterCallback

from ..protocol.compilers import require_triton
from ..protocol.errors import InputError
from ..protocol.runtime import Runtime
from .finding import pinned
from .journal import CHECKPOINTS, StepJournal, save_adapter
from .shared_prefixes import score_labels_alone
from .spec import GrpoSpec, SftSpec

ADAPTER_FOLDER = "adapter"


def _batching(spec: GrpoSpec | SftSpec, ranks: int) -> tuple[int, int]:
    """The examples that a rank takes at once, and how often in a step."""
    if isinstance(spec, SftSpec):
        if spec.prompts % ranks:
            raise InputError(
                "bad_spec", f"A step's {spec.prompts} rows do not divide among {ranks} processes."
            )
        return spec.prompts // ranks, 1
    count = spec.prompts * spec.samples
    passes, uneven = divmod(count, spec.micro_batch * ranks)
    if uneven:
        raise InputError(
            "bad_spec",
            f"A step's {count} rollouts do not divide into microBatch {spec.micro_batch} on "
            f"{ranks} processes. Change prompts or microBatch.",
        )
    return spec.micro_batch, passes


def trainer_arguments(spec: GrpoSpec | SftSpec, runtime: Runtime) -> dict[str, Any]:
    batch, passes = _batching(spec, runtime.ranks)
    if runtime.on_gpu:
        require_triton()
    if runtime.on_gpu and runtime.ranks == 1 and torch.cuda.device_count() > 1:
        raise InputError(
            "no_gpu",
            "TRL refuses one process that sees several GPUs. Name one in CUDA_VISIBLE_DEVICES, or start a "
            "process for each with torchrun.",
        )
    return {
        "output_dir": str(spec.out / CHECKPOINTS),
        "seed": spec.seed,
        "max_steps": spec.steps,
        "shuffle_dataset": False,
        "per_device_train_batch_size": batch,
        "gradient_accumulation_steps": passes,
        "learning_rate": spec.learning_rate,
        # With no schedule, two stages of half the steps take the same rates as one whole stage.
        "lr_scheduler_type": "constant",
        "use_cpu": not runtime.on_gpu,
        "bf16": runtime.precision == torch.bfloat16,
        "gradient_checkpointing": runtime.on_gpu,
        "save_steps": spec.checkpoint_steps,
        "logging_steps": 1,
        "logging_nan_inf_filter": False,
        "report_to": "none",
        "disable_tqdm": True,
    }


def new_adapter(spec: GrpoSpec | SftSpec) -> LoraConfig | None:
    """None when the stage goes on with an earlier one's."""
    if spec.adapter:
        return None
    return LoraConfig(
        r=spec.lora_rank,
        lora_alpha=spec.lora_alpha,
        target_modules="all-linear",
        task_type="CAUSAL_LM",
        revision=pinned(spec.base)[1],
    )


def train_adapter(trainer: Any, journal: StepJournal, spec: GrpoSpec | SftSpec) -> None:
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(journal)
    if not journal.runtime.on_gpu:
        score_labels_alone(trainer.model.get_base_model())
    trainer.train(resume_from_checkpoint=str(journal.resume_from) if journal.resume_from else None)
    if not journal.runtime.leads:
        return
    folder = spec.out / ADAPTER_FOLDER
    if kept := journal.kept_folder():
        shutil.copytree(kept, folder, dirs_exist_ok=True)
    else:
        save_adapter(trainer.accelerator.unwrap_model(trainer.model), folder)
    # With the template that it was trained under, which for a model that has none is ours.
    trainer.processing_class.save_pretrained(folder)
