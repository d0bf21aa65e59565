/** From paired differences to a verdict. docs/statistics.md has the method, and what it guarantees. */
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { MIN_SEEDS, nominalLevel } from "./alpha-spending.ts";
import type { Settle } from "./design.ts";
import { ALPHA, intervalsOf, type Levels, PLAIN_LEVELS, type SeedSample } from "./estimates.ts";
import { rounded, studentMargin } from "./moments.ts";
import type { Interval, StudyComparison, StudyResults } from "./study-results.ts";

/** The standard deviation of a seed's paired difference, before any has been measured. */
export const ASSUMED_SPREAD = 0.05;

/** No forecast goes past this many seeds. */
export const MAX_FORECAST = 200;

/** The standard deviation of a problem's paired difference, averaged over seeds and samples. */
const ASSUMED_PROBLEM_SPREAD = 0.2;
const POWER = 0.8;

/** The levels are exact for a known variance. With Student's t and all of alpha, 5.7% of simulated studies erred. */
const SHARE_SPENT = 0.8;

/** `effect` is in the outcome's unit, and `comparisons` share the allowed error equally. */
export interface SequentialRule extends Settle {
  comparisons: number;
}

export type Judgement = Pick<
  StudyComparison,
  "verdict" | "withstandsCollapse" | "effect" | "sequential" | "sequentialForAnySeed" | "moreSeeds"
>;

function verdictOf({ low, high }: Interval, effect = 0): StudyComparison["verdict"] {
  if (low > -effect && high < effect) return "negligible";
  return low > 0 ? "higher" : high < 0 ? "lower" : "unclear";
}

/** The problems are the same at every look, so their margin is widened only for the number of comparisons. */
function sequentialLevels(seeds: number, comparisons: number): Levels {
  const alpha = ALPHA / comparisons;
  return { seeds: nominalLevel(seeds, SHARE_SPENT * alpha), problems: alpha };
}

function judgeAt({ steady, cautious }: ReturnType<typeof intervalsOf>, rule?: SequentialRule): Judgement {
  const interval = rule?.rareCollapses ? cautious : steady;
  const verdict = verdictOf(interval, rule?.effect);
  return {
    verdict,
    ...(verdict !== "unclear" && { withstandsCollapse: verdictOf(cautious, rule?.effect) === verdict }),
    ...(rule && { effect: rule.effect, sequential: interval, sequentialForAnySeed: cautious }),
  };
}

/** The verdict at one look of a sequential study, or the one to expect at a later look. */
export function judgeLook(sample: SeedSample, rule: SequentialRule, seeds = sample.values.size): Judgement {
  if (seeds < MIN_SEEDS) return { verdict: "unclear", effect: rule.effect };
  return judgeAt(intervalsOf(sample, sequentialLevels(seeds, rule.comparisons), seeds), rule);
}

function seedsToSettle(sample: SeedSample, rule: SequentialRule): number | undefined {
  const { size } = sample.values;
  if (size < MIN_SEEDS) return MIN_SEEDS - size;
  for (let seeds = size + 1; seeds <= MAX_FORECAST; seeds++) {
    if (judgeLook(sample, rule, seeds).verdict !== "unclear") return seeds - size;
  }
  return undefined;
}

/** Without a rule, the number of seeds was fixed beforehand, and the comparison stands alone. */
export function judge(sample: SeedSample, rule?: SequentialRule): Judgement {
  if (!rule) {
    const judgement = judgeAt(intervalsOf(sample, PLAIN_LEVELS));
    return sample.values.size > 1 ? judgement : { verdict: judgement.verdict };
  }
  const judgement = judgeLook(sample, rule);
  return judgement.verdict === "unclear"
    ? { ...judgement, moreSeeds: seedsToSettle(sample, rule) }
    : judgement;
}

export function isSettled({ comparisons }: Pick<StudyResults, "comparisons">): boolean {
  return comparisons.every(({ verdict }) => verdict !== "unclear");
}

export interface PowerOptions {
  seeds: number;
  comparisons?: number;
  /** In the evaluation. Without it, only the seeds' noise counts. */
  problems?: number;
  /** The standard deviation of a seed's paired difference. */
  spread?: number;
  sequential?: boolean;
}

/** About the smallest true effect that is called `higher` four times in five. Infinity where seeds are too few to say. */
export function detectableEffect({
  seeds,
  comparisons = 1,
  problems = Infinity,
  spread = ASSUMED_SPREAD,
  sequential = false,
}: PowerOptions): number {
  if (seeds < (sequential ? MIN_SEEDS : 2)) return Infinity;
  const levels = sequential ? sequentialLevels(seeds, Math.max(1, comparisons)) : PLAIN_LEVELS;
  const overProblems = ASSUMED_PROBLEM_SPREAD / Math.sqrt(problems);
  const margin = Math.hypot(
    studentMargin(spread ** 2, seeds, levels.seeds),
    normalQuantile(1 - levels.problems / 2, 0, overProblems),
  );
  // The margin is itself a guess from few seeds, which adds to the noise that the effect must clear.
  const marginNoise = studentMargin(spread ** 2, seeds, levels.seeds) / Math.sqrt(2 * (seeds - 1));
  const noise = Math.hypot(spread / Math.sqrt(seeds), overProblems, marginNoise);
  return rounded(normalQuantile(POWER, margin, noise));
}
