import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export function sumOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export function meanOf(values: number[]): number {
  return sumOf(values) / values.length;
}

export function varianceOf(values: number[]): number {
  const mean = meanOf(values);
  return sumOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1);
}

export function ascending(values: Iterable<number>): number[] {
  return [...new Float64Array(values).sort()];
}

export function medianOfSorted(sorted: number[]): number {
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Half the width of Student's interval for a mean of `count` values. It misses with chance `level`. */
export function studentMargin(variance: number, count: number, level: number): number {
  return tQuantile(1 - level / 2, count - 1) * Math.sqrt(variance / count);
}

export function rounded(value: number): number {
  return Math.round(value * 1e5) / 1e5 || 0;
}
