"""docs/language-models.md explains the keys. Their defaults are the study runner's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..protocol.adaptive import Adaptive
from ..protocol.hardware import Hardware
from ..protocol.own_reward import OwnReward
from ..protocol.schema import Amount, Count, Positive, Share, Whole
from ..protocol.spec_file import read_stage_spec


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
class Adapted(Hardware):
    # What the fetch stage wrote.
    base: Path
    adapter: Path | None = None
    seed: Whole


@dataclass(frozen=True, kw_only=True)
class Sampling(Adapted, Graded):
    samples: Count
    temperature: Amount
    max_new_tokens: Count


@dataclass(frozen=True, kw_only=True)
class Training(Adapted):
    steps: Count
    prompts: Count
    micro_batch: Count
    learning_rate: Positive
    lora_rank: Count
    lora_alpha: Count
    checkpoint_steps: Count


@dataclass(frozen=True, kw_only=True)
class GrpoSpec(Sampling, Training):
    stage: Literal["grpo"] = "grpo"
    kl: Amount
    loss: Literal["token-mean", "sequence-mean"]
    vllm: bool
    vllm_memory_share: Share
    curricula: tuple[Adaptive, ...] = ()


@dataclass(frozen=True, kw_only=True)
class SftSpec(Training):
    stage: Literal["sft"] = "sft"
    out: Path
    # JSON Lines of problem rows with their solutions, in the order of their use.
    rows: Path


@dataclass(frozen=True, kw_only=True)
class PreflightSpec(Hardware, Graded):
    """For `--check` alone: what a stage will need, before its model has been fetched."""

    stage: Literal["preflight"] = "preflight"
    model: str | None = None
    revision: str | None = None
    # Absent where the rows' solutions will follow their prompts.
    max_new_tokens: Count | None = None
    vllm: bool = False
    # Any options show whether a reward runs.
    lenient: bool = False
    strict: bool = False
    termination_bonus: Amount = 0.0


@dataclass(frozen=True, kw_only=True)
class EvaluateSpec(Sampling):
    stage: Literal["evaluate"] = "evaluate"
    batch: Count
    solution_losses: bool = False


@dataclass(frozen=True, kw_only=True)
class GradeSpec(Graded):
    stage: Literal["grade"] = "grade"
    # JSON Lines of {row, sample, completion}, and optionally tokens and finish_reason.
    completions: Path


Spec = FetchSpec | GrpoSpec | SftSpec | PreflightSpec | EvaluateSpec | GradeSpec
_STAGES: dict[str, type[Spec]] = {
    "fetch": FetchSpec,
    "grpo": GrpoSpec,
    "sft": SftSpec,
    "preflight": PreflightSpec,
    "evaluate": EvaluateSpec,
    "grade": GradeSpec,
}


def read_spec(path: Path) -> Spec:
    return read_stage_spec(path, _STAGES)
