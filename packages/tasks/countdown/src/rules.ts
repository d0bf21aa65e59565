import type { Outcome, SearchRules } from "@crosstrain/dfs";
import { OPERATORS, replacePair } from "./moves.ts";
import { type CountdownProblem, showValues } from "./problem.ts";

/** A bigint only past 2^53, so that equal values are always `===`. */
type Whole = number | bigint;
type State = readonly Whole[];

function calculateBig(left: bigint, operator: string, right: bigint): bigint | undefined {
  if (operator === "+") return left + right;
  if (operator === "-") return left >= right ? left - right : undefined;
  if (operator === "*") return left * right;
  return operator === "/" && right > 0n && left % right === 0n ? left / right : undefined;
}

/** Undefined unless the result is a whole number of zero or more. */
function calculate(left: Whole, operator: string, right: Whole): Whole | undefined {
  if (typeof left === "number" && typeof right === "number") {
    if (operator === "-") return left >= right ? left - right : undefined;
    if (operator === "/") return left % right === 0 ? left / right : undefined;
    const result = operator === "+" ? left + right : operator === "*" ? left * right : undefined;
    if (result === undefined || result <= Number.MAX_SAFE_INTEGER) return result;
  }
  const result = calculateBig(BigInt(left), operator, BigInt(right));
  return result !== undefined && result <= Number.MAX_SAFE_INTEGER ? Number(result) : result;
}

function positionOf(values: State, word: string | undefined, taken: number): number {
  for (let index = 0; index < values.length; index++) {
    if (index !== taken && `${values[index]}` === word) return index;
  }
  return -1;
}

/** Countdown as the verifier judges it: operands in either order, and no cap on values. */
export class CountdownRules implements SearchRules<State> {
  readonly stepLength = 3;
  readonly goal: string;
  readonly root: State;
  private readonly target: number;

  constructor({ numbers, target }: CountdownProblem) {
    this.goal = `${target}`;
    this.root = numbers;
    this.target = target;
  }

  play(values: State, step: readonly string[]): State | undefined {
    const left = positionOf(values, step[0], -1);
    const right = positionOf(values, step[2], left);
    if (left < 0 || right < 0) return undefined;
    const result = calculate(values[left]!, step[1]!, values[right]!);
    return result === undefined ? undefined : replacePair(values, left, right, result);
  }

  legalSteps(values: State): string[][] {
    const words = values.map(String);
    return words
      .flatMap((left) => words.flatMap((right) => OPERATORS.map((operator) => [left, operator, right])))
      .filter((step) => this.play(values, step));
  }

  mismatch(values: State, words: readonly string[]): number | undefined {
    const unseen = values.map(String);
    for (let index = 0; index < words.length; index++) {
      const position = unseen.indexOf(words[index]!);
      if (position < 0) return index;
      unseen[position] = "";
    }
    return words.length < values.length ? words.length : undefined;
  }

  isStateWord(word: string): boolean {
    return /^\d+$/.test(word);
  }

  show(values: State): string {
    return showValues(values);
  }

  outcome(values: State): Outcome {
    return values.length > 1 ? "open" : values[0] === this.target ? "solved" : "dead";
  }
}
