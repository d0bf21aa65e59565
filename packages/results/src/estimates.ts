/**
 * Two things make a figure noisy: which problems were drawn, and which seeds were run. Every seed answers the
 * same problems, so more seeds do not shrink the first. Each gets its own margin, and the two add in quadrature.
 */
import { boundedMeanInterval, passAt1, type ProblemTally } from "@crosstrain/rewards";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { meanOf, rounded, studentMargin, sumOf, varianceOf } from "./moments.ts";
import type { Interval, StudyEstimate } from "./study-results.ts";

export const CONFIDENCE = 0.95;
export const ALPHA = 0.05;

/** For each seed, one value for each problem, in the same order. */
export type BySeed<T> = Map<number, T[]>;

export interface Margins {
  below: number;
  above: number;
}

/** What an interval is made from. */
export interface SeedSample {
  /** By seed, its mean over the problems. */
  values: Map<number, number>;
  /** What a seed that collapsed, or took off, would give. */
  extremes: Interval;
  /** What no value can leave. */
  range: Interval;
  /** Of a difference: the two means that it lies between. */
  sides?: { treatment: number; control: number };
  /** Absent for a figure that is not known by problem. It misses with chance `level`, once there are `seeds` seeds. */
  overProblems?: (level: number, seeds: number) => Margins;
}

/** The chances of a miss that the two margins are allowed. */
export interface Levels {
  seeds: number;
  problems: number;
}

export const PLAIN_LEVELS: Levels = { seeds: ALPHA, problems: ALPHA };

export function byProblem<T>(values: BySeed<T>): T[][] {
  const rows = [...values.values()];
  return rows[0]!.map((_, place) => rows.map((row) => row[place]!));
}

export function mapBySeed<T, U>(values: BySeed<T>, change: (value: T) => U): BySeed<U> {
  return new Map([...values].map(([seed, row]) => [seed, row.map(change)]));
}

export function seedMeans(values: BySeed<number>): Map<number, number> {
  return new Map([...values].map(([seed, row]) => [seed, meanOf(row)]));
}

/**
 * `steady` trusts that other seeds are like these, and `cautious` does not. With more `seeds` than the sample has,
 * they are the intervals to expect if the new seeds repeat its mean and its spread.
 */
export function intervalsOf(
  { values, extremes, range, overProblems }: SeedSample,
  levels: Levels,
  seeds = values.size,
): { steady: Interval; cautious: Interval } {
  const seen = [...values.values()];
  const mean = meanOf(seen);
  const problems = overProblems?.(levels.problems, seeds) ?? { below: 0, above: 0 };
  const within = ({ below, above }: Margins): Interval => ({
    low: rounded(Math.max(range.low, mean - Math.hypot(problems.below, below))),
    high: rounded(Math.min(range.high, mean + Math.hypot(problems.above, above))),
  });
  if (seen.length === 1) {
    const interval = overProblems ? within({ below: 0, above: 0 }) : range;
    return { steady: interval, cautious: interval };
  }
  const student = studentMargin(varianceOf(seen), seeds, levels.seeds);
  const repeated = Array.from({ length: seeds }, (_, index) => seen[index % seen.length]!);
  const { low, high } = boundedMeanInterval(repeated, {
    lowest: Math.min(extremes.low, ...seen),
    highest: Math.max(extremes.high, ...seen),
    z: normalQuantile(1 - levels.seeds / 2, 0, 1),
  });
  const centre = meanOf(repeated);
  return {
    steady: within({ below: student, above: student }),
    cautious: within({ below: Math.max(student, centre - low), above: Math.max(student, high - centre) }),
  };
}

export function estimateOf(sample: SeedSample): StudyEstimate {
  const { values, overProblems } = sample;
  const { steady, cautious } = intervalsOf(sample, PLAIN_LEVELS);
  return {
    mean: rounded(meanOf([...values.values()])),
    ...cautious,
    counts: !overProblems ? "seeds" : values.size > 1 ? "seeds-and-problems" : "problems",
    ...(values.size > 1 && { steady }),
    bySeed: [...values].map(([seed, value]) => ({ seed, value: rounded(value) })),
  };
}

export function estimateShare(tallies: BySeed<ProblemTally>): StudyEstimate {
  const { value, low, high } = passAt1(
    byProblem(tallies).map((overSeeds) => ({
      samples: sumOf(overSeeds.map(({ samples }) => samples)),
      correct: sumOf(overSeeds.map(({ correct }) => correct)),
    })),
  );
  const range = { low: 0, high: 1 };
  return estimateOf({
    values: seedMeans(mapBySeed(tallies, ({ samples, correct }) => correct / samples)),
    extremes: range,
    range,
    overProblems: () => ({ below: value - low, above: high - value }),
  });
}
