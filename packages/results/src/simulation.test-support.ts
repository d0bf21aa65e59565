/** Made-up studies with a known truth, for the tests and the benchmark of the statistics. */
import { type Random, randomStream } from "@crosstrain/core";
import { MIN_SEEDS } from "./alpha-spending.ts";
import { problemDifferences } from "./differences.ts";
import { type BySeed, estimateOf, estimateShare, mapBySeed, type SeedSample } from "./estimates.ts";
import { steadyInterval } from "./figures-in-words.ts";
import type { Interval, StudyComparison } from "./study-results.ts";
import { type Judgement, judgeLook, type SequentialRule } from "./verdicts.ts";

export interface Arm {
  /** Of a run that does not collapse. One that does scores nothing. */
  accuracy: number;
  collapses?: number;
}

export interface World {
  treatment: Arm;
  control: Arm;
  /** The standard deviation of a run's accuracy. */
  spread: number;
  problems: number;
}

type Verdict = StudyComparison["verdict"];

const SAMPLES = 16;

const meanAccuracy = ({ accuracy, collapses = 0 }: Arm): number => accuracy * (1 - collapses);
const trueEffect = ({ treatment, control }: World): number => meanAccuracy(treatment) - meanAccuracy(control);

/** Nearly normal, and within 3.5 standard deviations. */
function noise(random: Random, deviation: number): number {
  return (random.float() + random.float() + random.float() + random.float() - 2) * Math.sqrt(3) * deviation;
}

/** Each problem suits each arm differently, in every seed. So more seeds cannot average the problems' noise away. */
function runner(arm: Arm, { spread, problems }: World, random: Random): () => number[] {
  const suits = Array.from({ length: problems }, () => noise(random, 0.05));
  return () => {
    if (random.chance(arm.collapses ?? 0)) return suits.map(() => 0);
    const accuracy = arm.accuracy + noise(random, spread);
    return suits.map((suit) => {
      // As noisy as the count of right samples, and with the same mean, from fewer draws.
      const expected = SAMPLES * Math.min(1, Math.max(0, accuracy + suit));
      const reach = Math.min(
        expected,
        SAMPLES - expected,
        Math.sqrt(3 * expected * (1 - expected / SAMPLES)),
      );
      return Math.floor(expected + reach * (2 * random.float() - 1) + random.float()) / SAMPLES;
    });
  };
}

function* growingStudy(
  world: World,
  trial: number,
): Generator<{ ours: BySeed<number>; sample: SeedSample }, never> {
  const random = randomStream(0, JSON.stringify(world))(trial);
  const [treat, control] = [runner(world.treatment, world, random), runner(world.control, world, random)];
  const [ours, theirs]: [BySeed<number>, BySeed<number>] = [new Map(), new Map()];
  for (let seed = 0; ; seed++) {
    ours.set(seed, treat());
    theirs.set(seed, control());
    if (ours.size >= MIN_SEEDS) yield { ours, sample: problemDifferences(ours, theirs) };
  }
}

function isFalse(verdict: Verdict, truth: number, effect: number): boolean {
  const slack = 1e-9;
  if (verdict === "negligible") return Math.abs(truth) >= effect - slack;
  return (verdict === "higher" && truth <= slack) || (verdict === "lower" && truth >= -slack);
}

export interface SettlingRates {
  /** Shares of the studies: those with any false verdict, and those whose first comparison got a true one. */
  wrong: number;
  right: number;
  /** Those with a false verdict that does not come with the caution that its seeds are too few. */
  unwarned: number;
  meanSeeds: number;
}

/** Each study adds seeds until its independent comparisons are all settled. Those after the first are of `others`. */
export function simulateSettling(
  world: World,
  rule: SequentialRule,
  { budget, trials, others = world }: { budget: number; trials: number; others?: World },
): SettlingRates {
  const worlds = Array.from({ length: rule.comparisons }, (_, index) => (index === 0 ? world : others));
  const totals = { wrong: 0, right: 0, unwarned: 0, seeds: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const studies = worlds.map((each, index) => growingStudy(each, trial * rule.comparisons + index));
    let judgements: Judgement[] = [{ verdict: "unclear" }];
    let seeds = MIN_SEEDS - 1;
    for (; seeds < budget && judgements.some(({ verdict }) => verdict === "unclear"); seeds++) {
      judgements = studies.map((study) => judgeLook(study.next().value.sample, rule));
    }
    const wrong = judgements.filter(({ verdict }, index) =>
      isFalse(verdict, trueEffect(worlds[index]!), rule.effect),
    );
    totals.wrong += Number(wrong.length > 0);
    totals.unwarned += Number(wrong.some(({ withstandsCollapse }) => withstandsCollapse));
    totals.right += Number(judgements[0]!.verdict !== "unclear" && !wrong.includes(judgements[0]!));
    totals.seeds += seeds;
  }
  return {
    wrong: totals.wrong / trials,
    unwarned: totals.unwarned / trials,
    right: totals.right / trials,
    meanSeeds: totals.seeds / trials,
  };
}

export type Coverage = Record<"accuracy" | "steadyAccuracy" | "difference" | "steadyDifference", number>;

export function simulateCoverage(
  world: World,
  { seeds, trials }: { seeds: number; trials: number },
): Coverage {
  const covered: Coverage = { accuracy: 0, steadyAccuracy: 0, difference: 0, steadyDifference: 0 };
  const count = (key: keyof Coverage, { low, high }: Interval, truth: number): void => {
    covered[key] += Number(low <= truth && truth <= high) / trials;
  };
  for (let trial = 0; trial < trials; trial++) {
    const study = growingStudy(world, trial);
    let { ours, sample } = study.next().value;
    while (ours.size < seeds) ({ ours, sample } = study.next().value);
    const accuracy = estimateShare(
      mapBySeed(ours, (rate) => ({ samples: SAMPLES, correct: rate * SAMPLES })),
    );
    const difference = estimateOf(sample);
    count("accuracy", accuracy, meanAccuracy(world.treatment));
    count("steadyAccuracy", steadyInterval(accuracy), meanAccuracy(world.treatment));
    count("difference", difference, trueEffect(world));
    count("steadyDifference", steadyInterval(difference), trueEffect(world));
  }
  return covered;
}
