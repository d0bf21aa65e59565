/** The same keys for every task and outcome, since trainers stack them into columns. */
export interface Verdict {
  /** The reward: `acc`, plus the termination bonus where a trace earns it. */
  score: number;
  /** 1 when the problem is solved, else 0. */
  acc: number;
  /** A short stable code in snake_case. `correct` means full marks. */
  reason: string;
  /** Where the verdict was settled, in UTF-16 code units: the first fault, or the end of the solution. */
  at: number;
}

export interface ScoreOptions {
  /** Added when a solved trace ends with exactly `[RES] VALID [END]`. Default 0.1. */
  terminationBonus?: number;
  /** Also check a trace's bookkeeping: `[GOAL]`, `[BUDGET]` and `[RES]`. Default false. */
  strict?: boolean;
  /** Also read a final answer that is in neither `<answer>` tags nor a box. Default false. */
  lenient?: boolean;
}

export const DEFAULT_TERMINATION_BONUS = 0.1;

export function accept(at: number): Verdict {
  return { score: 1, acc: 1, reason: "correct", at };
}

export function reject(reason: string, at: number): Verdict {
  return { score: 0, acc: 0, reason, at };
}
