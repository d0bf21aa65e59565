/** Sums up a study's records as its results, and finds the records in results again. */
import { checkSchema, complainAt } from "@crosstrain/files";
import {
  analyse,
  fallFromBest,
  isUnwatched,
  listed,
  meanOf,
  mergeReasons,
  rounded,
  type StudyComparison,
  type StudyCompute,
  type StudyCondition,
  type StudyResults,
  type StudyScore,
  type StudyStage,
  sumOf,
  wasStillImproving,
} from "@crosstrain/results";
import type { ConditionOutline, StageOutline } from "../plan/outline.ts";
import { leftToRun, seedsDone } from "./design.ts";
import {
  asReported,
  designOf,
  evaluationOf,
  type Evidence,
  measurementsOf,
  observationsOf,
  runsOf,
  stepsOfRuns,
} from "./evidence.ts";
import type { SeedRecords } from "./run-folder.ts";
import { type Measurement, RECORD_VERSION, recordSchema, type StageRecord } from "./stage-record.ts";

export type { Evidence };

const paperOf = ({ paper }: ConditionOutline, evaluation: string): number | undefined =>
  new Map(paper).get(evaluation);

/** Over the seeds that recorded it. */
function cutOffShare(measurements: Measurement[]): number | undefined {
  const known = measurements.filter(({ cutOff }) => cutOff);
  const total = (key: "cutOff" | "rollouts"): number =>
    sumOf(known.flatMap((measurement) => measurement[key]!));
  return known.length === 0 ? undefined : rounded(total("cutOff") / total("rollouts"));
}

function probesOf(bySeed: [number, Measurement][]): StudyScore["probes"] {
  const counts = bySeed.flatMap(([seed, { probes = [] }]) => probes.map((probe) => ({ seed, ...probe })));
  const probes = [...new Set(counts.map(({ name }) => name))].map((name) => ({
    name,
    bySeed: counts
      .filter((count) => count.name === name)
      .map(({ seed, tries, right }) => ({ seed, tries, right })),
  }));
  return probes.length > 0 ? probes : undefined;
}

function withRollouts(score: StudyScore, plan: ConditionOutline, evidence: Evidence): StudyScore {
  const set = evidence.sets.find(({ evaluation }) => evaluation.name === score.evaluation)!;
  const bySeed = measurementsOf(plan, set, evidence);
  const measurements = bySeed.map(([, measurement]) => measurement);
  return {
    ...score,
    paper: paperOf(plan, score.evaluation),
    cutOff: cutOffShare(measurements),
    probes: probesOf(bySeed),
    reasons: mergeReasons(measurements.flatMap(({ reasons }) => reasons)),
    examples: measurements[0]!.examples,
  };
}

/** The sum over stages, as a mean over seeds: they sample different numbers of tokens. */
function computeOf(bySeed: StageRecord[][]): StudyCompute {
  const total = (key: keyof StudyCompute): number =>
    Math.round(meanOf(bySeed.map((records) => sumOf(records.map(({ compute }) => compute[key])))));
  return { steps: total("steps"), rollouts: total("rollouts"), tokens: total("tokens") };
}

function withTraining(condition: StudyCondition, plan: ConditionOutline, evidence: Evidence): StudyCondition {
  return {
    ...condition,
    base: plan.base,
    stages: plan.training,
    compute: computeOf(
      runsOf(plan, evidence).map(([, records]) => plan.training.slice(1).map((id) => records.get(id)!)),
    ),
    scores: condition.scores.map((score) => withRollouts(score, plan, evidence)),
  };
}

function withDetails(comparison: StudyComparison, evidence: Evidence): StudyComparison {
  const { treatment, control, evaluation, outcome = { kind: "accuracy" } } = comparison;
  if (outcome.kind === "steps") {
    const unreached = (side: string): number =>
      stepsOfRuns(side, evaluation, outcome, evidence).filter(([, steps]) => steps === undefined).length;
    return { ...comparison, unreached: { treatment: unreached(treatment), control: unreached(control) } };
  }
  const [ours, theirs] = [treatment, control].map((side) =>
    paperOf(
      evidence.conditions.find(({ name }) => name === side)!,
      evaluation,
    ),
  );
  const isKnown = outcome.kind === "accuracy" && ours !== undefined && theirs !== undefined;
  return isKnown ? { ...comparison, paper: rounded(ours - theirs) } : comparison;
}

function stageOf(stage: StageOutline, { seeds }: Evidence): StudyStage {
  const records = [...seeds.values()].flatMap((ofSeed) => ofSeed.get(stage.id) ?? []);
  return {
    ...stage,
    compute: computeOf(records.map((record) => [record])),
    settings: records[0]!.settings,
    runs: records.map(
      (
        { seed, device, wallSeconds, cpuSeconds, curves, warnings, compute, keptStep, measurements },
        place,
      ) => ({
        seed,
        device,
        wallSeconds,
        cpuSeconds,
        curves,
        warnings,
        compute,
        keptStep,
        // Only the lowest seed's examples are ever shown.
        measurements: measurements.map((measurement) =>
          place === 0 ? measurement : { ...measurement, examples: [] },
        ),
      }),
    ),
  };
}

type Trained = Parameters<typeof fallFromBest>[0];

/** By control, in the target's own metric. */
function overfittedControls(trained: Trained, evidence: Evidence): Map<string, number> {
  const { choice, sets, conditions } = evidence;
  const fallOf = (control: string, name: string): number => {
    const set = sets.find(({ evaluation }) => evaluation.name === name)!;
    const plan = conditions.find((condition) => condition.name === control)!;
    const losses = measurementsOf(plan, set, evidence).map(([, { bits, bytes }]) =>
      bits ? sumOf(bits) / sumOf(bytes!) : 1,
    );
    const target = evaluationOf(set);
    // Held-out loss rises without limit as a model overfits, so any gain in it could be that alone.
    if (target.metric && isUnwatched(trained, control, target)) return Infinity;
    return fallFromBest(trained, control, target) * meanOf(losses);
  };
  const controls = new Set(choice?.candidates.map(({ control }) => control));
  return new Map(
    [...controls].map((control) => [
      control,
      Math.max(...choice!.targets.map(({ test }) => fallOf(control, test))),
    ]),
  );
}

function stillImproving(
  trained: Trained,
  { comparisons: [answer], evaluations }: StudyResults,
  { choice }: Evidence,
): string[] {
  const names = choice?.targets.map(({ test }) => test) ?? [answer?.evaluation];
  const targets = evaluations.filter(({ name }) => names.includes(name));
  const sides = (answer ? [answer.treatment, answer.control] : []).filter((side) =>
    targets.some((target) => wasStillImproving(trained, side, target)),
  );
  return sides.length === 0
    ? []
    : [
        `The validation curve of ${listed(sides)} was still improving when training ended. More steps may change the answer.`,
      ];
}

function droppedEarly(results: StudyResults, { settle, choice }: Evidence): string[] {
  const { recommendation: best } = results;
  if (!settle || !best) return [];
  const seeds = (condition: string): number => seedsDone(results, condition).length;
  const dropped = choice!.candidates
    .map(({ condition }) => condition)
    .filter((condition) => seeds(condition) < seeds(best.condition) && !best.tied.includes(condition));
  return dropped.length === 0
    ? []
    : [
        `${listed(dropped)} got no further seeds, since ${best.condition} is ahead on validation problems or guards.`,
      ];
}

/** `command` writes the rows of a recommended mix. */
export function summarise(evidence: Evidence, command?: string): StudyResults {
  const { figures, settle, plugins, contamination, search } = evidence;
  const stages = evidence.stages.map((stage) => stageOf(stage, evidence));
  const trained = {
    stages,
    conditions: evidence.conditions.map(({ name, training }) => ({ name, stages: training })),
  };
  const design = {
    ...designOf(evidence),
    dropsConditions: !!settle,
    overfitted: overfittedControls(trained, evidence),
  };
  const found = analyse(design, observationsOf(evidence));
  const guesses = evidence.sets.flatMap((set) => asReported(set, evidence)?.note ?? []);
  const notes = [
    ...(found.notes ?? []),
    ...guesses,
    ...droppedEarly(found, evidence),
    ...stillImproving(trained, found, evidence),
  ];
  const results = {
    ...found,
    settle: settle && { effect: settle.effect, maxSeeds: settle.maxSeeds, maxHours: settle.maxHours },
    recommendation: found.recommendation?.recommended
      ? { ...found.recommendation, command }
      : found.recommendation,
    notes: notes.length > 0 ? notes : undefined,
    search,
    contamination,
    plugins,
    conditions: found.conditions.map((each, place) =>
      withTraining(each, evidence.conditions[place]!, evidence),
    ),
    comparisons: found.comparisons.map((comparison) => withDetails(comparison, evidence)),
    figures,
    stages,
  };
  return { ...results, unfinished: leftToRun(evidence, results) };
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
