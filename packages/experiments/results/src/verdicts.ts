/** From differences to a verdict. docs/verdicts.md has the method, and what it guarantees. */
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import type { ComparisonPlan } from "./design.ts";
import { ALPHA, estimateOf, intervalOf, type SeedSample } from "./estimates.ts";
import { ascending, meanOf, rounded } from "./moments.ts";
import { betterSign, type Interval, type Metric, metricOf } from "./outcomes.ts";
import type { Contrast } from "./samples.ts";
import { fewestSeeds, straysAllowed } from "./sign-test.ts";
import type { StudyComparison, StudyResults } from "./study-results.ts";

/** The standard deviation of a seed's paired difference, before any has been measured. */
export const ASSUMED_SPREAD = 0.05;

/** No forecast looks further ahead than this many seeds. */
export const MAX_FORECAST = 200;

/** The standard deviation of a problem's paired difference, averaged over seeds and samples. */
const ASSUMED_PROBLEM_SPREAD = 0.2;
const POWER = 0.8;

/** Of the scale. Near zero, half of a score is only noise. */
const LEAST_COLLAPSE = 0.1;

/** A comparison with a `tolerance` is a guard's. */
export type Question = ComparisonPlan & { tolerance?: number };

type Verdict = StudyComparison["verdict"];
type GuardVerdict = NonNullable<StudyComparison["guard"]>["verdict"];

/** The fewest seeds that can give a verdict, where this many comparisons share the allowed error. */
export function seedsForVerdict(comparisons: number, strays = 0): number {
  const alpha = ALPHA / Math.max(1, comparisons);
  let seeds = fewestSeeds(alpha);
  while (straysAllowed(seeds, alpha) < strays) seeds++;
  return seeds;
}

/** How many of so many seeds may go against a verdict. */
export function straysWithin(seeds: number, comparisons: number): number {
  return straysAllowed(seeds, ALPHA / Math.max(1, comparisons));
}

function verdictOf({ low, high }: Interval, effect = 0): Verdict {
  if (low > -effect && high < effect) return "negligible";
  return low > 0 ? "higher" : high < 0 ? "lower" : "unclear";
}

function guardVerdictOf({ low, high }: Interval, tolerance: number, direction: 1 | -1): GuardVerdict {
  const [worst, best] = direction === 1 ? [low, high] : [-high, -low];
  return worst > -tolerance ? "holds" : best < -tolerance ? "fails" : "unclear";
}

/** The runs that score under half of a good run of their own side, or that lose over twice as much. */
function countCollapsed(runs: number[], { direction, bounds, unit }: Metric): number {
  const sorted = ascending(runs);
  if (unit === "steps" || sorted[0]! < 0) return 0;
  // From three runs on it is not the best, so that one lucky run makes no collapse of the others.
  const quarter = Math.floor((sorted.length + 1) / 4);
  const good = direction === 1 ? sorted.at(-1 - quarter)! : sorted[quarter]!;
  const least = bounds ? LEAST_COLLAPSE * (bounds.high - bounds.low) : 0;
  const isFar = (value: number): boolean => (direction === 1 ? value < good / 2 : value > good * 2);
  return runs.filter((value) => isFar(value) && Math.abs(value - good) > least).length;
}

/** The verdict at one look, or the one to expect at a later look. */
export function verdictAt(sample: SeedSample, alpha: number, effect?: number, seeds = sample.seeds): Verdict {
  return seeds < fewestSeeds(alpha) ? "unclear" : verdictOf(intervalOf(sample, alpha, seeds), effect);
}

/** `comparisons` share the allowed error equally. */
export function judge(
  { tolerance, ...plan }: Question,
  contrast: Contrast,
  comparisons: number,
): StudyComparison {
  const alpha = ALPHA / comparisons;
  const metric = metricOf(plan.outcome);
  const guardAt = (seeds: number): GuardVerdict =>
    seeds < fewestSeeds(alpha)
      ? "unclear"
      : guardVerdictOf(intervalOf(contrast, alpha, seeds), tolerance!, metric.direction);
  const isOpenAt = (seeds: number): boolean =>
    (tolerance === undefined ? verdictAt(contrast, alpha, plan.effect, seeds) : guardAt(seeds)) === "unclear";
  const short = fewestSeeds(alpha) - contrast.seeds;
  let moreSeeds = Math.max(0, short);
  if (short <= 0) while (moreSeeds <= MAX_FORECAST && isOpenAt(contrast.seeds + moreSeeds)) moreSeeds++;

  const difference = estimateOf(contrast, alpha);
  const verdict = verdictAt(contrast, alpha, plan.effect);
  const bySide = <T>(read: (runs: number[]) => T): Record<"treatment" | "control", T> => ({
    treatment: read(contrast.sides.treatment),
    control: read(contrast.sides.control),
  });
  const collapsed = bySide((runs) => countCollapsed(runs, metric));
  return {
    ...plan,
    difference,
    sides: bySide((runs) => rounded(meanOf(runs))),
    runs: bySide((runs) => runs.length),
    ...(collapsed.treatment + collapsed.control > 0 && { collapsed }),
    verdict,
    ...(verdict === "unclear" &&
      difference.median !== 0 && { lean: difference.median > 0 ? "higher" : "lower" }),
    ...(short > 0 && { tooFewSeeds: true }),
    ...(moreSeeds > 0 && moreSeeds <= MAX_FORECAST && { moreSeeds }),
    ...(tolerance !== undefined && { guard: { tolerance, verdict: guardAt(contrast.seeds) } }),
    whereBaselineFails: [],
  };
}

/** Whether it still waits for the answer that it was asked for. */
export function isOpen({ verdict, guard }: StudyComparison): boolean {
  return (guard?.verdict ?? verdict) === "unclear";
}

export function isBetter({ verdict, outcome }: StudyComparison): boolean {
  return verdict === (betterSign(outcome) === 1 ? "higher" : "lower");
}

export function isSettled({ comparisons }: Pick<StudyResults, "comparisons">): boolean {
  return !comparisons.some(isOpen);
}

export interface PowerOptions {
  seeds: number;
  comparisons?: number;
  /** In the evaluation. Without it, only the seeds' noise counts. */
  problems?: number;
  /** The standard deviation of a seed's paired difference. */
  spread?: number;
}

/** The chance of at most `strays` among `seeds`, where each has the chance `each`. */
function chanceOfAtMost(strays: number, seeds: number, each: number): number {
  let [logTerm, sum] = [seeds * Math.log1p(-each), 0];
  for (let count = 0; count <= strays; count++) {
    sum += Math.exp(logTerm);
    logTerm += Math.log(((seeds - count) / (count + 1)) * (each / (1 - each)));
  }
  return sum;
}

/** About the smallest true effect that is called `higher` four times in five. Infinity where seeds are too few to say. */
export function detectableEffect({
  seeds,
  comparisons = 1,
  problems = Infinity,
  spread = ASSUMED_SPREAD,
}: PowerOptions): number {
  const alpha = ALPHA / Math.max(1, comparisons);
  const strays = straysAllowed(seeds, alpha);
  if (strays < 0) return Infinity;
  // The greatest chance of one seed straying at which few enough do.
  let [low, high] = [0, 0.5];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (chanceOfAtMost(strays, seeds, middle) > POWER) low = middle;
    else high = middle;
  }
  const deviations = normalQuantile(1 - alpha / 2, 0, 1) + normalQuantile(POWER, 0, 1);
  const overProblems = (deviations * ASSUMED_PROBLEM_SPREAD) / Math.sqrt(problems);
  return rounded(Math.hypot(normalQuantile(1 - low, 0, spread), overProblems));
}
