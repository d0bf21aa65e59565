"""`check_stage.py STAGE [OVERRIDE…]` tries a stage's rewards, and prints any override that it needs."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import pyarrow.parquet
from hydra import compose, initialize_config_dir
from omegaconf import DictConfig
from transformers import AutoTokenizer

try:
    from crosstrain_rewards import PluginError, RewardError, compute_mixed_score
except ImportError as error:
    sys.exit(f"{error}. On every node, install crosstrain's packages/rewards-python with pip.")


def try_rewards(config: DictConfig) -> None:
    """verl logs a reward's error and trains on, so a broken reward has to show before it starts."""
    rows = pyarrow.parquet.read_table(config.data.train_files).to_pylist()
    options = config.reward.custom_reward_function.reward_kwargs
    try:
        for task, row in {row["data_source"]: row for row in rows}.items():
            # An empty completion has no answer, and so never reaches a Python task's scorer.
            for completion in ("", row.get("solution") or ""):
                truth = row["reward_model"]["ground_truth"]
                compute_mixed_score(task, completion, truth, row["extra_info"], **options)
    except (PluginError, RewardError) as error:
        needs = Path(__file__).with_name("requirements.txt")
        sys.exit(f"{error}\nEvery node needs the packages in {needs}." if needs.exists() else str(error))


def missing_template(model: DictConfig) -> str | None:
    """For a model that has none: ours, after whatever its tokenizer puts before plain text."""
    if model.custom_chat_template:
        return None
    path = model.tokenizer_path or model.path
    tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=model.trust_remote_code)
    if tokenizer.chat_template:
        return None
    wanted, start = tokenizer("x")["input_ids"], ""
    if wanted[0] == tokenizer.bos_token_id:
        # SentencePiece adds its space only at the very start.
        unspaced = tokenizer(f"{tokenizer.bos_token}x", add_special_tokens=False)["input_ids"]
        start = "{{ bos_token }}" if unspaced == wanted[: len(unspaced)] else "{{ bos_token + ' ' }}"
    return start + "${fallback_chat_template}"


if __name__ == "__main__":
    # What a reward prints must not be taken for an override.
    with redirect_stdout(sys.stderr), initialize_config_dir(sys.argv[1], version_base=None):
        stage = compose("config", sys.argv[2:])
        try_rewards(stage)
        template = missing_template(stage.actor_rollout_ref.model)
    # verl has no fallback: it would put a template in the configuration over the model's own.
    if template:
        print(f'actor_rollout_ref.model.custom_chat_template="{template}"')
