/**
 * Two things make a figure noisy: which problems were drawn, and which seeds were run. Every seed answers the
 * same problems, so more seeds do not shrink the first. Each gets its own margin, and the two add in quadrature.
 * A few seeds cannot bound a mean, since a run may collapse, so every interval is that of the median run.
 */
import { medianOfSorted, rounded } from "./moments.ts";
import type { Interval } from "./outcomes.ts";
import { straysAllowed } from "./sign-test.ts";
import type { StudyEstimate } from "./study-results.ts";

export const CONFIDENCE = 0.95;
export const ALPHA = 0.05;

export interface Margins {
  below: number;
  above: number;
}

/** What an interval is made from: one condition's runs, or the differences between two conditions' runs. */
export interface SeedSample {
  /** Empty where seeds do not pair. */
  bySeed: { seed: number; value: number }[];
  /** The seeds' values. Where seeds do not pair, the differences of every run from every run of the other side. */
  sorted: number[];
  /** How many independent values there are. */
  seeds: number;
  mean: number;
  /** What no value can leave. */
  range?: Interval;
  /** Absent for a figure that is not known by problem. It misses with chance `level`, once there are `seeds` seeds. */
  overProblems?: (level: number, seeds: number) => Margins;
}

/**
 * With more `seeds` than the sample has, it is the interval to expect if the new seeds repeat these. Before the sign
 * test's first look it spans all the seeds, and misses more often than `alpha`.
 */
export function intervalOf(sample: SeedSample, alpha: number, seeds = sample.seeds): Interval {
  const { sorted, range, overProblems } = sample;
  const strays = straysAllowed(seeds, alpha);
  const rank = strays < 0 ? 0 : Math.floor(((strays + 0.5) / seeds) * sorted.length);
  const median = medianOfSorted(sorted);
  const { below, above } = overProblems?.(alpha, seeds) ?? { below: 0, above: 0 };
  const low = median - Math.hypot(below, median - sorted[rank]!);
  const high = median + Math.hypot(above, sorted.at(-1 - rank)! - median);
  return {
    low: rounded(Math.max(range?.low ?? low, low)),
    high: rounded(Math.min(range?.high ?? high, high)),
  };
}

export function estimateOf(sample: SeedSample, alpha = ALPHA): StudyEstimate {
  const { bySeed, sorted, seeds, mean, overProblems } = sample;
  const counts = !overProblems ? "seeds" : seeds > 1 ? "seeds-and-problems" : "problems";
  // The median lies outside the seeds only if they all fell on one side of it.
  const confidence = 1 - 2 ** (1 - seeds);
  return {
    mean: rounded(mean),
    median: rounded(medianOfSorted(sorted)),
    ...intervalOf(sample, alpha),
    ...(counts !== "problems" && confidence < CONFIDENCE && { confidence }),
    counts,
    bySeed: bySeed.map(({ seed, value }) => ({ seed, value: rounded(value) })),
  };
}
