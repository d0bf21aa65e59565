"""GRPO with a LoRA adapter, through TRL. The rows come in training order."""

from typing import Any

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from ..protocol.runtime import Runtime, start_runtime
from .grading import Grader
from .grpo_journal import Journal
from .models import device_name, explaining_memory, load, reply_text
from .prompts import encode_prompts
from .rows import read_rows
from .spec import GrpoSpec
from .training import new_adapter, train_adapter, trainer_arguments

LOSS_TYPES = {"token-mean": "dapo", "sequence-mean": "grpo"}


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
    prompts = encode_prompts(rows, model.config, tokenizer, spec.max_new_tokens)

    def reward(
        completion_ids: list[list[int]], place: list[int], log_metric: Any, **_: Any
    ) -> list[float | None]:
        # Decoded here, as our evaluation does: TRL would take a reply's reasoning out of its text.
        texts = [reply_text(tokens, model, tokenizer) for tokens in completion_ids]
        verdicts = [grader.verdict(rows[index], text) for index, text in zip(place, texts, strict=True)]
        for index, verdict in zip(place, verdicts, strict=True):
            log_metric("train/accuracy", verdict["acc"])
            if config := rows[index].get("config"):
                log_metric(f"train/accuracy/{config}", verdict["acc"])
        return [verdict["score"] for verdict in verdicts]

    trainer = GRPOTrainer(
        model,
        reward,
        args=_config(spec, runtime, max(map(len, prompts))),
        train_dataset=Dataset.from_dict(
            {"prompt": [row["prompt"] for row in rows], "place": range(len(rows))}
        ),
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
