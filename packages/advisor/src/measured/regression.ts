import { meanOf, sumOf } from "@crosstrain/results";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import type { Ranged } from "./probe-advice.ts";

function dot(left: readonly number[], right: readonly number[]): number {
  return sumOf(left.map((value, place) => value * right[place]!));
}

/** Least squares. It gives the line's value, and the interval that holds a new point 95 times in 100. */
export function fitLine(xs: number[], ys: number[], { throughZero = false } = {}): (x: number) => Ranged {
  const [pivotX, pivotY] = throughZero ? [0, 0] : [meanOf(xs), meanOf(ys)];
  const [across, up] = [xs.map((x) => x - pivotX), ys.map((y) => y - pivotY)];
  const spread = dot(across, across) || Infinity;
  const slope = dot(across, up) / spread;
  const residuals = up.map((y, place) => y - slope * across[place]!);
  const [freedom, pivotVariance] = throughZero ? [xs.length - 1, 0] : [xs.length - 2, 1 / xs.length];
  const scale = tQuantile(0.975, freedom) * Math.sqrt(dot(residuals, residuals) / freedom);
  return (x) => {
    const mean = pivotY + slope * (x - pivotX);
    const margin = scale * Math.sqrt(1 + pivotVariance + (x - pivotX) ** 2 / spread);
    return { mean, low: mean - margin, high: mean + margin };
  };
}

/** Ties share the mean of their ranks. */
function ranksOf(values: readonly number[]): number[] {
  return values.map((value) => sumOf(values.map((other) => Math.sign(value - other))));
}

/** Spearman's. A predictor that gives every pair one value has none, which counts as 0. */
export function rankCorrelation(xs: readonly number[], ys: readonly number[]): number {
  const [left, right] = [ranksOf(xs), ranksOf(ys)];
  return dot(left, right) / Math.sqrt(dot(left, left) * dot(right, right)) || 0;
}
