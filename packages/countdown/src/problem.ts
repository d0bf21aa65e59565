import { InputError, type Level, problemId } from "@crosstrain/core";
import { checkBudget, isWholeNumber } from "@crosstrain/dfs";

export interface CountdownProblem {
  /** Sorted upward. */
  readonly numbers: readonly number[];
  readonly target: number;
  /** Only the trace view has one. */
  readonly budget?: number;
}

export const PROBLEM_KIND = "countdown";
export const DEFAULT_BUDGET = 19;
export const MAX_COUNTDOWN_NUMBERS = 12;

/** Adds a value to a list that is sorted upward. For a handful of values this beats `sort`. */
export function insertSorted<T extends number | bigint>(values: T[], value: T): void {
  let index = values.length;
  for (; index > 0 && values[index - 1]! > value; index--) values[index] = values[index - 1]!;
  values[index] = value;
}

/** Checks and sorts someone else's problem. Throws `InputError` with the cause. */
export function countdownProblem(given: {
  numbers?: unknown;
  target?: unknown;
  budget?: unknown;
}): CountdownProblem {
  const { target, budget } = given;
  if (!Array.isArray(given.numbers)) throw new InputError("The numbers must be a list.");
  const count = given.numbers.length;
  if (count < 2 || count > MAX_COUNTDOWN_NUMBERS) {
    throw new InputError(`A problem has 2 to ${MAX_COUNTDOWN_NUMBERS} numbers, but this one has ${count}.`);
  }
  const numbers: number[] = [];
  for (const number of given.numbers as unknown[]) {
    if (!isWholeNumber(number)) throw new InputError("Each number must be whole, from 0 to 2^53 - 1.");
    insertSorted(numbers, number);
  }
  if (!isWholeNumber(target)) throw new InputError("The target must be a whole number from 0 to 2^53 - 1.");
  return budget === undefined ? { numbers, target } : { numbers, target, budget: checkBudget(budget) };
}

export function showValues(values: readonly (number | bigint)[]): string {
  let text = `${values[0]}`;
  for (let i = 1; i < values.length; i++) text += ` ${values[i]}`;
  return text;
}

export function canonical({ numbers, target }: CountdownProblem): string {
  return `${showValues(numbers)} = ${target}`;
}

export function idOf(problem: CountdownProblem): string {
  return problemId(PROBLEM_KIND, canonical(problem));
}

export function levelOf({ numbers }: CountdownProblem): Level {
  return numbers.length <= 3 ? "easy" : "hard";
}
