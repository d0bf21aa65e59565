import type { Random } from "@crosstrain/core";
import { listMoves, operatorOf, resultOf, type Values } from "./moves.ts";
import type { CountdownProblem } from "./problem.ts";

type Choose = (values: Values) => number;
type Policy = (problem: CountdownProblem, random: Random) => Choose;

const allMoves = (values: Values): number[] => listMoves(values, Number.MAX_SAFE_INTEGER);

function nearest(values: Values, moves: number[], target: number): number {
  const distance = (move: number): number => Math.abs(resultOf(values, move) - target);
  return moves.reduce((best, move) => (distance(move) < distance(best) ? move : best));
}

/** Ways to pick moves with no look-ahead and no second try. */
const POLICIES: Record<string, Policy> = {
  random_choices: (_, random) => (values) => random.pick(allMoves(values)),
  nearest_value: (problem) => (values) => nearest(values, allMoves(values), problem.target),
  add_or_subtract: (problem) => (values) => {
    const moves = allMoves(values).filter((move) => "+-".includes(operatorOf(move)));
    return nearest(values, moves, problem.target);
  },
};

/** The baselines of a view, from its way of writing one descent. */
export function baselinesFor(
  write: (problem: CountdownProblem, choose: Choose, random: Random) => string,
): Record<string, { write(problem: CountdownProblem, random: Random): string }> {
  return Object.fromEntries(
    Object.entries(POLICIES).map(([name, policy]) => [
      name,
      { write: (problem, random) => write(problem, policy(problem, random), random) },
    ]),
  );
}
