/** Made-up studies with a known truth, for the tests and the benchmark of the statistics. */
import { type Random, randomStream } from "@crosstrain/core";
import { ALPHA, intervalOf } from "./estimates.ts";
import { ascending, medianOfSorted } from "./moments.ts";
import { type Measure, type Observation, ObservationTable } from "./observations.ts";
import { contrastOf } from "./samples.ts";
import { fewestSeeds } from "./sign-test.ts";
import type { StudyComparison } from "./study-results.ts";
import { verdictAt } from "./verdicts.ts";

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
  /** 0 for one figure a run. */
  problems: number;
  isUnpaired?: boolean;
}

/** One comparison's runs, and the true median of a treatment's run minus a control's. */
export interface Trial {
  observations: Iterable<Observation>;
  truth: number;
}

export interface Rule {
  effect?: number;
  budget: number;
}

const SAMPLES = 16;
const UNPAIRED_SEEDS = 1000;
const TRUTH_DRAWS = 100_000;
const SIDES = { treatment: "treatment", control: "control" };
const SHARES = { low: 0, high: 1 };

/** Nearly normal, and within 3.5 standard deviations. */
function noise(random: Random, deviation: number): number {
  return (random.float() + random.float() + random.float() + random.float() - 2) * Math.sqrt(3) * deviation;
}

function accuracyOfRun({ accuracy, collapses = 0 }: Arm, spread: number, random: Random): number {
  return random.chance(collapses) ? 0 : accuracy + noise(random, spread);
}

/** As noisy as the count of right samples, and with the same mean, from fewer draws. */
function shareSolved(chance: number, random: Random): number {
  const expected = SAMPLES * Math.min(1, Math.max(0, chance));
  const reach = Math.min(expected, SAMPLES - expected, Math.sqrt(3 * expected * (1 - expected / SAMPLES)));
  return Math.floor(expected + reach * (2 * random.float() - 1) + random.float()) / SAMPLES;
}

export function trueMedian({ treatment, control, spread }: World): number {
  if (JSON.stringify(treatment) === JSON.stringify(control)) return 0;
  if (!treatment.collapses && !control.collapses) return treatment.accuracy - control.accuracy;
  const random = randomStream(0, "truth")(0);
  const differences = Array.from(
    { length: TRUTH_DRAWS },
    () => accuracyOfRun(treatment, spread, random) - accuracyOfRun(control, spread, random),
  );
  return medianOfSorted(ascending(differences));
}

/** Each problem suits each arm differently, in every seed. So more seeds cannot average the problems' noise away. */
export function trialsOf(world: World, seeds: number): (trial: number) => Trial {
  const { spread, problems, isUnpaired } = world;
  const truth = trueMedian(world);
  const stream = randomStream(0, JSON.stringify(world));
  const ids = Array.from({ length: problems }, (_, place) => String(place));
  function* observe(random: Random): Generator<Observation> {
    for (const condition of ["treatment", "control"] as const) {
      const suits = ids.map(() => noise(random, 0.05));
      for (let run = 0; run < seeds; run++) {
        const seed = isUnpaired && condition === "control" ? UNPAIRED_SEEDS + run : run;
        const accuracy = accuracyOfRun(world[condition], spread, random);
        if (problems === 0) yield { condition, seed, evaluation: "test", value: accuracy };
        for (const [place, problem] of ids.entries()) {
          const value = accuracy && shareSolved(accuracy + suits[place]!, random);
          yield { condition, seed, evaluation: "test", problem, value };
        }
      }
    }
  }
  return (trial) => ({ observations: observe(stream(trial)), truth });
}

/** Shows only the seeds that have run so far. */
class GrowingTable extends ObservationTable {
  seeds = 0;

  override seedsOf(condition: string, measures: Measure[]): number[] {
    return super.seedsOf(condition, measures).slice(0, this.seeds);
  }
}

function isFalse(verdict: StudyComparison["verdict"], truth: number, effect = 0): boolean {
  const slack = 1e-9;
  if (verdict === "negligible") return Math.abs(truth) >= effect - slack;
  return (verdict === "higher" && truth <= slack) || (verdict === "lower" && truth >= -slack);
}

export interface SettlingRates {
  /** Shares of the studies: those with a false verdict at any look, and those whose first comparison ended with a true one. */
  wrong: number;
  right: number;
  /** Those in which an interval missed the truth at any look. */
  missed: number;
  meanSeeds: number;
}

/** Each study has one comparison from each source, and adds seeds until they are all settled. */
export function simulateSettling(
  sources: ((trial: number) => Trial)[],
  { effect, budget }: Rule,
  trials: number,
): SettlingRates {
  const alpha = ALPHA / sources.length;
  const totals = { wrong: 0, right: 0, missed: 0, meanSeeds: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const studies = sources.map((source, place) => {
      const { observations, truth } = source(trial * sources.length + place);
      return { table: new GrowingTable(observations), truth };
    });
    const seen = { wrong: false, right: false, missed: false };
    let seeds = fewestSeeds(alpha) - 1;
    for (let isOpen = true; isOpen && seeds < budget;) {
      seeds++;
      isOpen = false;
      for (const [place, { table, truth }] of studies.entries()) {
        table.seeds = seeds;
        const contrast = contrastOf(table, SIDES, [{ evaluation: "test" }], SHARES)!;
        const { low, high } = intervalOf(contrast, alpha);
        const verdict = verdictAt(contrast, alpha, effect);
        isOpen ||= verdict === "unclear";
        seen.wrong ||= isFalse(verdict, truth, effect);
        seen.missed ||= truth < low || truth > high;
        if (place === 0) seen.right = verdict !== "unclear" && !isFalse(verdict, truth, effect);
      }
    }
    for (const key of ["wrong", "right", "missed"] as const) totals[key] += Number(seen[key]);
    totals.meanSeeds += seeds;
  }
  return {
    wrong: totals.wrong / trials,
    right: totals.right / trials,
    missed: totals.missed / trials,
    meanSeeds: totals.meanSeeds / trials,
  };
}
