"""GRPO with a LoRA adapter, through TRL. The rows come in training order."""

import json
from typing import Any

from datasets import Dataset
from trl import GRPOConfig

from crosstrain_rewards.curriculum_trainer import CurriculumTrainer

from ..protocol.runtime import Runtime, start_runtime
from .grading import Grader
from .grpo_journal import Journal
from .models import device_name, explaining_memory, load, reply_text
from .prompts import context_of, encode_prompts, fits_in
from .rows import Row, read_rows
from .spec import GrpoSpec
from .training import new_adapter, train_adapter, trainer_arguments

LOSS_TYPES = {"token-mean": "dapo", "sequence-mean": "grpo"}
# vLLM must be told a length before the problems that adapt have been drawn.
LONGEST_FRESH_PROMPT = 4096


def _example(row: Row, config: str) -> Row:
    """The row travels as text, since users' rows need not share their columns' types."""
    return {"prompt": row["prompt"], "data_source": config, "row": json.dumps(row)}


class Trainer(CurriculumTrainer):
    def in_place_of(self, example: Row, row: Row) -> Row:
        return _example(row, example["data_source"])


def _config(spec: GrpoSpec, runtime: Runtime, longest_prompt: int) -> GRPOConfig:
    return GRPOConfig(
        **trainer_arguments(spec, runtime, spec.prompts * spec.samples, "rollouts"),
        num_generations=spec.samples,
        temperature=spec.temperature,
        max_completion_length=spec.max_new_tokens,
        beta=spec.kl,
        loss_type=LOSS_TYPES[spec.loss],
        disable_dropout=True,
        use_vllm=spec.vllm,
        vllm_mode="colocate",
        vllm_gpu_memory_utilization=spec.vllm_memory_share,
        # vLLM would otherwise want memory for the model's whole context, and refuse to start without it.
        vllm_max_model_length=longest_prompt + spec.max_new_tokens,
        # vLLM's probabilities differ a little from the trainer's. TRL's default multiplies those ratios over
        # a rollout and drops it when the product is large, which weighs against long rollouts.
        vllm_importance_sampling_mode="token_truncate",
    )


def _train(spec: GrpoSpec, runtime: Runtime) -> Journal:
    rows, grader = read_rows(spec.rows), Grader(spec)
    model, tokenizer = load(spec, runtime, trainable=True)
    longest = max(map(len, encode_prompts(rows, model.config, tokenizer, spec.max_new_tokens)))
    if spec.curricula:
        room = min(LONGEST_FRESH_PROMPT, context_of(model.config) - spec.max_new_tokens)
        longest = max(longest, int(room))

    def reward(
        completion_ids: list[list[int]], row: list[str], data_source: list[str], log_metric: Any, **_: Any
    ) -> list[float | None]:
        # Decoded here, as our evaluation does: TRL would take a reply's reasoning out of its text.
        texts = [reply_text(tokens, model, tokenizer) for tokens in completion_ids]
        verdicts = [grader.verdict(json.loads(each), text) for each, text in zip(row, texts, strict=True)]
        for config, verdict in zip(data_source, verdicts, strict=True):
            log_metric("train/accuracy", verdict["acc"])
            if config:
                log_metric(f"train/accuracy/{config}", verdict["acc"])
        return [verdict["score"] for verdict in verdicts]

    trainer = Trainer(
        model,
        reward,
        args=_config(spec, runtime, longest),
        train_dataset=Dataset.from_list([_example(row, row.get("config", "")) for row in rows]),
        curricula={
            each.config: each.curriculum(spec.seed, fits_in(longest, tokenizer)) for each in spec.curricula
        },
        processing_class=tokenizer,
        peft_config=new_adapter(spec),
    )
    journal = Journal(spec, runtime)
    train_adapter(trainer, journal, spec)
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
