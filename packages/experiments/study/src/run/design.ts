/** A design proposes runs, and is asked again once they have been observed. */
import { counted } from "@crosstrain/core";
import {
  betterSign,
  confirmationOf,
  fillerMargin,
  guardsOf,
  isOpen,
  meanOf,
  measuredOf,
  type StudyComparison,
  type StudyResults,
  sumOf,
} from "@crosstrain/results";
import type { Outline } from "../plan/outline.ts";
import { stageIdsOf } from "./evidence.ts";

export interface Runs {
  seed: number;
  /** By name. All of them, when absent. */
  conditions?: string[];
}

type Quota = [condition: string, seeds: number];

export interface Proposal {
  /** Empty once the design has ended. */
  runs: Runs[];
  reason?: string;
}

/** It reads nothing but the results, so a study that was stopped asks for the same runs again. */
export interface Design {
  first: Runs[];
  propose(results: StudyResults): Proposal;
}

/** Those that more seeds may remove. */
const OPEN_OBSTACLES = ["unclear", "guard-unclear", "answers", "filler"];

/** The fewest seeds on which a runner-up is dropped, filler is said to gain nothing, or a leader is given up. */
const FAIR_TRIAL = 3;

/** Successive halving: the better half of the candidates gets a second seed, the better half of those a third, and so on. */
function seedsAtRank(rank: number, candidates: number): number {
  return Math.max(rank === 1 ? FAIR_TRIAL : 1, 1 + Math.floor(Math.log2(candidates / (rank + 0.5))));
}

export function fixedSeeds(seeds: number[]): Design {
  return { first: seeds.map((seed) => ({ seed })), propose: () => ({ runs: [] }) };
}

export function seedsDone({ conditions }: StudyResults, condition: string): number[] {
  const [score] = conditions.find(({ name }) => name === condition)!.scores;
  return score ? measuredOf(score).bySeed.map(({ seed }) => seed) : [];
}

/**
 * The candidates that may yet be recommended, with their controls, and the seeds that each is to reach. One that
 * overtakes the leader on validation problems takes its place. Every candidate keeps its share of the allowed error,
 * whether or not it gets more seeds, so dropping one costs nothing of the guarantee.
 */
function contendersOf(results: StudyResults, { choice }: Outline, strays: number): Quota[] {
  const { recommendation: best, comparisons } = results;
  if (!best) return [];
  const confirmation = confirmationOf(best, results)!;
  const lost = (values: { value: number }[], sign: number, margin = 0): number =>
    values.filter(({ value }) => sign * value + margin <= 0).length;
  const direction = betterSign(confirmation.outcome);
  // Once more seeds have gone against it than the whole budget would allow, no more can settle it.
  const mayWin = ({ difference }: StudyComparison, sign = direction): boolean =>
    lost(difference.bySeed, sign) <= strays;
  const isOpenStill = {
    unclear: confirmation.effect !== undefined || mayWin(confirmation, 1) || mayWin(confirmation, -1),
    "guard-unclear": guardsOf(results)
      .filter(isOpen)
      .every(({ difference, guard, outcome }) =>
        [1, -1].some(
          (side) => lost(difference.bySeed, side * betterSign(outcome), side * guard!.tolerance) <= strays,
        ),
      ),
    answers: lost(best.answers?.bySeed ?? [], 1) <= strays,
    filler:
      lost(
        best.filler?.lead.bySeed ?? [],
        direction,
        -fillerMargin(best.filler?.gain ?? 0, confirmation.outcome),
      ) <= strays,
  }[best.obstacle as "unclear"];
  const { candidates } = choice!;
  // The comparisons on the targets come best first.
  const ranking = comparisons.filter(
    ({ treatment, control, evaluation }) =>
      evaluation === confirmation.evaluation &&
      candidates.some((each) => each.condition === treatment && each.control === control),
  );
  const rivals = ranking.flatMap(({ treatment }, rank): Quota[] =>
    best.tied.includes(treatment) ? [[treatment, seedsAtRank(rank, ranking.length)]] : [],
  );
  const leader = isOpenStill ? Infinity : FAIR_TRIAL;
  const quotas: Quota[] = [[best.condition, leader], ...rivals];
  const controlOf = (name: string): string => candidates.find(({ condition }) => condition === name)!.control;
  const filler: Quota[] = best.filler
    ? [[best.filler.condition, direction * best.filler.gain > 0 ? leader : FAIR_TRIAL]]
    : [];
  return [...quotas, ...filler, ...quotas.map(([name, seeds]): Quota => [controlOf(name), seeds])];
}

/** `slots` is how many stages run side by side. */
export function untilSettled(outline: Outline, slots = 1): Design {
  const { maxSeeds = 0, maxHours = Infinity, strays = 0 } = outline.settle!;
  const propose = (results: StudyResults): Proposal => {
    const open = results.comparisons.filter(
      (comparison) => isOpen(comparison) && outline.comparisons.some(({ name }) => name === comparison.name),
    );
    const quotas = [
      ...contendersOf(results, outline, strays),
      ...open
        .flatMap(({ treatment, control }) => [treatment, control])
        .map((name): Quota => [name, Infinity]),
    ];
    // The largest of a condition's quotas comes last, and stays.
    const wanted = new Map(
      quotas
        .filter(([name, quota]) => seedsDone(results, name).length < quota)
        .sort(([, a], [, b]) => Number(a > b) - Number(a < b)),
    );
    const seeds = counted(results.seeds.length, "seed");
    if (wanted.size === 0) {
      const isHopeless = OPEN_OBSTACLES.includes(results.recommendation?.obstacle ?? "");
      const reason = isHopeless ? `No candidate can be settled within ${maxSeeds} seeds. Stopped` : "Settled";
      return { runs: [], reason: `${reason} after ${seeds}` };
    }
    const done = new Map([...wanted.keys()].map((name) => [name, new Set(seedsDone(results, name))]));
    const runs: Required<Runs>[] = [];
    const hoursOf = (ids: string[], total: (seconds: number[]) => number): number =>
      sumOf(
        results.stages
          .filter(({ id }) => ids.includes(id))
          .map((stage) => total(stage.runs.map(({ wallSeconds }) => wallSeconds)) / 3600),
      );
    let hours = hoursOf(outline.conditions.flatMap(stageIdsOf), sumOf);
    // One seed at a time wastes least, unless that would leave slots idle.
    for (let seed = 0; runs.length === 0 || (runs.length + 1) * wanted.size <= slots; seed++) {
      const short = [...done].filter(([name, own]) => own.size < Math.min(maxSeeds, wanted.get(name)!));
      if (short.length === 0) break;
      const conditions = short.filter(([, own]) => !own.has(seed)).map(([name]) => name);
      hours += hoursOf(
        outline.conditions.filter(({ name }) => conditions.includes(name)).flatMap(stageIdsOf),
        meanOf,
      );
      if (hours > maxHours) break;
      if (conditions.length > 0) runs.push({ seed, conditions });
      for (const name of conditions) done.get(name)!.add(seed);
    }
    if (runs.length === 0) {
      const spent =
        hours > maxHours
          ? `another seed would pass the budget of ${maxHours} hours`
          : `the budget of ${maxSeeds} seeds is spent`;
      return { runs, reason: `Not settled, and ${spent}` };
    }
    const some = wanted.size < outline.conditions.length ? ` of ${runs[0]!.conditions.join(", ")}` : "";
    return {
      runs,
      reason: `Not settled after ${seeds}. Adding seed ${runs.map(({ seed }) => seed).join(", ")}${some}`,
    };
  };
  return { first: fixedSeeds([...Array(outline.plannedSeeds).keys()]).first, propose };
}

/** What the study file still asks for, if anything. */
export function leftToRun(outline: Outline, results: StudyResults): string | undefined {
  const { plannedSeeds = 1, conditions, settle } = outline;
  const fewest = Math.min(...conditions.map(({ name }) => seedsDone(results, name).length));
  const again = "Run the study again to go on.";
  if (fewest < plannedSeeds)
    return `${fewest} of the ${settle ? "first " : ""}${plannedSeeds} seeds ${fewest === 1 ? "has" : "have"} run in every condition. ${again}`;
  const isWanting = settle && untilSettled(outline).propose(results).runs.length > 0;
  return isWanting ? `It is not settled, and its budget allows more seeds. ${again}` : undefined;
}
