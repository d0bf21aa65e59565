"""What a stage is asked to do. docs/models.md explains each key."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..protocol.adaptive import Adaptive
from ..protocol.hardware import Hardware
from ..protocol.own_reward import OwnReward
from ..protocol.schema import Amount, Count, Positive, SchemaError, Share, Whole
from ..protocol.spec_file import read_stage_spec

# Fused attention kernels on a GPU want sizes and strides in multiples of this.
ALIGNMENT = 16

Checkpoint = Literal["last", "best", "best-loss"]
# What is done with a row. To validate is to answer one that has a checkable answer, and else to measure it.
Purpose = Literal["learn", "measure", "answer", "validate"]


@dataclass(frozen=True, kw_only=True)
class ModelSize:
    layers: Count = 3
    width: Count = 192
    heads: Count = 2
    vocabulary: Count = 1024
    context: Count = 1024
    attention_gain: Positive = 1.44

    def __post_init__(self) -> None:
        if self.width % (8 * self.heads):
            raise SchemaError(
                f"({self.width}) must be a multiple of 8 times model.heads ({self.heads})", ("model", "width")
            )
        if self.context % ALIGNMENT:
            raise SchemaError(f"({self.context}) must be a multiple of {ALIGNMENT}", ("model", "context"))

    @property
    def head_width(self) -> int:
        return self.width // self.heads


@dataclass(frozen=True, kw_only=True)
class OptimizerSettings:
    matrix_rate: Amount = 0.02
    embedding_rate: Amount = 0.1
    head_rate: Amount = 0.008
    weight_decay: Amount = 0.0
    momentum: Share = 0.95
    warmup_steps: Whole = 40
    decay_share: Share = 0.65
    final_share: Share = 0.05


RL_OPTIMIZER = OptimizerSettings(
    matrix_rate=0.001, embedding_rate=0.005, head_rate=0.0004, warmup_steps=0, decay_share=0.5
)


@dataclass(frozen=True, kw_only=True)
class ProblemSet:
    files: tuple[Path, ...]
    levels: tuple[str, ...] | None = None
    limit: Count | None = None
    weight: Positive = 1.0

    def __post_init__(self) -> None:
        _require_some(self.files, "a problem set's files")


@dataclass(frozen=True, kw_only=True)
class StageSpec(Hardware):
    out: Path
    # A stage that starts from a model can do without: the model holds its vocabulary.
    tokenizer: Path | None = None
    seed: Whole = 0
    checkpoint_seconds: Amount = 30.0


@dataclass(frozen=True, kw_only=True)
class TrainingSpec(StageSpec):
    steps: Count
    validate_every: Count
    optimizer: OptimizerSettings
    log_every: Count = 10
    micro_batch_tokens: Count | None = None


@dataclass(frozen=True, kw_only=True)
class RolloutSettings:
    max_new_tokens: Count | None = None
    stop_tokens: tuple[str, ...] = ("[END]",)
    temperature: Positive = 1.0
    termination_bonus: Amount = 0.1
    cut_at_verdict: bool = True
    closing_tokens: Whole = 3
    lenient: bool = False
    strict: bool = False
    rewards: tuple[OwnReward, ...] = ()
    reward_folder: Path | None = None
    # A model of text lengthens its context up to this, for rows that need it.
    max_context: Count | None = None
    # Raises `max_new_tokens` to what the longest solution takes.
    fit_solutions: bool = False


@dataclass(frozen=True, kw_only=True)
class PretrainSpec(TrainingSpec):
    stage: Literal["pretrain"] = "pretrain"
    model: ModelSize | None = None
    from_: Path | None = None
    train: tuple[Path, ...]
    validation: tuple[Path, ...] = ()
    steps: Count = 4000
    batch_tokens: Count = 262_144
    attention: Literal["document", "row"] = "document"
    boundary_loss: bool = False
    logit_penalty: Amount = 0.001
    validate_every: Count = 250
    validation_limit: Count = 2000
    optimizer: OptimizerSettings = OptimizerSettings()

    def __post_init__(self) -> None:
        _require_some(self.train, "train")
        if self.model and self.from_:
            raise SchemaError("give model or from, not both: stored weights have their own sizes")
        if not self.from_ and not self.tokenizer:
            raise SchemaError("tokenizer is missing")
        if not self.from_:
            self.check_batch((self.model or ModelSize()).context)

    def check_batch(self, context: int) -> None:
        if self.batch_tokens % context:
            raise SchemaError(
                f"({self.batch_tokens}) must be a multiple of model.context ({context})", ("batchTokens",)
            )


TEXT_MODEL = ModelSize(layers=3, width=64, heads=4, context=512)
SFT_OPTIMIZER = OptimizerSettings(matrix_rate=0.01, embedding_rate=0.05, head_rate=0.004, weight_decay=0.1)


@dataclass(frozen=True, kw_only=True)
class SftSpec(TrainingSpec, RolloutSettings):
    """Without `from` it makes a model, with a vocabulary that is fitted to `train` and `wording`."""

    stage: Literal["sft"] = "sft"
    model: ModelSize = TEXT_MODEL
    from_: Path | None = None
    train: tuple[ProblemSet, ...]
    wording: tuple[ProblemSet, ...] = ()
    validation: tuple[ProblemSet, ...] = ()
    # For each set of `validation`. It names the curves of sets that share a task.
    validation_names: tuple[str, ...] = ()
    steps: Whole = 500
    batch_tokens: Count = 1024
    logit_penalty: Amount = 0.001
    validate_every: Count = 100
    checkpoint: Checkpoint = "last"
    stop_early: bool = True
    optimizer: OptimizerSettings = SFT_OPTIMIZER

    def __post_init__(self) -> None:
        _require_some(self.train, "train")
        if self.tokenizer:
            raise SchemaError("tokenizer is for traces. This stage fits its own, so remove it")
        if self.from_ and (self.wording or self.model != TEXT_MODEL):
            raise SchemaError("give model and wording, or from: stored weights have their own")


@dataclass(frozen=True, kw_only=True)
class AdaptiveSet(Adaptive):
    # The place in `train` of the set whose turns it takes.
    train_set: Whole


@dataclass(frozen=True, kw_only=True)
class RlSpec(TrainingSpec, RolloutSettings):
    stage: Literal["rl"] = "rl"
    from_: Path
    train: tuple[ProblemSet, ...]
    validation: tuple[ProblemSet, ...] = ()
    # For each set of `validation`. It names the curves of sets that share a task.
    validation_names: tuple[str, ...] = ()
    curricula: tuple[AdaptiveSet, ...] = ()
    steps: Count = 750
    prompts: Count = 16
    samples: Count = 16
    entropy_bonus: Amount = 0
    validate_every: Count = 50
    checkpoint: Checkpoint = "last"
    optimizer: OptimizerSettings = RL_OPTIMIZER

    def __post_init__(self) -> None:
        _require_some(self.train, "train")
        if any(each.train_set >= len(self.train) for each in self.curricula):
            raise SchemaError(
                f"a curriculum's trainSet must be below {len(self.train)}, the number of sets in train"
            )
        if self.samples < 2:
            raise SchemaError(
                "must be 2 or more, since a rollout is judged against its prompt's others", ("samples",)
            )


@dataclass(frozen=True, kw_only=True)
class EvaluateSpec(StageSpec, RolloutSettings):
    stage: Literal["evaluate"] = "evaluate"
    from_: Path
    problems: tuple[ProblemSet, ...]
    samples: Whole = 4
    probes: Path | None = None
    solution_losses: bool = False
    # `loss` writes each row's bits and bytes, and no rollouts.
    metric: Literal["accuracy", "loss"] = "accuracy"

    def __post_init__(self) -> None:
        _require_some(self.problems, "problems")


@dataclass(frozen=True, kw_only=True)
class UnmadeModelSpec(Hardware, RolloutSettings):
    """For `--check` alone, before the model that a stage starts from exists."""

    # Without one, a vocabulary is fitted to `wording`.
    tokenizer: Path | None = None
    wording: tuple[ProblemSet, ...] = ()
    model: ModelSize = ModelSize()


@dataclass(frozen=True, kw_only=True)
class PreflightSpec(UnmadeModelSpec):
    stage: Literal["preflight"] = "preflight"
    corpus: tuple[Path, ...] = ()
    # Sets to learn, to answer, to measure the loss on, and to validate on.
    solved: tuple[ProblemSet, ...] = ()
    problems: tuple[ProblemSet, ...] = ()
    measured: tuple[ProblemSet, ...] = ()
    validation: tuple[ProblemSet, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RowsSpec(UnmadeModelSpec):
    """Writes to `report` what a stage reads, and each row of its first `listed_steps`."""

    stage: Literal["rows"] = "rows"
    report: Path
    method: Literal["sft", "rl"]
    train: tuple[ProblemSet, ...]
    steps: Whole
    batch_tokens: Count = SftSpec.batch_tokens
    prompts: Count = RlSpec.prompts
    seed: Whole = 0
    listed_steps: Whole = 0

    def __post_init__(self) -> None:
        _require_some(self.train, "train")
        if self.listed_steps > self.steps:
            raise SchemaError(f"must be at most {self.steps}, the stage's steps", ("listedSteps",))


Spec = PretrainSpec | SftSpec | RlSpec | EvaluateSpec
STAGES: dict[str, type[Spec]] = {
    "pretrain": PretrainSpec,
    "sft": SftSpec,
    "rl": RlSpec,
    "evaluate": EvaluateSpec,
}


def _require_some(items: tuple[object, ...], name: str) -> None:
    if not items:
        raise SchemaError(f"{name} must not be empty")


def read_spec(path: Path) -> Spec:
    return read_stage_spec(path, STAGES)
