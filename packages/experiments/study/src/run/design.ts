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

export function fixedSeeds(seeds: number[]): Design {
  return { first: seeds.map((seed) => ({ seed })), propose: () => ({ runs: [] }) };
}

export function seedsDone({ conditions }: StudyResults, condition: string): number[] {
  const [score] = conditions.find(({ name }) => name === condition)!.scores;
  return score ? measuredOf(score).bySeed.map(({ seed }) => seed) : [];
}

/**
 * The candidates that may yet be recommended, with their controls. Every candidate keeps its share of the allowed
 * error, whether or not it gets more seeds, so dropping one costs nothing of the guarantee.
 */
function contendersOf(results: StudyResults, { choice }: Outline, strays: number): string[] {
  const { recommendation: best, comparisons } = results;
  if (!best || !OPEN_OBSTACLES.includes(best.obstacle ?? "")) return [];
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
  const rivals = comparisons.filter(
    (each) => best.tied.includes(each.treatment) && each.evaluation === confirmation.evaluation,
  );
  const names = [
    ...(isOpenStill ? [best.condition] : []),
    ...rivals
      .filter(
        (rival) => (isOpenStill || isOpen(rival)) && mayWin(rival) && direction * rival.difference.median > 0,
      )
      .map(({ treatment }) => treatment),
  ];
  const filler =
    isOpenStill && best.filler && direction * best.filler.gain > 0 ? [best.filler.condition] : [];
  const controls = choice!.candidates
    .filter(({ condition }) => names.includes(condition))
    .map(({ control }) => control);
  return [...names, ...filler, ...controls];
}

/** `slots` is how many stages run side by side. */
export function untilSettled(outline: Outline, slots = 1): Design {
  const { maxSeeds = 0, maxHours = Infinity, strays = 0 } = outline.settle!;
  const propose = (results: StudyResults): Proposal => {
    const open = results.comparisons.filter(
      (comparison) => isOpen(comparison) && outline.comparisons.some(({ name }) => name === comparison.name),
    );
    const wanted = new Set([
      ...contendersOf(results, outline, strays),
      ...open.flatMap(({ treatment, control }) => [treatment, control]),
    ]);
    const seeds = counted(results.seeds.length, "seed");
    if (wanted.size === 0) {
      const isHopeless = OPEN_OBSTACLES.includes(results.recommendation?.obstacle ?? "");
      const reason = isHopeless ? `No candidate can be settled within ${maxSeeds} seeds. Stopped` : "Settled";
      return { runs: [], reason: `${reason} after ${seeds}` };
    }
    const done = new Map([...wanted].map((name) => [name, new Set(seedsDone(results, name))]));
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
      const short = [...done].filter(([, own]) => own.size < maxSeeds);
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
