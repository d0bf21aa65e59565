"""GRPO with a LoRA adapter, through TRL. The rows come in training order."""

from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import PrinterCallback
from trl import GRPOConfig, GRPOTrainer

from ..protocol.errors import InputError
from ..protocol.runtime import Runtime, start_runtime
from .grading import Grader
from .grpo_journal import CHECKPOINTS, Journal
from .models import device_name, encode_prompts, explaining_memory, load
from .rows import read_rows
from .spec import GrpoSpec

ADAPTER_FOLDER = "adapter"
LOSS_TYPES = {"token-mean": "dapo", "sequence-mean": "grpo"}


def _config(spec: GrpoSpec, runtime: Runtime) -> GRPOConfig:
    rollouts = spec.prompts * spec.samples
    passes, uneven = divmod(rollouts, spec.micro_batch * runtime.ranks)
    if uneven:
        raise InputError(
            "bad_spec",
            f"A step's {rollouts} rollouts do not divide into microBatch {spec.micro_batch} on "
            f"{runtime.ranks} processes. Change prompts or microBatch.",
        )
    return GRPOConfig(
        output_dir=str(spec.out / CHECKPOINTS),
        seed=spec.seed,
        max_steps=spec.steps,
        shuffle_dataset=False,
        num_generations=spec.samples,
        per_device_train_batch_size=spec.micro_batch,
        gradient_accumulation_steps=passes,
        temperature=spec.temperature,
        max_completion_length=spec.max_new_tokens,
        beta=spec.kl,
        loss_type=LOSS_TYPES[spec.loss],
        learning_rate=spec.learning_rate,
        # With no schedule, two stages of half the steps take the same rates as one whole stage.
        lr_scheduler_type="constant",
        use_cpu=not runtime.on_gpu,
        bf16=runtime.precision == torch.bfloat16,
        gradient_checkpointing=runtime.on_gpu,
        disable_dropout=True,
        use_vllm=spec.vllm,
        vllm_gpu_memory_utilization=spec.vllm_memory_share,
        save_steps=spec.checkpoint_steps,
        logging_steps=1,
        logging_nan_inf_filter=False,
        report_to="none",
        disable_tqdm=True,
    )


def _train(spec: GrpoSpec, runtime: Runtime) -> Journal:
    config = _config(spec, runtime)
    rows, grader = read_rows(spec.rows), Grader(spec)
    model, tokenizer = load(spec, runtime, trainable=True)
    encode_prompts(rows, model, tokenizer, spec.max_new_tokens)

    def reward(
        completion_ids: list[list[int]], place: list[int], log_metric: Any, **_: Any
    ) -> list[float | None]:
        # Decoded here, as verl and our evaluation do: TRL would take a reply's reasoning out of its text.
        texts = tokenizer.batch_decode(completion_ids, skip_special_tokens=True)
        verdicts = [grader.verdict(rows[index], text) for index, text in zip(place, texts, strict=True)]
        log_metric("accuracy", sum(verdict["acc"] for verdict in verdicts) / len(verdicts))
        return [verdict["score"] for verdict in verdicts]

    journal = Journal(spec, runtime)
    lora = LoraConfig(
        r=spec.lora_rank, lora_alpha=spec.lora_alpha, target_modules="all-linear", task_type="CAUSAL_LM"
    )
    trainer = GRPOTrainer(
        model,
        reward,
        args=config,
        train_dataset=Dataset.from_dict(
            {"prompt": [row["prompt"] for row in rows], "place": range(len(rows))}
        ),
        processing_class=tokenizer,
        peft_config=None if spec.adapter else lora,
        callbacks=[journal],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train(resume_from_checkpoint=str(journal.resume_from) if journal.resume_from else None)
    # After an earlier stage the model also holds TRL's frozen copy of that stage's adapter.
    trained = trainer.accelerator.unwrap_model(trainer.model)
    if runtime.leads:
        trained.save_pretrained(spec.out / ADAPTER_FOLDER, selected_adapters=["default"])
    return journal


def run(spec: GrpoSpec) -> dict[str, Any]:
    advice = "Lower microBatch, which keeps the checkpoint; or lower prompts or maxNewTokens."
    with start_runtime(spec, silent=False) as runtime, explaining_memory(advice):
        journal = _train(spec, runtime)
    rollouts = spec.prompts * spec.samples
    return {
        "device": device_name(runtime),
        "seconds": journal.earlier_seconds,
        "steps": spec.steps,
        "rollouts": spec.steps * rollouts,
        "tokens": round(sum(row["metrics"]["train/tokens"] for row in journal.log.rows) * rollouts),
    }
