/**
 * Two things make a figure noisy: which problems were drawn, and which seeds were run. Every seed answers the
 * same problems, so more seeds do not shrink the first. Each gets its own margin, and the two add in quadrature.
 */
import { passAt1, type ProblemTally } from "@crosstrain/rewards";
import { type StudyEstimate } from "./study-results.ts";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export const CONFIDENCE = 0.95;

/** For each seed, one value for each problem, in the same order. */
export type BySeed<T> = Map<number, T[]>;

interface Margins {
  below: number;
  above: number;
}

function sumOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export function meanOf(values: number[]): number {
  return sumOf(values) / values.length;
}

function shareOf({ samples, correct }: ProblemTally): number {
  return correct / samples;
}

function byProblem<T>(values: BySeed<T>): T[][] {
  const rows = [...values.values()];
  return rows[0]!.map((_, place) => rows.map((row) => row[place]!));
}

/** Half the width of Student's interval for a mean. */
function tMargin(values: number[]): number {
  const mean = meanOf(values);
  const degrees = values.length - 1;
  const varianceOfMean = meanOf(values.map((value) => (value - mean) ** 2)) / degrees;
  return tQuantile((1 + CONFIDENCE) / 2, degrees) * Math.sqrt(varianceOfMean);
}

function rounded(value: number): number {
  return Number(value.toFixed(5)) || 0;
}

function withSeedMargin(values: BySeed<number>, overProblems: Margins, lowest: number): StudyEstimate {
  const seedMeans = [...values.values()].map(meanOf);
  const mean = meanOf(seedMeans);
  const overSeeds = values.size > 1 ? tMargin(seedMeans) : 0;
  return {
    mean: rounded(mean),
    low: rounded(Math.max(lowest, mean - Math.hypot(overProblems.below, overSeeds))),
    high: rounded(Math.min(1, mean + Math.hypot(overProblems.above, overSeeds))),
    counts: values.size > 1 ? "seeds-and-problems" : "problems",
    bySeed: [...values.keys()].map((seed, index) => ({ seed, value: rounded(seedMeans[index]!) })),
  };
}

export function estimateShare(tallies: BySeed<ProblemTally>): StudyEstimate {
  const { value, low, high } = passAt1(
    byProblem(tallies).map((overSeeds) => ({
      samples: sumOf(overSeeds.map(({ samples }) => samples)),
      correct: sumOf(overSeeds.map(({ correct }) => correct)),
    })),
  );
  const shares = new Map([...tallies].map(([seed, row]) => [seed, row.map(shareOf)]));
  return withSeedMargin(shares, { below: value - low, above: high - value }, 0);
}

export function pairedDifferences(
  treatment: BySeed<ProblemTally>,
  control: BySeed<ProblemTally>,
): BySeed<number> {
  return new Map(
    [...treatment].map(([seed, row]) => [
      seed,
      row.map((tally, place) => shareOf(tally) - shareOf(control.get(seed)![place]!)),
    ]),
  );
}

export function estimateDifference(differences: BySeed<number>): StudyEstimate {
  const problemMeans = byProblem(differences).map(meanOf);
  // With one win and one loss added, two models that never disagree here are not called equal for certain.
  const padded = [...problemMeans, 1, -1];
  const shift = meanOf(padded) - meanOf(problemMeans);
  const margin = tMargin(padded);
  return withSeedMargin(differences, { below: margin - shift, above: margin + shift }, -1);
}
