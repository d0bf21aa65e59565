"""What GRPO and fine-tuning share: one update a step of a LoRA adapter, which later stages go on with."""

from typing import Any

import torch
from peft import LoraConfig
from transformers import PrinterCallback

from ..protocol.errors import InputError
from ..protocol.runtime import Runtime
from .journal import CHECKPOINTS, StepJournal
from .shared_prefixes import score_completions_alone
from .spec import GrpoSpec, SftSpec

ADAPTER_FOLDER = "adapter"


def trainer_arguments(spec: GrpoSpec | SftSpec, runtime: Runtime, count: int, noun: str) -> dict[str, Any]:
    """`count` is the sequences of one step, over all ranks."""
    passes, uneven = divmod(count, spec.micro_batch * runtime.ranks)
    if uneven:
        raise InputError(
            "bad_spec",
            f"A step's {count} {noun} do not divide into microBatch {spec.micro_batch} on "
            f"{runtime.ranks} processes. Change prompts or microBatch.",
        )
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
        "per_device_train_batch_size": spec.micro_batch,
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
        r=spec.lora_rank, lora_alpha=spec.lora_alpha, target_modules="all-linear", task_type="CAUSAL_LM"
    )


def train_adapter(trainer: Any, journal: StepJournal, spec: GrpoSpec | SftSpec) -> None:
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(journal)
    if not journal.runtime.on_gpu:
        score_completions_alone(trainer.model.get_base_model())
    trainer.train(resume_from_checkpoint=str(journal.resume_from) if journal.resume_from else None)
    # After an earlier stage the model also holds TRL's frozen copy of that stage's adapter.
    trained = trainer.accelerator.unwrap_model(trainer.model)
    if journal.runtime.leads:
        trained.save_pretrained(spec.out / ADAPTER_FOLDER, selected_adapters=["default"])
