"""Fine-tunes a LoRA adapter on rows' solutions, through TRL. The rows come in training order."""

from typing import Any

from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from ..protocol.runtime import start_runtime
from .journal import StepJournal
from .models import device_name, explaining_memory, load
from .prompts import encode_solved
from .rows import read_rows
from .spec import SftSpec
from .training import new_adapter, train_adapter, trainer_arguments

# The label of a token that takes no loss.
IGNORED = -100


class Journal(StepJournal):
    def metrics_of(self, logs: dict[str, float]) -> dict[str, float]:
        return {"train/loss": logs["loss"], "train/token_accuracy": logs["mean_token_accuracy"]}


def run(spec: SftSpec) -> dict[str, Any]:
    advice = "Lower microBatch, which keeps the checkpoint."
    with start_runtime(spec, silent=False) as runtime, explaining_memory(advice):
        config = SFTConfig(
            **trainer_arguments(spec, runtime, spec.prompts, "rows"),
            train_sampling_strategy="sequential",
            # Encoded here, so that the model learns on the very prompt tokens that it will be sampled on.
            dataset_kwargs={"skip_prepare_dataset": True},
            max_length=None,
        )
        model, tokenizer = load(spec, runtime, trainable=True)
        pairs = encode_solved(read_rows(spec.rows), model.config, tokenizer)
        examples = {
            "input_ids": [prompt + solution for prompt, solution in pairs],
            "labels": [[IGNORED] * len(prompt) + solution for prompt, solution in pairs],
        }
        trainer = SFTTrainer(
            model,
            args=config,
            train_dataset=Dataset.from_dict(examples),
            processing_class=tokenizer,
            peft_config=new_adapter(spec),
        )
        journal = Journal(spec, runtime)
        train_adapter(trainer, journal, spec)
    return {
        "device": device_name(runtime),
        "seconds": journal.earlier_seconds,
        "steps": spec.steps,
        "tokens": sum(len(solution) for _, solution in pairs[: spec.steps * spec.prompts]),
    }
