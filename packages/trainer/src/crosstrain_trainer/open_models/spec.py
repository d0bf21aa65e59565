"""docs/language-models.md explains the keys. Their defaults are the study runner's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..protocol.hardware import Hardware
from ..protocol.schema import Amount, Count, Positive, Share, Whole
from ..protocol.spec_file import read_stage_spec


@dataclass(frozen=True, kw_only=True)
class OwnReward:
    task: str
    function: str


@dataclass(frozen=True, kw_only=True)
class Graded:
    out: Path
    # JSON Lines of problem rows, in the order of their use.
    rows: Path
    rewards: tuple[OwnReward, ...]
    reward_folder: Path
    lenient: bool
    strict: bool
    termination_bonus: Amount


@dataclass(frozen=True, kw_only=True)
class FetchSpec(Hardware):
    stage: Literal["fetch"] = "fetch"
    out: Path
    model: str
    revision: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sampling(Hardware, Graded):
    # What the fetch stage wrote.
    base: Path
    adapter: Path | None = None
    seed: Whole
    samples: Count
    temperature: Amount
    max_new_tokens: Count


@dataclass(frozen=True, kw_only=True)
class GrpoSpec(Sampling):
    stage: Literal["grpo"] = "grpo"
    steps: Count
    prompts: Count
    micro_batch: Count
    learning_rate: Positive
    kl: Amount
    lora_rank: Count
    lora_alpha: Count
    loss: Literal["token-mean", "sequence-mean"]
    checkpoint_steps: Count
    vllm: bool
    vllm_memory_share: Share


@dataclass(frozen=True, kw_only=True)
class EvaluateSpec(Sampling):
    stage: Literal["evaluate"] = "evaluate"
    batch: Count


@dataclass(frozen=True, kw_only=True)
class GradeSpec(Graded):
    stage: Literal["grade"] = "grade"
    # JSON Lines of {row, sample, completion}.
    completions: Path


Spec = FetchSpec | GrpoSpec | EvaluateSpec | GradeSpec
_STAGES: dict[str, type[Spec]] = {
    "fetch": FetchSpec,
    "grpo": GrpoSpec,
    "evaluate": EvaluateSpec,
    "grade": GradeSpec,
}


def read_spec(path: Path) -> Spec:
    return read_stage_spec(path, _STAGES)
