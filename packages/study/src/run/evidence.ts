/** A study's outline with its seeds' records, and the ways to read one condition's figures out of them. */
import type { BySeed, Settle, StudyOutcome, StudyResults, SweepPlan } from "@crosstrain/results";
import type { ProblemTally } from "@crosstrain/rewards";
import type { ProblemSet } from "../data/problem-set.ts";
import type { ConditionOutline, Outline } from "../plan/outline.ts";
import type { SeedRecords } from "./run-folder.ts";
import type { Measurement, StageRecord } from "./stage-record.ts";

export interface Evidence extends Outline {
  /** At least one seed, each with every stage. */
  seeds: Map<number, SeedRecords>;
  settle?: Settle;
  sweeps?: SweepPlan[];
  plugins?: StudyResults["plugins"];
  comparisons: (Outline["comparisons"][number] & { outcome?: StudyOutcome; effect?: number })[];
}

export function recordsOf(id: string, { seeds }: Evidence): StageRecord[] {
  return [...seeds.values()].map((records) => records.get(id)!);
}

export function measurementsOf(
  plan: ConditionOutline,
  set: ProblemSet,
  evidence: Evidence,
): Map<number, Measurement> {
  const stage = plan.measuring.find(({ evaluations }) => evaluations.includes(set.evaluation.name))!;
  const place = stage.evaluations.indexOf(set.evaluation.name);
  return new Map(recordsOf(stage.id, evidence).map(({ seed, measurements }) => [seed, measurements[place]!]));
}

export function talliesOf(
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

export interface BaselineFailures {
  baseline: string;
  problems: number;
  /** Keeps the values of just the problems that the rule gets wrong. */
  keep<T>(values: BySeed<T>): BySeed<T>;
}

/** One for each fixed rule that gets some problem wrong. */
export function baselineFailures({ baselines }: ProblemSet): BaselineFailures[] {
  return baselines
    .map(({ name, failures = [] }): BaselineFailures => ({
      baseline: name,
      problems: failures.length,
      keep: (values) =>
        new Map([...values].map(([seed, row]) => [seed, failures.map((place) => row[place]!)])),
    }))
    .filter(({ problems }) => problems > 0);
}

export function paperOf({ paper }: ConditionOutline, evaluation: string): number | undefined {
  return new Map(paper).get(evaluation);
}
