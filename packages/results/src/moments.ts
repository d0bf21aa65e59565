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

/** Half the width of Student's interval for a mean of `count` values. It misses with chance `level`. */
export function studentMargin(variance: number, count: number, level: number): number {
  return tQuantile(1 - level / 2, count - 1) * Math.sqrt(variance / count);
}

export function rounded(value: number): number {
  return Number(value.toFixed(5)) || 0;
}
