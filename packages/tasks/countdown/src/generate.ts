import type { Level, Random, Range, SettingsFault, SettingSpec } from "@crosstrain/core";
import { applyMove, listMoves, type Values } from "./moves.ts";
import { type CountdownProblem, insertSorted } from "./problem.ts";
import { reachableTargets } from "./reach.ts";

export type ProblemSettings = { count: Range; numbers: Range; target: Range; maxValue: number };

const MAX_SETTING = 1_000_000;

export const PROBLEM_SETTINGS = {
  count: { type: "range", min: 2, max: 6, about: "How many numbers a problem has." },
  numbers: { type: "range", min: 1, max: MAX_SETTING, about: "The range of each number." },
  target: { type: "range", min: 0, max: MAX_SETTING, about: "The range of the target." },
  maxValue: { type: "integer", min: 1, max: MAX_SETTING, about: "The largest value that a step may give." },
} as const satisfies Record<keyof ProblemSettings, SettingSpec>;

const EASY: ProblemSettings = { count: [3, 3], numbers: [1, 50], target: [1, 99], maxValue: 499 };

export const LEVEL_SETTINGS: Record<Level, ProblemSettings> = {
  easy: EASY,
  hard: { ...EASY, count: [4, 4] },
};

export const LADDER: Partial<ProblemSettings>[] = [
  { count: [2, 2], numbers: [1, 50], target: [1, 99] },
  { count: [3, 3], numbers: [1, 20], target: [1, 40] },
  { count: [3, 3], numbers: [1, 50], target: [1, 99] },
  { count: [4, 4], numbers: [1, 50], target: [1, 99] },
  { count: [5, 5], numbers: [1, 50], target: [1, 199] },
  { count: [6, 6], numbers: [1, 99], target: [100, 499] },
];

export function checkProblemSettings(settings: ProblemSettings): SettingsFault | undefined {
  const { maxValue } = settings;
  for (const key of ["numbers", "target"] as const) {
    const most = settings[key][1];
    if (most <= maxValue) continue;
    const message = `It goes up to ${most}, past maxValue (${maxValue}). Lower it, or raise maxValue.`;
    return { key, message };
  }
  return undefined;
}

export function drawNumbers(random: Random, settings: ProblemSettings): number[] {
  const numbers: number[] = [];
  for (let left = random.within(settings.count); left > 0; left--) {
    insertSorted(numbers, random.within(settings.numbers));
  }
  return numbers;
}

/** Listing every target is cheap up to here, and forty times dearer for each further number. */
const MAX_LISTED = 4;

/** The target is uniform among those in reach, so that targets with many solutions are not favoured. */
export function generateProblem(random: Random, settings: ProblemSettings): CountdownProblem | undefined {
  const numbers = drawNumbers(random, settings);
  let values: Values = numbers;
  while (values.length > MAX_LISTED) {
    values = applyMove(values, random.pick(listMoves(values, settings.maxValue)));
  }
  const targets = reachableTargets(values, settings.target, settings.maxValue);
  return targets.length > 0 ? { numbers, target: random.pick(targets) } : undefined;
}

function countProblems(chosen: number[], count: number, settings: ProblemSettings): number {
  if (chosen.length === count) return reachableTargets(chosen, settings.target, settings.maxValue).length;
  let total = 0;
  for (let number = chosen.at(-1) ?? settings.numbers[0]; number <= settings.numbers[1]; number++) {
    total += countProblems([...chosen, number], count, settings);
  }
  return total;
}

/** By count of numbers, the most sets of numbers whose targets can be counted in a moment. */
const MAX_COUNTED_SETS: Record<number, number> = { 2: 200_000, 3: 200_000, 4: 10_000 };

/** Exact where counting is quick, as at the easy level. Otherwise every target is taken to be in reach. */
export function capacity(settings: ProblemSettings): number {
  const span = settings.numbers[1] - settings.numbers[0] + 1;
  const targets = settings.target[1] - settings.target[0] + 1;
  let total = 0;
  for (let count = settings.count[0]; count <= settings.count[1]; count++) {
    let sets = 1;
    for (let i = 1; i <= count; i++) sets = (sets * (span + i - 1)) / i;
    total += sets <= (MAX_COUNTED_SETS[count] ?? 0) ? countProblems([], count, settings) : sets * targets;
  }
  return total;
}
