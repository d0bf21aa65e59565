import { rank } from "d3-array";
import { dot, type Vector } from "./triangular.ts";

/** Ties share the mean of their ranks. */
function centredRanks(values: number[]): Vector {
  const fromTop = rank(values.map((value) => -value));
  return rank(values).map((fromBottom, i) => (fromBottom - fromTop[i]!) / 2);
}

/** Spearman's. It is NaN if either list is constant. */
export function rankCorrelation(a: number[], b: number[]): number {
  const [x, y] = [centredRanks(a), centredRanks(b)];
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}
