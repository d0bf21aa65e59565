import {
  type BySeed,
  CONFIDENCE,
  estimateDifference,
  estimateShare,
  pairedDifferences,
  STUDY_RESULTS_VERSION,
  type StudyComparison,
  type StudyCompute,
  type StudyCondition,
  type StudyResults,
  type StudyScore,
  type StudyStage,
} from "@crosstrain/results";
import type { ProblemTally } from "@crosstrain/rewards";
import { sortReasons } from "./measure.ts";
import type { ConditionOutline, Outline, StageOutline } from "../plan/outline.ts";
import { describeProblemSet, type ProblemSet } from "../data/problem-set.ts";
import type { SeedRecords } from "./run-folder.ts";
import type { Measurement, StageRecord } from "./stage-record.ts";
import type { Comparison } from "../plan/study.ts";

export interface Evidence extends Outline {
  /** At least one seed, each with every stage. */
  seeds: Map<number, SeedRecords>;
}

function recordsOf(id: string, { seeds }: Evidence): StageRecord[] {
  return [...seeds.values()].map((records) => records.get(id)!);
}

function measurementsOf(
  plan: ConditionOutline,
  set: ProblemSet,
  evidence: Evidence,
): Map<number, Measurement> {
  const stage = plan.measuring.find(({ evaluations }) => evaluations.includes(set.evaluation.name))!;
  const place = stage.evaluations.indexOf(set.evaluation.name);
  return new Map(recordsOf(stage.id, evidence).map(({ seed, measurements }) => [seed, measurements[place]!]));
}

/** For each fixed rule, the values of just the problems that it gets wrong. */
function onFailures<T>(
  values: BySeed<T>,
  { baselines }: ProblemSet,
): { baseline: string; problems: number; kept: BySeed<T> }[] {
  return baselines.flatMap(({ name, failures = [] }) => {
    const kept = new Map(
      [...values].map(([seed, byProblem]) => [seed, failures.map((place) => byProblem[place]!)]),
    );
    return failures.length === 0 ? [] : [{ baseline: name, problems: failures.length, kept }];
  });
}

function talliesOf(
  bySeed: Map<number, Measurement>,
  key: "solved" | "terminated" | "solvedAfterBacktrack",
): BySeed<ProblemTally> {
  return new Map(
    [...bySeed].map(([seed, measurement]) => [
      seed,
      measurement.rollouts.map((samples, place) => ({ samples, correct: measurement[key]![place]! })),
    ]),
  );
}

function paperOf({ paper }: ConditionOutline, evaluation: string): number | undefined {
  return new Map(paper).get(evaluation);
}

function scoreOf(plan: ConditionOutline, set: ProblemSet, evidence: Evidence): StudyScore {
  const bySeed = measurementsOf(plan, set, evidence);
  const measurements = [...bySeed.values()];
  const first = measurements[0]!;
  const solved = talliesOf(bySeed, "solved");
  const reasons = new Map<string, number>();
  for (const { reason, rollouts } of measurements.flatMap((measurement) => measurement.reasons)) {
    reasons.set(reason, (reasons.get(reason) ?? 0) + rollouts);
  }
  return {
    evaluation: set.evaluation.name,
    accuracy: estimateShare(solved),
    paper: paperOf(plan, set.evaluation.name),
    terminated: first.terminated && estimateShare(talliesOf(bySeed, "terminated")),
    solvedAfterBacktrack:
      first.solvedAfterBacktrack && estimateShare(talliesOf(bySeed, "solvedAfterBacktrack")),
    whereBaselineFails: onFailures(solved, set).map(({ kept, ...rest }) => ({
      ...rest,
      accuracy: estimateShare(kept),
    })),
    reasons: sortReasons(reasons),
    examples: first.examples,
  };
}

/** The sum over stages, as a mean over seeds: they sample different numbers of tokens. */
function computeOf(stages: string[], evidence: Evidence): StudyCompute {
  const records = stages.flatMap((stage) => recordsOf(stage, evidence));
  const total = (key: keyof StudyCompute): number =>
    Math.round(records.reduce((sum, { compute }) => sum + compute[key], 0) / evidence.seeds.size);
  return { steps: total("steps"), rollouts: total("rollouts"), tokens: total("tokens") };
}

function conditionOf(plan: ConditionOutline, evidence: Evidence): StudyCondition {
  return {
    name: plan.name,
    base: plan.base,
    stages: plan.training,
    compute: computeOf(plan.training.slice(1), evidence),
    scores: evidence.sets.map((set) => scoreOf(plan, set, evidence)),
  };
}

function comparisonOf(comparison: Comparison, evidence: Evidence): StudyComparison {
  const set = evidence.sets.find(({ evaluation }) => evaluation.name === comparison.evaluation)!;
  const sideOf = (name: string): { solved: BySeed<ProblemTally>; paper?: number } => {
    const plan = evidence.conditions.find((condition) => condition.name === name)!;
    const solved = talliesOf(measurementsOf(plan, set, evidence), "solved");
    return { solved, paper: paperOf(plan, comparison.evaluation) };
  };
  const treatment = sideOf(comparison.treatment);
  const control = sideOf(comparison.control);
  const gains = pairedDifferences(treatment.solved, control.solved);
  const difference = estimateDifference(gains);
  return {
    ...comparison,
    difference,
    verdict: difference.low > 0 ? "higher" : difference.high < 0 ? "lower" : "unclear",
    paper:
      treatment.paper === undefined || control.paper === undefined
        ? undefined
        : Number((treatment.paper - control.paper).toFixed(6)),
    whereBaselineFails: onFailures(gains, set).map(({ kept, ...rest }) => ({
      ...rest,
      difference: estimateDifference(kept),
    })),
  };
}

function stageOf(stage: StageOutline, evidence: Evidence): StudyStage {
  const records = recordsOf(stage.id, evidence);
  return {
    ...stage,
    compute: computeOf([stage.id], evidence),
    settings: records[0]!.settings,
    runs: records.map(({ seed, device, wallSeconds, cpuSeconds, curves, warnings }) => ({
      seed,
      device,
      wallSeconds,
      cpuSeconds,
      curves,
      warnings,
    })),
  };
}

export function summarise(evidence: Evidence): StudyResults {
  const { name, question, figures, sets, conditions, comparisons, stages, seeds } = evidence;
  return {
    format: "crosstrain-study-results",
    formatVersion: STUDY_RESULTS_VERSION,
    name,
    question,
    confidence: CONFIDENCE,
    seeds: [...seeds.keys()],
    evaluations: sets.map(describeProblemSet),
    conditions: conditions.map((plan) => conditionOf(plan, evidence)),
    comparisons: comparisons.map((comparison) => comparisonOf(comparison, evidence)),
    figures,
    stages: stages.map((stage) => stageOf(stage, evidence)),
  };
}
