"""`play_verl.py EXPORT MODEL` gives each stage to all of verl's default trainer that needs no GPU.

In place of a model, it answers a problem of ours with its solution, and any other with "7". MODEL gets a
tokenizer that has a start token and no chat template.
"""

import asyncio
import io
import json
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from support import chat_tokenizer
from tokenizers.processors import TemplateProcessing
from verl import DataProto
from verl.trainer.ppo.reward import load_reward_manager
from verl.trainer.ppo.utils import need_critic, need_reference_policy
from verl.trainer.ppo.v1 import get_trainer_cls
from verl.utils.config import validate_config
from verl.utils.dataset.rl_dataset import collate_fn


async def score(config, tokenizer, items, answers):
    manager = load_reward_manager(config, tokenizer)
    encoded = tokenizer(
        [text + tokenizer.eos_token for text in answers],
        add_special_tokens=False,
        padding=True,
        return_tensors="pt",
    )
    columns = {key: value for key, value in collate_fn(items).items() if key != "dummy_tensor"}
    tensors = {"responses": encoded["input_ids"], "attention_mask": encoded["attention_mask"]}
    batch = DataProto.from_single_dict(tensors | columns)
    return [await manager.run_single(batch[at : at + 1]) for at in range(len(batch))]


def overrides_of(stage):
    """What `stage.sh` would add. In this process, since verl is slow to import."""
    sys.argv[1:] = [str(stage)]
    with redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(export / "check_stage.py"), run_name="__main__")
    return printed.getvalue().splitlines()


def open_trainer(config):
    """As `main_ppo` does, but with no workers."""
    assert config.trainer.use_v1
    OmegaConf.resolve(config)
    trainer = get_trainer_cls(config.trainer.v1.trainer_mode)(config=config)
    trainer._init_tokenizer()
    trainer._init_dataloader()
    trainer._load_checkpoint()
    return trainer


def play(stage):
    overrides = [*overrides_of(stage), f"+data.cache_dir={stage.parent / 'cache'}"]
    with initialize_config_dir(str(stage), version_base=None):
        config = compose("config", [*overrides, "data.dataloader_num_workers=0"])
        # Its last check, of the LoRA ranks that vLLM takes, imports vLLM, which needs a GPU.
        checked = compose("config", ["actor_rollout_ref.rollout.name=hf"])
    validate_config(checked, need_reference_policy(config), need_critic(config))
    actor = config.actor_rollout_ref
    trainer = open_trainer(config)
    tokenizer = trainer.tokenizer
    data = trainer.val_dataset if config.trainer.val_only else trainer.train_dataset
    repeats = actor.rollout.val_kwargs.n if config.trainer.val_only else 1
    items = [data[index] for index in range(len(data)) for _ in range(repeats)]
    answers = ["7" if item["data_source"] == "mine" else item["solution"] for item in items]
    results = asyncio.run(score(config, tokenizer, items, answers))
    scores = [result["reward_score"] for result in results]
    if config.trainer.val_only:
        extras = {
            key: [each["reward_extra_info"][key] for each in results]
            for key in results[0]["reward_extra_info"]
        }
        prompts = [item["raw_prompt"][0]["content"] for item in items]
        truths = [item["reward_model"]["ground_truth"] for item in items]
        trainer._init_dump_executor()
        folder = config.trainer.validation_data_dir
        trainer._dump_generations(prompts, answers, truths, scores, extras, folder)
        trainer._shutdown_dump_executor()
    return {
        "folder": str(stage),
        "trains": not config.trainer.val_only,
        "model": actor.model.path,
        "adapter": actor.model.lora_adapter_path,
        "settings": [actor.model.lora_rank, actor.rollout.n, actor.actor.kl_loss_coef],
        "steps": [trainer.total_training_steps, len(trainer.train_dataloader)],
        "template": tokenizer.chat_template,
        "tasks": [item["data_source"] for item in items],
        "scores": scores,
    }


plain = chat_tokenizer()
plain.chat_template, plain.bos_token = None, "<|im_start|>"
start = (plain.bos_token, plain.bos_token_id)
plain.backend_tokenizer.post_processor = TemplateProcessing(f"{plain.bos_token} $A", special_tokens=[start])
plain.save_pretrained(sys.argv[2])

export = Path(sys.argv[1])
os.environ["CROSSTRAIN_EXPORT"] = str(export)
played = [play(file.parent) for file in sorted(export.glob("seed-*/*/config.yaml"))]
(export / "played.json").write_text(json.dumps(played))
