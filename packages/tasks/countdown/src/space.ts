import type { Random } from "@crosstrain/core";
import type { Outcome, SearchSpace } from "@crosstrain/dfs";
import { applyMove, lastMove, listMoves, showMove, type Values } from "./moves.ts";
import { type CountdownProblem, showValues } from "./problem.ts";
import { Reach } from "./reach.ts";

/** Countdown as the teacher searches it. No step gives more than `maxValue`. */
export class CountdownSpace implements SearchSpace<Values> {
  readonly stepLength = 3;
  readonly goal: string;
  readonly root: Values;
  readonly reach: Reach;
  private readonly target: number;

  constructor(
    { numbers, target }: CountdownProblem,
    private readonly random: Random,
    private readonly maxValue: number,
  ) {
    this.goal = `${target}`;
    this.root = numbers;
    this.target = target;
    this.reach = new Reach(target, target, maxValue);
  }

  /** As in Figure 1, a two-number state gets one try: the move that hits the goal, if there is one. */
  moves(values: Values): number[] {
    if (values.length > 2) return this.random.shuffle(listMoves(values, this.maxValue));
    return [lastMove(values, this.target, this.maxValue, this.random)];
  }

  apply(values: Values, move: number): Values {
    return applyMove(values, move);
  }

  showMove(values: Values, move: number): string {
    return showMove(values, move);
  }

  show(values: Values): string {
    return showValues(values);
  }

  wordCount(values: Values): number {
    return values.length;
  }

  outcome(values: Values): Outcome {
    return values.length > 1 ? "open" : values[0] === this.target ? "solved" : "dead";
  }

  isSolvable(values: Values): boolean {
    return this.reach.from(values);
  }
}

/**
 * The caps to search under, in turn. A generated problem is solved within the setting. An imported one may
 * need more, and then has only the limit of exact arithmetic.
 */
export function valueCaps({ numbers, target }: CountdownProblem, maxValue: number): number[] {
  return [Math.max(maxValue, target, numbers[numbers.length - 1]!), Number.MAX_SAFE_INTEGER];
}

/** Whether some way of combining the numbers might pass 2^53, where the solvers do not follow. */
export function mayOverflow({ numbers }: CountdownProblem): boolean {
  return numbers.reduce((bound, number) => bound * (number + 1), 1) > Number.MAX_SAFE_INTEGER;
}
