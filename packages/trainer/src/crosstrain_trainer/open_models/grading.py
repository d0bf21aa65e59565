from collections.abc import Sequence

from crosstrain_rewards import EngineError, RewardError, RowVerdict, compute_mixed_score

from ..protocol.errors import InputError, StageError
from .rows import Row, is_scored
from .spec import Graded

ROLLOUTS_FILE = "rollouts.jsonl"


class Grader:
    def __init__(self, spec: Graded) -> None:
        self.spec = spec
        self.rewards = {reward.task: reward.function for reward in spec.rewards}

    def verdict(self, row: Row, completion: str) -> RowVerdict:
        try:
            return compute_mixed_score(
                row["data_source"],
                completion,
                row["reward_model"]["ground_truth"],
                row["extra_info"],
                rewards=self.rewards,
                folder=str(self.spec.reward_folder),
                lenient=self.spec.lenient,
                strict=self.spec.strict,
                termination_bonus=self.spec.termination_bonus,
            )
        except (RewardError, ValueError) as error:
            raise InputError("bad_reward", f"{row['data_source']}: {error}") from error
        except EngineError as error:
            raise StageError("system", f"Scoring failed: {error}") from error

    def rollout(self, row: Row, sample: int, completion: str, **more: object) -> Row:
        """A rollout row with its verdict, and any more fields that have a value."""
        verdict = {key: value for key, value in self.verdict(row, completion).items() if key != "task"}
        truth = row["reward_model"]["ground_truth"]
        head = {"data_source": row["data_source"], "ground_truth": truth, "completion": completion}
        known = {key: value for key, value in more.items() if value is not None}
        return {**head, "sample": sample, **verdict, **known}

    def try_out(self, rows: Sequence[Row]) -> None:
        """A model will write nothing at some point, and a reward that cannot take it should fail now."""
        for row in {row["data_source"]: row for row in rows if is_scored(row)}.values():
            self.verdict(row, "")
