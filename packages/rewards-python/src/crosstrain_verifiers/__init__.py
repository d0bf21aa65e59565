"""The task set `crosstrain-verifiers`, for Prime Intellect's `verifiers`. Its ids are top-level modules."""

# verifiers reads a hook's annotations, and looks for the bare class `Trace`.
# mypy: allow-any-generics

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

if find_spec("verifiers") is None:
    raise ImportError('This needs the "verifiers" extra: pip install "./packages/rewards-python[verifiers]"')

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarness

from crosstrain_rewards import Verdict, score
from crosstrain_rewards.problem_files import read_problems

# Exporting a harness makes it the default. verifiers' own default would hand the model a shell.
__all__ = ["CrosstrainConfig", "CrosstrainTaskConfig", "CrosstrainTaskset", "NullHarness"]


class CrosstrainData(vf.TaskData):
    data_source: str
    ground_truth: str
    level: str


class CrosstrainTaskConfig(vf.TaskConfig):
    termination_bonus: float | None = None
    """Added when a solved trace ends with exactly `[RES] VALID [END]`. Default 0.1."""
    strict: bool = False
    """Also check a trace's bookkeeping."""
    lenient: bool = False
    """Also read a final answer that is in neither `<answer>` tags nor a box."""


class CrosstrainTask(vf.Task[CrosstrainData, vf.State, CrosstrainTaskConfig]):
    def verdict(self, trace: vf.Trace) -> Verdict:
        return score(
            self.data.data_source,
            self.data.ground_truth,
            trace.last_reply,
            termination_bonus=self.config.termination_bonus,
            strict=self.config.strict,
            lenient=self.config.lenient,
        )

    @vf.stop
    async def single_turn(self, trace: vf.Trace) -> bool:
        return trace.num_turns >= 1

    @vf.reward
    async def crosstrain(self, trace: vf.Trace) -> float:
        return self.verdict(trace)["score"]

    @vf.metric
    async def acc(self, trace: vf.Trace) -> float:
        return self.verdict(trace)["acc"]


class CrosstrainConfig(vf.TasksetConfig):
    path: Path | None = None
    """A config's folder, such as `datasets/out/gcd-easy`, or one file of problem rows."""
    split: str = "train"
    """Which of a folder's splits to read."""
    task: CrosstrainTaskConfig = CrosstrainTaskConfig()


class CrosstrainTaskset(vf.Taskset[CrosstrainTask, CrosstrainConfig]):
    def load(self) -> Iterator[CrosstrainTask]:
        if self.config.path is None:
            raise ValueError("Name the problems with --env.taskset.path, such as datasets/out/gcd-easy.")
        for problem in read_problems(self.config.path, self.config.split):
            data = CrosstrainData.model_validate(
                {
                    "id": problem.id or None,
                    "prompt": problem.prompt,
                    "data_source": problem.data_source,
                    "ground_truth": problem.ground_truth,
                    "level": problem.level,
                }
            )
            yield CrosstrainTask(data, self.config.task)
