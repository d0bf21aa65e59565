"""`play_verl.py EXPORT` gives each stage of an export to all of verl that runs without a GPU.

In place of a model, it answers a problem of ours with its solution, and any other with "7".
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from hydra import compose, initialize_config_dir
from transformers import AutoTokenizer
from verl import DataProto
from verl.trainer.ppo.ray_trainer import RayPPOTrainer
from verl.trainer.ppo.reward import load_reward_manager
from verl.trainer.ppo.utils import need_critic, need_reference_policy
from verl.utils.config import validate_config
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn


async def score(config, tokenizer, items, answers):
    manager = load_reward_manager(config, tokenizer)
    encoded = tokenizer([text + tokenizer.eos_token for text in answers], padding=True, return_tensors="pt")
    columns = {key: value for key, value in collate_fn(items).items() if key != "dummy_tensor"}
    tensors = {"responses": encoded["input_ids"], "attention_mask": encoded["attention_mask"]}
    batch = DataProto.from_single_dict(tensors | columns)
    return [await manager.run_single(batch[at : at + 1]) for at in range(len(batch))]


def play(stage):
    with initialize_config_dir(str(stage), version_base=None):
        config = compose("config", [f"+data.cache_dir={stage.parent / 'cache'}"])
        # Its last check, of the LoRA ranks that vLLM takes, imports vLLM, which needs a GPU.
        checked = compose("config", ["actor_rollout_ref.rollout.name=hf"])
    validate_config(checked, need_reference_policy(config), need_critic(config))
    actor = config.actor_rollout_ref
    tokenizer = AutoTokenizer.from_pretrained(actor.model.path)
    data = RLHFDataset(config.data.train_files, tokenizer, config.data)
    repeats = actor.rollout.val_kwargs.n if config.trainer.val_only else 1
    items = [data[index] for index in range(len(data)) for _ in range(repeats)]
    answers = [item["solution"] or "7" for item in items]
    results = asyncio.run(score(config, tokenizer, items, answers))
    scores = [result["reward_score"] for result in results]
    if config.trainer.val_only:
        extras = {
            key: [each["reward_extra_info"][key] for each in results]
            for key in results[0]["reward_extra_info"]
        }
        prompts = [item["raw_prompt"][0]["content"] for item in items]
        truths = [item["reward_model"]["ground_truth"] for item in items]
        RayPPOTrainer._write_generations(
            prompts, answers, truths, scores, extras, config.trainer.validation_data_dir, 0
        )
    return {
        "folder": str(stage),
        "trains": not config.trainer.val_only,
        "model": actor.model.path,
        "adapter": actor.model.lora_adapter_path,
        "settings": [actor.model.lora_rank, actor.rollout.n, actor.actor.kl_loss_coef],
        "tasks": [item["data_source"] for item in items],
        "scores": scores,
    }


export = Path(sys.argv[1])
os.environ["CROSSTRAIN_EXPORT"] = str(export)
played = [play(file.parent) for file in sorted(export.glob("seed-*/*/config.yaml"))]
(export / "played.json").write_text(json.dumps(played))
