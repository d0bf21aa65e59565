import type { Range } from "@crosstrain/core";
import { applyMove, combine, listMoves, NO_RESULT, OPERATORS, type Values } from "./moves.ts";

/** Enough to settle any six numbers several times over. */
const MAX_STATES = 500_000;

/** Finds the values that whole-number steps can end on, within a range. */
export class Reach {
  private states = 0;

  /** `found` hears each ending, perhaps many times, and stops the search by giving true. */
  constructor(
    private readonly min: number,
    private readonly max: number,
    private readonly maxValue: number,
    private readonly found: (value: number) => boolean = () => true,
  ) {}

  /** The work limit was met, so a failed search proves nothing. */
  get gaveUp(): boolean {
    return this.states > MAX_STATES;
  }

  from(values: Values): boolean {
    if (values.length === 1) return this.end(values[0]!);
    if (values.length === 2) return this.fromTwo(values[1]!, values[0]!);
    this.states++;
    if (values.length === 3) {
      const low = values[0]!;
      const middle = values[1]!;
      const high = values[2]!;
      return (
        this.fromThree(middle, low, high) ||
        this.fromThree(high, low, middle) ||
        this.fromThree(high, middle, low)
      );
    }
    return (
      !this.gaveUp && listMoves(values, this.maxValue).some((move) => this.from(applyMove(values, move)))
    );
  }

  // Nearly all the work is in the last two steps, so they allocate nothing.
  private fromThree(larger: number, smaller: number, other: number): boolean {
    for (let operator = 0; operator < OPERATORS.length; operator++) {
      const result = combine(larger, operator, smaller, this.maxValue);
      if (result === NO_RESULT) continue;
      if (result > other ? this.fromTwo(result, other) : this.fromTwo(other, result)) return true;
    }
    return false;
  }

  private fromTwo(larger: number, smaller: number): boolean {
    return (
      this.end(larger + smaller) ||
      this.end(larger - smaller) ||
      this.end(larger * smaller) ||
      (smaller > 0 && larger % smaller === 0 && this.end(larger / smaller))
    );
  }

  private end(value: number): boolean {
    return value <= this.max && value >= this.min && this.found(value);
  }
}

/** By value, whether `reachableTargets` has listed it. All zero between calls. */
let isListed = new Uint8Array(0);

/** Each target in the range that the values can reach, once. */
export function reachableTargets(values: Values, range: Range, maxValue: number): number[] {
  if (isListed.length <= range[1]) isListed = new Uint8Array(range[1] + 1);
  const targets: number[] = [];
  new Reach(range[0], range[1], maxValue, (value) => {
    if (!isListed[value]) targets.push(value);
    isListed[value] = 1;
    return false;
  }).from(values);
  for (const target of targets) isListed[target] = 0;
  return targets;
}
