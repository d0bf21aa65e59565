"""The types of results.json and manifest.json. `npx tsx tools/python-types.ts` writes this file."""

# ruff: noqa: E501
# fmt: off
from dataclasses import dataclass
from typing import Any, Literal

LOCATION_KEYS = (
    "file",
    "train",
    "validation",
    "test",
    "hub",
)
SOURCE_KEYS = (
    "file",
    "train",
    "validation",
    "test",
    "folder",
    "url",
    "sha256",
    "hub",
    "config",
    "split",
    "revision",
    "encoding",
    "delimiter",
    "header",
    "columns",
    "prompt",
    "ignore",
    "horizon",
    "scorer",
    "reward",
    "task",
    "level",
    "difficulty",
    "rows",
    "settings",
)


@dataclass(frozen=True, kw_only=True)
class Settle:
    effect: float | None = None
    max_seeds: int | None = None
    max_hours: float | None = None


@dataclass(frozen=True, kw_only=True)
class SeedValue:
    seed: int
    value: float


@dataclass(frozen=True, kw_only=True)
class Estimate:
    mean: float
    median: float
    low: float
    high: float
    confidence: float | None = None
    counts: Literal["problems", "seeds", "seeds-and-problems"]
    by_seed: list[SeedValue]


@dataclass(frozen=True, kw_only=True)
class Filler:
    condition: str
    gain: float
    share: float | None = None
    lead: Estimate


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    condition: str
    control: str
    filler: Filler | None = None
    mix: dict[str, float] | None = None
    setting: str | None = None
    recommended: bool
    obstacle: Literal["unclear", "no-gain", "guard-fails", "guard-unclear", "collapses", "answers", "filler", "overfitted-control", "better-control"] | None = None
    confirmation: str
    tied: list[str]
    answers: Estimate | None = None
    command: str | None = None


@dataclass(frozen=True, kw_only=True)
class Target:
    evaluation: str
    weight: float


@dataclass(frozen=True, kw_only=True)
class Bound:
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Outcome:
    kind: Literal["accuracy", "pass@k", "loss", "area", "steps", "score"]
    k: int | None = None
    metric: str | None = None
    threshold: float | None = None
    name: str | None = None
    minimize: bool | None = None
    bounds: Bound | None = None


@dataclass(frozen=True, kw_only=True)
class Predicted:
    mean: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Confirmed:
    part: Literal["alone", "pick", "single", "equal"]
    condition: str
    mix: dict[str, float]
    predicted: Predicted


@dataclass(frozen=True, kw_only=True)
class Response:
    mean: float
    low: float
    high: float
    share: float


@dataclass(frozen=True, kw_only=True)
class Source:
    source: str
    share: float
    gain: Predicted
    response: list[Response]
    epochs: float | None = None


@dataclass(frozen=True, kw_only=True)
class Guard:
    evaluation: str
    outcome: Outcome | None = None
    tolerance: float
    change: Predicted
    is_kept: bool


@dataclass(frozen=True, kw_only=True)
class Run:
    mix: dict[str, float]
    seed: int
    measured: float
    predicted: Predicted


@dataclass(frozen=True, kw_only=True)
class Search:
    mix: dict[str, float]
    proxy: str | None = None
    targets: list[Target]
    outcome: Outcome | None = None
    confirmed: list[Confirmed]
    sources: list[Source]
    guards: list[Guard]
    runs: list[Run]
    rank_correlation: float | None = None
    max_epochs: float | None = None
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Match:
    evaluation: str
    rows: int


@dataclass(frozen=True, kw_only=True)
class Example:
    evaluation: str
    held_out: str
    trained: str


@dataclass(frozen=True, kw_only=True)
class ContaminationSource:
    source: str
    rows: int
    removed: int
    matches: list[Match]
    examples: list[Example]


@dataclass(frozen=True, kw_only=True)
class Contamination:
    sources: list[ContaminationSource]
    only: list[str] | None = None
    retrained: list[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Plugin:
    name: str
    digest: str
    provides: list[str]


@dataclass(frozen=True, kw_only=True)
class Baseline:
    name: str
    description: str | None = None
    accuracy: float
    failed: int | None = None


@dataclass(frozen=True, kw_only=True)
class StudyEvaluation:
    name: str
    description: str | None = None
    metric: Outcome | None = None
    task: str | None = None
    level: str | None = None
    split: str | None = None
    temperature: float | None = None
    samples: int | None = None
    config: str | None = None
    scorer: str | None = None
    problems: int
    baselines: list[Baseline]


@dataclass(frozen=True, kw_only=True)
class Compute:
    steps: int
    rollouts: int
    tokens: int


@dataclass(frozen=True, kw_only=True)
class ProbeSeedValue:
    seed: int
    tries: int
    right: int


@dataclass(frozen=True, kw_only=True)
class Probe:
    name: str
    by_seed: list[ProbeSeedValue]


@dataclass(frozen=True, kw_only=True)
class WhereBaselineFail:
    baseline: str
    problems: int
    accuracy: Estimate


@dataclass(frozen=True, kw_only=True)
class Reason:
    reason: str
    rollouts: int
    solved: int | None = None


@dataclass(frozen=True, kw_only=True)
class ScoreExample:
    seed: int
    id: str
    prompt: str | None = None
    ground_truth: str
    completion: str
    acc: float
    reason: str
    at: float


@dataclass(frozen=True, kw_only=True)
class Score:
    evaluation: str
    accuracy: Estimate | None = None
    loss: Estimate | None = None
    value: Estimate | None = None
    paper: float | None = None
    terminated: Estimate | None = None
    solved_after_backtrack: Estimate | None = None
    cut_off: float | None = None
    probes: list[Probe] | None = None
    where_baseline_fails: list[WhereBaselineFail]
    reasons: list[Reason]
    examples: list[ScoreExample]


@dataclass(frozen=True, kw_only=True)
class Condition:
    name: str
    description: str | None = None
    base: str | None = None
    stages: list[str]
    compute: Compute
    scores: list[Score]


@dataclass(frozen=True, kw_only=True)
class BySide:
    treatment: float
    control: float


@dataclass(frozen=True, kw_only=True)
class ComparisonGuard:
    tolerance: float
    verdict: Literal["holds", "fails", "unclear"]


@dataclass(frozen=True, kw_only=True)
class ComparisonWhereBaselineFail:
    baseline: str
    problems: int
    difference: Estimate


@dataclass(frozen=True, kw_only=True)
class Comparison:
    name: str
    treatment: str
    control: str
    evaluation: str
    outcome: Outcome | None = None
    effect: float | None = None
    difference: Estimate
    sides: BySide
    runs: BySide
    collapsed: BySide | None = None
    verdict: Literal["higher", "lower", "negligible", "unclear"]
    lean: Literal["higher", "lower"] | None = None
    too_few_seeds: Literal[True] | None = None
    more_seeds: int | None = None
    guard: ComparisonGuard | None = None
    unreached: BySide | None = None
    paper: float | None = None
    where_baseline_fails: list[ComparisonWhereBaselineFail]


@dataclass(frozen=True, kw_only=True)
class Point:
    value: Any
    condition: str
    recipe: str | None = None
    difference: Estimate


@dataclass(frozen=True, kw_only=True)
class Sweep:
    name: str
    key: str
    control: str
    validation: str
    test: str
    outcome: Outcome | None = None
    points: list[Point]
    chosen: str
    confirmation: str
    recommended: bool


@dataclass(frozen=True, kw_only=True)
class Bar:
    group: str
    series: str | None = None
    condition: str
    evaluation: str


@dataclass(frozen=True, kw_only=True)
class Figure:
    title: str
    bars: list[Bar]


@dataclass(frozen=True, kw_only=True)
class Curve:
    metric: str
    steps: list[float]
    values: list[float]


@dataclass(frozen=True, kw_only=True)
class StageRun:
    seed: int
    device: str
    wall_seconds: float
    cpu_seconds: float | None = None
    curves: list[Curve]
    warnings: list[str]
    compute: Compute | None = None
    kept_step: int | None = None
    measurements: list[dict[str, Any]] | None = None


@dataclass(frozen=True, kw_only=True)
class Stage:
    id: str
    kind: str
    label: str
    parent: str | None = None
    compute: Compute
    settings: dict[str, Any]
    runs: list[StageRun]


@dataclass(frozen=True, kw_only=True)
class StudyResults:
    format: Literal["crosstrain-study-results"]
    format_version: Literal[3]
    name: str
    question: str | None = None
    confidence: float
    seeds: list[int]
    settle: Settle | None = None
    unfinished: str | None = None
    recommendation: Recommendation | None = None
    search: Search | None = None
    notes: list[str] | None = None
    contamination: Contamination | None = None
    plugins: list[Plugin] | None = None
    evaluations: list[StudyEvaluation]
    conditions: list[Condition]
    comparisons: list[Comparison]
    sweeps: list[Sweep] | None = None
    figures: list[Figure] | None = None
    stages: list[Stage]


@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    size: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class File:
    path: str
    format: Literal["arrow", "parquet", "jsonl", "csv"]
    rows: int
    bytes: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Length:
    unit: Literal["characters", "tokens"]
    min: int
    median: int
    mean: float
    p95: int
    max: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Part:
    source: str
    level: Any | None = None
    rows: int
    shortened_share: float | None = None
    baselines: dict[str, float]
    baseline_rows: int


@dataclass(frozen=True, kw_only=True)
class First:
    row: int
    id: str
    first_row: int


@dataclass(frozen=True, kw_only=True)
class Repeat:
    count: int
    first: list[First]


@dataclass(frozen=True, kw_only=True)
class Other:
    config: str
    split: Literal["train", "validation", "test"]
    row: int


@dataclass(frozen=True, kw_only=True)
class OverlapFirst:
    row: int
    id: str
    same_prompt: bool
    other: Other


@dataclass(frozen=True, kw_only=True)
class Overlap:
    count: int
    first: list[OverlapFirst]
    same_prompt: int


@dataclass(frozen=True, kw_only=True)
class SkippedFirst:
    file: str
    line: int
    reason: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Skipped:
    count: int
    first: list[SkippedFirst]
    reasons: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class CorrectedLabel:
    count: int
    first: list[SkippedFirst]


@dataclass(frozen=True, kw_only=True)
class Split:
    rows: int
    sha256: str
    files: list[File]
    lengths: dict[str, Length]
    parts: list[Part]
    repeats: Repeat
    overlaps: Overlap
    skipped: Skipped
    corrected_labels: CorrectedLabel


@dataclass(frozen=True, kw_only=True)
class Config:
    kind: Literal["problems", "corpus"]
    imported: bool
    has_horizon: Literal[True] | None = None
    credits: list[str]
    splits: dict[str, Split]


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: Literal[1]
    generator: str
    seed: int
    scale: float
    formats: list[Literal["arrow", "parquet", "jsonl", "csv"]]
    recipe: dict[str, Any]
    plugins: list[Plugin] | None = None
    tokenizer: Tokenizer
    configs: dict[str, Config]
