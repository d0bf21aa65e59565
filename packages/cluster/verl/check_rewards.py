"""`check_rewards.py STAGE` scores an empty completion on each task of a stage, with that stage's options."""

import sys
from pathlib import Path

import pyarrow.parquet
from omegaconf import OmegaConf

try:
    from crosstrain_rewards import RewardError, compute_mixed_score
except ImportError as error:
    sys.exit(f"{error}. On every node, install crosstrain's packages/rewards-python with pip.")

config = OmegaConf.load(Path(sys.argv[1], "config.yaml"))
rows = pyarrow.parquet.read_table(config.data.train_files).to_pylist()
options = config.reward.custom_reward_function.reward_kwargs
try:
    for task, row in {row["data_source"]: row for row in rows}.items():
        compute_mixed_score(task, "", row["reward_model"]["ground_truth"], row["extra_info"], **options)
except RewardError as error:
    sys.exit(str(error))
