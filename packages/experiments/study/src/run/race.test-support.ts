/** Made-up sweeps with a known truth, for the test and the benchmark of the race between candidates. */
import { type Random, randomStream } from "@crosstrain/core";
import {
  analyse,
  type Observation,
  seedsForVerdict,
  straysWithin,
  type StudyDesign,
  type StudyResults,
} from "@crosstrain/results";
import type { Outline } from "../plan/outline.ts";
import { untilSettled } from "./design.ts";

const CONTROL = "control";
const PROBLEMS = 100;
/** The standard deviation of a run's accuracy, and of how well a problem suits a condition. */
const SPREAD = { run: 0.03, problem: 0.1 };

export interface SweepRates {
  /** Shares of the studies. A recommendation is false where its candidate gains nothing. */
  recommended: number;
  falselyRecommended: number;
  /** How far the true gain of the pick falls short of the best candidate's, on average. */
  regret: number;
  runs: number;
}

const noise = (random: Random, deviation: number): number =>
  (random.float() + random.float() + random.float() + random.float() - 2) * Math.sqrt(3) * deviation;

/** Each study races, and is then judged again with every condition on as many seeds as its leader took. */
export function simulateRace(
  gains: number[],
  trials: number,
): { race: SweepRates; exhaustive: SweepRates; samePick: number } {
  const truth = new Map([[CONTROL, 0], ...gains.map((gain, place) => [`arm ${place}`, gain] as const)]);
  const conditions = [...truth.keys()].map((name) => ({ name, training: [], measuring: [] }));
  const choice = {
    candidates: conditions.slice(1).map(({ name }) => ({ condition: name, control: CONTROL })),
    targets: [{ validation: "validation", test: "test" }],
  };
  const evaluations = [{ name: "validation" }, { name: "test" }];
  const plan: StudyDesign = { name: "sweep", conditions, evaluations, comparisons: [], choice };
  const maxSeeds = seedsForVerdict(gains.length, 1);
  const settle = { maxSeeds, strays: straysWithin(maxSeeds, gains.length) };
  const design = untilSettled({ ...plan, settle, plannedSeeds: 1 } as unknown as Outline);

  const nothing = (): SweepRates => ({ recommended: 0, falselyRecommended: 0, regret: 0, runs: 0 });
  const totals = { race: nothing(), exhaustive: nothing(), samePick: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const observe = (condition: string, seed: number): Observation[] => {
      const luck = randomStream(trial, `run of ${condition}`)(seed);
      const accuracy = 0.5 + truth.get(condition)! + noise(luck, SPREAD.run);
      const suits = randomStream(trial, `problems of ${condition}`)(0);
      return evaluations.flatMap(({ name: evaluation }) =>
        Array.from({ length: PROBLEMS }, (_, problem) => {
          const value = Math.min(1, Math.max(0, accuracy + noise(suits, SPREAD.problem)));
          return { condition, seed, evaluation, problem: String(problem), value };
        }),
      );
    };
    const made = new Map<string, Observation[]>();
    const run = (seed: number, names = [...truth.keys()]): void =>
      names.forEach((name) => made.set(`${name} ${seed}`, observe(name, seed)));
    const judge = (): StudyResults => analyse(plan, [...made.values()].flat());
    const count = (rates: SweepRates, { recommendation }: StudyResults): string => {
      const { condition, recommended } = recommendation!;
      rates.recommended += Number(recommended) / trials;
      rates.falselyRecommended += Number(recommended && truth.get(condition)! <= 0) / trials;
      rates.regret += (Math.max(...gains) - truth.get(condition)!) / trials;
      rates.runs += made.size / trials;
      return condition;
    };
    let results!: StudyResults;
    for (let runs = design.first; runs.length > 0; runs = design.propose(results).runs) {
      for (const { seed, conditions: names } of runs) run(seed, names);
      results = judge();
    }
    const pick = count(totals.race, results);
    for (const seed of results.seeds) run(seed);
    totals.samePick += Number(count(totals.exhaustive, judge()) === pick) / trials;
  }
  return totals;
}
