import type { Random } from "@crosstrain/core";
import type { Baseline } from "@crosstrain/dfs";
import { listMoves, operatorOf, resultOf, type Values } from "./moves.ts";
import type { CountdownProblem } from "./problem.ts";
import { CountdownSpace } from "./space.ts";

const allMoves = (values: Values): number[] => listMoves(values, Number.MAX_SAFE_INTEGER);

function nearest(values: Values, moves: number[], target: number): number {
  const distance = (move: number): number => Math.abs(resultOf(values, move) - target);
  return moves.reduce((best, move) => (distance(move) < distance(best) ? move : best));
}

function baseline(
  description: string,
  pick: (values: Values, target: number, random: Random) => number,
): Baseline<CountdownProblem, Values> {
  return {
    description: `${description}, and never backtracks.`,
    policy: (problem, random) => ({
      space: new CountdownSpace(problem, random, Number.MAX_SAFE_INTEGER),
      choose: (values) => pick(values, problem.target, random),
    }),
  };
}

export const BASELINES = {
  random_choices: baseline("Makes random steps", (values, _, random) => random.pick(allMoves(values))),
  nearest_value: baseline("Takes the step whose result is nearest the target", (values, target) =>
    nearest(values, allMoves(values), target),
  ),
  add_or_subtract: baseline("Takes the sum or difference nearest the target", (values, target) => {
    const moves = allMoves(values).filter((move) => "+-".includes(operatorOf(move)));
    return nearest(values, moves, target);
  }),
};
