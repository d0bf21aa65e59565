"""Fine-tunes a LoRA adapter on rows' replies, through TRL. The rows come in training order."""

from contextlib import nullcontext
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor
from trl import SFTConfig, SFTTrainer

from ..protocol.runtime import start_runtime
from .chat_format import IGNORED, Labelled
from .journal import StepJournal
from .losses import padded, passes
from .models import device_name, explaining_memory, load
from .prompts import encode_solved
from .rows import read_rows
from .spec import SftSpec
from .training import new_adapter, train_adapter, trainer_arguments


class Journal(StepJournal):
    def metrics_of(self, logs: dict[str, float]) -> dict[str, float]:
        return {"train/loss": logs["loss"], "train/token_accuracy": logs["mean_token_accuracy"]}


class Trainer(SFTTrainer):
    """A row may be several sequences, so a step comes whole, in as many passes as it needs."""

    loss_is_scaled_for_ga: Any = True

    def training_step(self, model: Any, inputs: dict[str, Any], *_: Any) -> Any:
        batches = inputs["passes"]
        own = [sum(int((batch["labels"] != IGNORED).sum()) for batch in batches), len(batches)]
        counts = self.accelerator.gather(torch.tensor([own], device=self.accelerator.device))
        # TRL's ranks meet in every pass, so one that has fewer makes up the number with empty ones.
        self.current_gradient_accumulation_steps = most = int(counts[:, 1].max())
        batches = [
            padded([Labelled([0, 0], [IGNORED, IGNORED])]) for _ in range(most - len(batches))
        ] + batches
        one_pass: Any = super().training_step
        losses = []
        for batch in batches:
            with nullcontext() if batch is batches[-1] else self.accelerator.no_sync(model):
                losses.append(one_pass(model, batch, counts[:, 0].sum()))
        return sum(losses)


def run(spec: SftSpec) -> dict[str, Any]:
    advice = "Lower microBatch, which keeps the checkpoint."
    with start_runtime(spec, silent=False) as runtime, explaining_memory(advice):
        config = SFTConfig(
            **trainer_arguments(spec, runtime),
            train_sampling_strategy="sequential",
            # Encoded here, so that the model learns on the very prompt tokens that it will be sampled on.
            dataset_kwargs={"skip_prepare_dataset": True},
            remove_unused_columns=False,
            max_length=None,
        )
        model, chat = load(spec, runtime, trainable=True)
        rows = [encode_solved(row, model.config, chat) for row in read_rows(spec.rows)]

        def collate(examples: list[dict[str, int]]) -> dict[str, list[dict[str, Tensor]]]:
            step: list[Labelled] = [sequence for example in examples for sequence in rows[example["row"]]]
            batches = passes(step, spec.micro_batch, runtime.device)
            return {"passes": [padded([step[place] for place in batch]) for batch in batches]}

        trainer = Trainer(
            model,
            args=config,
            data_collator=collate,
            train_dataset=Dataset.from_dict({"row": range(len(rows))}),
            processing_class=chat.tokenizer,
            peft_config=new_adapter(spec),
        )
        journal = Journal(spec, runtime, model.config, chat)
        train_adapter(trainer, journal, spec)
    return {
        "device": device_name(runtime),
        **journal.outcome(),
        "tokens": sum(len(each.learnt) for row in rows[: spec.steps * spec.prompts] for each in row),
    }
