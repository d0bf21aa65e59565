"""A study of fine-tuning as people write it, with TRL's SFTTrainer and generate at their defaults.

It takes a JSON plan, and prints each run's held-out loss in bits per byte and its accuracy.
"""

import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from trl import SFTConfig, SFTTrainer


def read(path: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def run(plan: dict[str, Any], rows: str, seed: int, out: str) -> dict[str, float]:
    held_out = read(plan["test"])
    config = SFTConfig(
        out,
        seed=seed,
        max_steps=plan["steps"],
        per_device_train_batch_size=plan["prompts"],
        learning_rate=plan["learningRate"],
        lr_scheduler_type="constant",
        # Its default, bfloat16, is emulated on most CPUs, which would flatter us.
        bf16=False,
        use_cpu=True,
        report_to="none",
        disable_tqdm=True,
    )
    trainer = SFTTrainer(
        plan["model"],
        args=config,
        train_dataset=Dataset.from_list(read(rows)),
        peft_config=LoraConfig(r=32, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
    )
    trainer.train()
    model: Any = trainer.model
    model.eval()
    tokenizer: Any = trainer.processing_class
    tokenizer.padding_side = "left"
    prompts, replies = (
        [row["prompt"] for row in held_out],
        [row["completion"][0]["content"] for row in held_out],
    )
    asked = tokenizer.apply_chat_template(
        prompts, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
    )
    written = model.generate(**asked, max_new_tokens=plan["maxNewTokens"], use_cache=True)
    texts = tokenizer.batch_decode(written[:, asked["input_ids"].size(1) :], skip_special_tokens=True)

    ends = [[*tokenizer(reply)["input_ids"], tokenizer.eos_token_id] for reply in replies]
    starts = [
        ids[mask.bool()].tolist()
        for ids, mask in zip(asked["input_ids"], asked["attention_mask"], strict=True)
    ]
    examples = [
        {"input_ids": start + end, "labels": [-100] * len(start) + end}
        for start, end in zip(starts, ends, strict=True)
    ]
    nats = 0.0
    for first in range(0, len(examples), config.per_device_eval_batch_size):
        batch = trainer.data_collator(examples[first : first + config.per_device_eval_batch_size])
        with torch.no_grad():
            nats += float(model(**batch).loss) * int((batch["labels"] >= 0).sum())
    return {
        "loss": nats / math.log(2) / sum(len(reply.encode()) for reply in replies),
        "accuracy": sum(text.strip() == reply for text, reply in zip(texts, replies, strict=True))
        / len(replies),
    }


def main() -> None:
    plan = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as out:
        figures = [run(plan, each["rows"], each["seed"], out) for each in plan["runs"]]
    Path(sys.argv[2]).write_text(json.dumps(figures), encoding="utf-8")


if __name__ == "__main__":
    main()
