import { InputError, type Level, problemId, quote } from "@crosstrain/core";
import { BUDGET_RULE, isBudget, type Start } from "@crosstrain/dfs";

export interface CountdownProblem {
  /** Sorted upward. */
  readonly numbers: readonly number[];
  readonly target: number;
  /** Only the trace view has one. */
  readonly budget?: number;
}

export const PROBLEM_KIND = "countdown";
export const MAX_COUNTDOWN_NUMBERS = 12;

/** Adds a value to a list that is sorted upward. For a handful of values this beats `sort`. */
export function insertSorted<T extends number | bigint>(values: T[], value: T): void {
  let index = values.length;
  for (; index > 0 && values[index - 1]! > value; index--) values[index] = values[index - 1]!;
  values[index] = value;
}

interface Fields {
  numbers?: unknown;
  target?: unknown;
  budget?: unknown;
}

function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** The numbers and the target, or the cause for refusing them. */
export function readProblem({ numbers: given, target }: Fields): CountdownProblem | string {
  if (!Array.isArray(given)) return "the numbers must be a list";
  if (given.length < 2 || given.length > MAX_COUNTDOWN_NUMBERS) {
    return `there must be 2 to ${MAX_COUNTDOWN_NUMBERS} numbers, not ${given.length}`;
  }
  const numbers: number[] = [];
  for (let i = 0; i < given.length; i++) {
    const number: unknown = given[i];
    if (!isWhole(number)) return "each number must be whole, from 0 to 2^53 - 1";
    insertSorted(numbers, number);
  }
  return isWhole(target) ? { numbers, target } : "the target must be a whole number from 0 to 2^53 - 1";
}

/** Checks and sorts someone else's problem. Throws `InputError` with the cause. */
export function countdownProblem(fields: Fields): CountdownProblem {
  const { budget } = fields;
  const problem = readProblem(fields);
  if (typeof problem === "string") throw new InputError(`In a Countdown problem, ${problem}.`);
  if (budget === undefined) return problem;
  if (!isBudget(budget)) throw new InputError(`In a Countdown problem, ${BUDGET_RULE}.`);
  return { numbers: problem.numbers, target: problem.target, budget };
}

export function readNumber(word: string): number {
  if (/^\d+$/.test(word)) return Number(word);
  throw new InputError(`Expected a whole number, but found ${quote(word)}.`);
}

const spacedNumerals: string[] = [];

/** A number after a space. Small ones are written once, as traces are little else. */
function spaced(value: number | bigint): string {
  return typeof value === "number" && value < 1000 ? (spacedNumerals[value] ??= ` ${value}`) : ` ${value}`;
}

export function showValues(values: readonly (number | bigint)[]): string {
  let text = `${values[0]}`;
  for (let i = 1; i < values.length; i++) text += spaced(values[i]!);
  return text;
}

export function readNumbers(state: string): number[] {
  return state.split(" ").map(readNumber);
}

export function startOf({ numbers, target }: CountdownProblem): Start {
  return { goal: `${target}`, state: showValues(numbers) };
}

export function canonical({ goal, state }: Start): string {
  return `${state} = ${goal}`;
}

export function idOf(problem: CountdownProblem): string {
  return problemId(PROBLEM_KIND, canonical(startOf(problem)));
}

export function levelOf({ numbers }: CountdownProblem): Level {
  return numbers.length <= 3 ? "easy" : "hard";
}
