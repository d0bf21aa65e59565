import type { Random } from "@crosstrain/core";
import { insertSorted } from "./problem.ts";

export const OPERATORS = ["+", "-", "*", "/"] as const;
export type Operator = (typeof OPERATORS)[number];

const OPERATOR_LABELS: Record<string, string> = {
  "+": "step:add",
  "-": "step:subtract",
  "*": "step:multiply",
  "/": "step:divide",
};

export function operatorLabel(operator: string): string {
  return OPERATOR_LABELS[operator] ?? "step";
}

/** A state: whole numbers, sorted upward. */
export type Values = readonly number[];

export const NO_RESULT = -1;

/** `operator` indexes `OPERATORS`. With the larger operand first, no result is missed and none is negative. */
export function combine(larger: number, operator: number, smaller: number, maxValue: number): number {
  let result: number;
  if (operator === 0) result = larger + smaller;
  else if (operator === 1) result = larger - smaller;
  else if (operator === 2) result = larger * smaller;
  else result = smaller > 0 && larger % smaller === 0 ? larger / smaller : NO_RESULT;
  return result <= maxValue ? result : NO_RESULT;
}

// A move packs the positions of its two operands and its operator into one small integer.
const packMove = (larger: number, operator: number, smaller: number): number =>
  (larger << 6) | (smaller << 2) | operator;
export const largerOf = (move: number): number => move >> 6;
export const smallerOf = (move: number): number => (move >> 2) & 15;
export const operatorOf = (move: number): Operator => OPERATORS[move & 3]!;

export function resultOf(values: Values, move: number): number {
  return combine(values[largerOf(move)]!, move & 3, values[smallerOf(move)]!, Number.MAX_SAFE_INTEGER);
}

/** Every step that stays within `maxValue`. Equal numbers do not give the same step twice. */
export function listMoves(values: Values, maxValue: number): number[] {
  const moves: number[] = [];
  for (let low = 0; low < values.length - 1; low++) {
    if (low > 0 && values[low] === values[low - 1]) continue;
    for (let high = low + 1; high < values.length; high++) {
      if (high > low + 1 && values[high] === values[high - 1]) continue;
      for (let operator = 0; operator < OPERATORS.length; operator++) {
        if (combine(values[high]!, operator, values[low]!, maxValue) === NO_RESULT) continue;
        moves.push(packMove(high, operator, low));
      }
    }
  }
  return moves;
}

/** From two values, the move that gives the target, or else a random one. Subtraction is always possible. */
export function lastMove(values: Values, target: number, maxValue: number, random: Random): number {
  const larger = values[1]!;
  const smaller = values[0]!;
  for (let operator = 0; operator < OPERATORS.length; operator++) {
    if (combine(larger, operator, smaller, maxValue) === target) return packMove(1, operator, 0);
  }
  for (;;) {
    const operator = random.uint32() & 3;
    if (combine(larger, operator, smaller, maxValue) !== NO_RESULT) return packMove(1, operator, 0);
  }
}

/** The sorted values once those at two positions have given way to a result. */
export function replacePair<T extends number | bigint>(
  values: readonly T[],
  first: number,
  second: number,
  result: T,
): T[] {
  if (values.length === 2) return [result];
  if (values.length === 3) {
    const other = values[3 - first - second]!;
    return other < result ? [other, result] : [result, other];
  }
  const next = values.filter((_, index) => index !== first && index !== second);
  insertSorted(next, result);
  return next;
}

export function applyMove(values: Values, move: number): Values {
  return replacePair(values, largerOf(move), smallerOf(move), resultOf(values, move));
}

const SPACED_OPERATORS = OPERATORS.map((operator) => ` ${operator} `);

export function showMove(values: Values, move: number): string {
  return values[largerOf(move)]! + SPACED_OPERATORS[move & 3]! + values[smallerOf(move)]!;
}
