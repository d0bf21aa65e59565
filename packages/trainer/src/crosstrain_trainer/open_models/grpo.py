"""GRPO with a LoRA adapter, through TRL. The rows come in training order."""

import json
from typing import Any

from datasets import Dataset
from transformers import set_seed
from trl import GRPOConfig

from crosstrain_rewards.curriculum_trainer import CurriculumTrainer

from ..protocol.files import versioned, write_atomic
from ..protocol.runtime import Runtime, start_runtime
from .chat_format import ChatFormat
from .grading import Grader
from .grpo_journal import Journal
from .models import device_name, explaining_memory, load
from .prompts import context_of, encode_prompts, fits_in
from .rows import Row, read_rows
from .spec import GrpoSpec
from .training import new_adapter, train_adapter, trainer_arguments

LOSS_TYPES = {"token-mean": "dapo", "sequence-mean": "grpo"}
# vLLM must be told a length before the problems that adapt have been drawn.
LONGEST_FRESH_PROMPT = 4096
# A file for each step, with its rows, where some are drawn during the stage.
DRAWN_FOLDER = "drawn"


def _example(row: Row, config: str, chat: ChatFormat) -> Row:
    """The row travels as text, since users' rows need not share their columns' types."""
    return {"prompt": chat.messages(row["prompt"]), "data_source": config, "row": json.dumps(row)}


class Trainer(CurriculumTrainer):
    chat: ChatFormat

    def in_place_of(self, example: Row, row: Row) -> Row:
        return _example(row, example["data_source"], self.chat)


def _config(spec: GrpoSpec, runtime: Runtime, longest_prompt: int) -> GRPOConfig:
    return GRPOConfig(
        **trainer_arguments(spec, runtime),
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


def _keep_drawn(spec: GrpoSpec, runtime: Runtime, step: int, rollouts: list[tuple[str, str]]) -> None:
    """`rollouts` are this rank's, each a config and its row."""
    prompts = [each for share in runtime.gather(rollouts) for each in share][:: spec.samples]
    if runtime.leads:
        (spec.out / DRAWN_FOLDER).mkdir(exist_ok=True)
        lines = (versioned({**json.loads(row), "config": config}) for config, row in prompts)
        write_atomic(spec.out / DRAWN_FOLDER / f"{step}.jsonl", "".join(lines).encode())


def _train(spec: GrpoSpec, runtime: Runtime) -> Journal:
    rows, grader = read_rows(spec.rows), Grader(spec)
    model, chat = load(spec, runtime, trainable=True)
    longest = max(map(len, encode_prompts(rows, model.config, chat, spec.max_new_tokens)))
    if spec.curricula:
        room = min(LONGEST_FRESH_PROMPT, context_of(model.config) - spec.max_new_tokens)
        longest = max(longest, int(room))

    def reward(
        completion_ids: list[list[int]], row: list[str], data_source: list[str], log_metric: Any, **given: Any
    ) -> list[float | None]:
        if spec.curricula:
            _keep_drawn(
                spec, runtime, given["trainer_state"].global_step, list(zip(data_source, row, strict=True))
            )
        # Decoded here, as our evaluation does: TRL would take a reply's reasoning out of its text.
        texts = [chat.reply_text(tokens) for tokens in completion_ids]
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
        train_dataset=Dataset.from_list([_example(row, row.get("config", ""), chat) for row in rows]),
        curricula={
            each.config: each.curriculum(spec.seed, fits_in(longest, chat)) for each in spec.curricula
        },
        processing_class=chat.tokenizer,
        peft_config=new_adapter(spec),
    )
    trainer.chat = chat
    if spec.vllm:
        # TRL starts vLLM with the rank as its seed, which reseeds this whole process.
        set_seed(spec.seed * runtime.ranks + runtime.rank)
    journal = Journal(spec, runtime, model.config, chat)
    train_adapter(trainer, journal, spec)
    return journal


def run(spec: GrpoSpec) -> dict[str, Any]:
    advice = "Lower microBatch, which keeps the checkpoint; or lower prompts or maxNewTokens."
    with start_runtime(spec, silent=False) as runtime, explaining_memory(advice):
        journal = _train(spec, runtime)
    rollouts = spec.prompts * spec.samples
    return {
        "device": device_name(runtime),
        **journal.outcome(),
        "rollouts": spec.steps * rollouts,
        "tokens": round(sum(row["metrics"].get("train/tokens", 0) for row in journal.log.rows) * rollouts),
    }
