"""crosstrain's rewards for Python: the same verifiers as in Node, run by an embedded engine."""

from crosstrain_rewards.curriculum import Curriculum
from crosstrain_rewards.engine import EngineError
from crosstrain_rewards.for_openrlhf import reward_func
from crosstrain_rewards.for_reasoning_gym import register_with_reasoning_gym
from crosstrain_rewards.for_trl import completion_text, trl_reward
from crosstrain_rewards.for_verl import RowVerdict, compute_score
from crosstrain_rewards.own_rewards import RewardError, compute_mixed_score
from crosstrain_rewards.plugin_files import PluginError
from crosstrain_rewards.sampling import ladder, load_plugins, sample, task_ids
from crosstrain_rewards.scoring import Verdict, score, score_batch

__all__ = [
    "Curriculum",
    "EngineError",
    "PluginError",
    "RewardError",
    "RowVerdict",
    "Verdict",
    "completion_text",
    "compute_mixed_score",
    "compute_score",
    "ladder",
    "load_plugins",
    "register_with_reasoning_gym",
    "reward_func",
    "sample",
    "score",
    "score_batch",
    "task_ids",
    "trl_reward",
]
