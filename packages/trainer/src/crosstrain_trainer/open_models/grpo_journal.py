from crosstrain_rewards.curriculum_trainer import METRIC_PREFIX

from ..protocol.adaptive import DIFFICULTY_METRIC
from .journal import StepJournal

# The reward logs under names of ours, which begin with this.
OUR_PREFIX = "train/"

METRIC_NAMES = {
    "reward": "train/reward",
    "completions/mean_length": "train/tokens",
    "completions/clipped_ratio": "train/truncated",
    "kl": "train/kl",
}


class Journal(StepJournal):
    def metrics_of(self, logs: dict[str, float]) -> dict[str, float]:
        return {
            **{ours: logs[theirs] for theirs, ours in METRIC_NAMES.items() if theirs in logs},
            **{name: value for name, value in logs.items() if name.startswith(OUR_PREFIX)},
            **{
                DIFFICULTY_METRIC + name.removeprefix(METRIC_PREFIX): value
                for name, value in logs.items()
                if name.startswith(METRIC_PREFIX)
            },
            "train/signal": 1 - logs["frac_reward_zero_std"],
        }
