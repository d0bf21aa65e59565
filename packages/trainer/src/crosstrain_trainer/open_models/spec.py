"""docs/reference.md explains the keys. Their defaults are the study runner's."""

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
    rewards: tuple[OwnReward, ...] = ()
    reward_folder: Path = Path()
    lenient: bool = False
    strict: bool = False
    termination_bonus: Amount = 0.0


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
    # Tells a folder that this wording of rows began from one that an earlier wording did.
    chat_format: Literal[2] = 2


@dataclass(frozen=True, kw_only=True)
class Training(Adapted, Graded):
    steps: Count
    prompts: Count
    micro_batch: Count
    learning_rate: Positive
    lora_rank: Count
    lora_alpha: Count
    checkpoint_steps: Count
    # JSON Lines of held-out rows.
    validation: Path | None = None
    validate_every: Count = 10
    checkpoint: Literal["last", "best", "best-loss"] = "last"
    max_new_tokens: Count | None = None


@dataclass(frozen=True, kw_only=True)
class GrpoSpec(Training):
    stage: Literal["grpo"] = "grpo"
    samples: Count
    temperature: Amount
    max_new_tokens: Count = 1024
    kl: Amount
    loss: Literal["token-mean", "sequence-mean"]
    vllm: bool
    vllm_memory_share: Share
    curricula: tuple[Adaptive, ...] = ()


@dataclass(frozen=True, kw_only=True)
class SftSpec(Training):
    stage: Literal["sft"] = "sft"


@dataclass(frozen=True, kw_only=True)
class PreflightSpec(Hardware, Graded):
    """For `--check` alone: what a stage will need, before its model has been fetched."""

    stage: Literal["preflight"] = "preflight"
    model: str | None = None
    revision: str | None = None
    # Absent where the rows' solutions will follow their prompts.
    max_new_tokens: Count | None = None
    vllm: bool = False
    # TRL's trainers need more of a GPU's machine than an evaluation does.
    trains: bool = False


@dataclass(frozen=True, kw_only=True)
class DescribeSpec:
    stage: Literal["describe"] = "describe"
    out: Path
    # JSON Lines of problem rows, each with the `config` that it is from.
    rows: Path
    model: str
    revision: str | None = None
    # Whether the rows' solutions follow their prompts.
    solved: bool


@dataclass(frozen=True, kw_only=True)
class EvaluateSpec(Adapted, Graded):
    stage: Literal["evaluate"] = "evaluate"
    # 0 measures the loss.
    samples: Whole
    temperature: Amount
    max_new_tokens: Count
    batch: Count
    solution_losses: bool = False


@dataclass(frozen=True, kw_only=True)
class GradeSpec(Graded):
    stage: Literal["grade"] = "grade"
    # JSON Lines of {row, sample, completion}, and optionally tokens and finish_reason.
    completions: Path


Spec = FetchSpec | GrpoSpec | SftSpec | PreflightSpec | DescribeSpec | EvaluateSpec | GradeSpec
_STAGES: dict[str, type[Spec]] = {
    "fetch": FetchSpec,
    "grpo": GrpoSpec,
    "sft": SftSpec,
    "preflight": PreflightSpec,
    "describe": DescribeSpec,
    "evaluate": EvaluateSpec,
    "grade": GradeSpec,
}


def read_spec(path: Path) -> Spec:
    return read_stage_spec(path, _STAGES)
