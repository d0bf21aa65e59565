/** Sums up a study's records as its results, and finds the records in results again. */
import { checkSchema, complainAt } from "@crosstrain/files";
import {
  CONFIDENCE,
  estimateShare,
  mergeReasons,
  rounded,
  STUDY_RESULTS_VERSION,
  type StudyCompute,
  type StudyCondition,
  type StudyResults,
  type StudyScore,
  type StudyStage,
  sumOf,
} from "@crosstrain/results";
import { describeProblemSet, type ProblemSet } from "../data/problem-set.ts";
import type { ConditionOutline, StageOutline } from "../plan/outline.ts";
import { compare } from "./comparisons.ts";
import {
  baselineFailures,
  type Evidence,
  measurementsOf,
  paperOf,
  recordsOf,
  talliesOf,
} from "./evidence.ts";
import type { SeedRecords } from "./run-folder.ts";
import { type Measurement, RECORD_VERSION, recordSchema } from "./stage-record.ts";

export type { Evidence };

/** Over the seeds that recorded it. */
function cutOffShare(measurements: Measurement[]): number | undefined {
  const known = measurements.filter(({ cutOff }) => cutOff);
  const total = (key: "cutOff" | "rollouts"): number =>
    sumOf(known.flatMap((measurement) => measurement[key]!));
  return known.length === 0 ? undefined : rounded(total("cutOff") / total("rollouts"));
}

function probesOf(bySeed: Map<number, Measurement>): StudyScore["probes"] {
  const counts = [...bySeed].flatMap(([seed, { probes = [] }]) =>
    probes.map((probe) => ({ seed, ...probe })),
  );
  const probes = [...new Set(counts.map(({ name }) => name))].map((name) => ({
    name,
    bySeed: counts
      .filter((count) => count.name === name)
      .map(({ seed, tries, right }) => ({ seed, tries, right })),
  }));
  return probes.length > 0 ? probes : undefined;
}

function scoreOf(plan: ConditionOutline, set: ProblemSet, evidence: Evidence): StudyScore {
  const bySeed = measurementsOf(plan, set, evidence);
  const measurements = [...bySeed.values()];
  const first = measurements[0]!;
  const solved = talliesOf(bySeed, "solved");
  return {
    evaluation: set.evaluation.name,
    accuracy: estimateShare(solved),
    paper: paperOf(plan, set.evaluation.name),
    terminated: first.terminated && estimateShare(talliesOf(bySeed, "terminated")),
    solvedAfterBacktrack:
      first.solvedAfterBacktrack && estimateShare(talliesOf(bySeed, "solvedAfterBacktrack")),
    cutOff: cutOffShare(measurements),
    probes: probesOf(bySeed),
    whereBaselineFails: baselineFailures(set).map(({ keep, ...rest }) => ({
      ...rest,
      accuracy: estimateShare(keep(solved)),
    })),
    reasons: mergeReasons(measurements.flatMap(({ reasons }) => reasons)),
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
    description: (plan as { description?: string }).description,
    base: plan.base,
    stages: plan.training,
    compute: computeOf(plan.training.slice(1), evidence),
    scores: evidence.sets.map((set) => scoreOf(plan, set, evidence)),
  };
}

function stageOf(stage: StageOutline, evidence: Evidence): StudyStage {
  const records = recordsOf(stage.id, evidence);
  return {
    ...stage,
    compute: computeOf([stage.id], evidence),
    settings: records[0]!.settings,
    runs: records.map(
      ({ seed, device, wallSeconds, cpuSeconds, curves, warnings, compute, measurements }, place) => ({
        seed,
        device,
        wallSeconds,
        cpuSeconds,
        curves,
        warnings,
        compute,
        // Only the lowest seed's examples are ever shown.
        measurements: measurements.map((measurement) =>
          place === 0 ? measurement : { ...measurement, examples: [] },
        ),
      }),
    ),
  };
}

export function summarise(evidence: Evidence): StudyResults {
  const { name, question, figures, settle, plugins, sets, conditions, stages, seeds } = evidence;
  return {
    format: "crosstrain-study-results",
    formatVersion: STUDY_RESULTS_VERSION,
    name,
    question,
    confidence: CONFIDENCE,
    seeds: [...seeds.keys()],
    settle,
    plugins,
    evaluations: sets.map(describeProblemSet),
    conditions: conditions.map((plan) => conditionOf(plan, evidence)),
    ...compare(evidence),
    figures,
    stages: stages.map((stage) => stageOf(stage, evidence)),
  };
}

/** By seed. Version 1 kept no counts by problem, and so gives none. */
export function recordsIn({ name, stages }: StudyResults): Map<number, SeedRecords> {
  const bySeed = new Map<number, SeedRecords>();
  for (const { id, label, settings, runs } of stages) {
    for (const run of runs.filter(({ measurements }) => measurements)) {
      const complain = complainAt(`The results of ${name}, seed ${run.seed}, ${label}`);
      const record = checkSchema(
        recordSchema,
        { formatVersion: RECORD_VERSION, id, settings, ...run },
        complain,
      );
      bySeed.set(run.seed, (bySeed.get(run.seed) ?? new Map()).set(id, record));
    }
  }
  return bySeed;
}
