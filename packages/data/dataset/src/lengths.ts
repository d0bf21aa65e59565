import type { LengthStatistics } from "./manifest.ts";

export const rounded = (value: number): number => Number(value.toFixed(4));

/** Exact quantiles from a count of each length, in memory that does not grow with the rows. */
export class Lengths {
  private readonly counts = new Map<number, number>();

  add(length: number): void {
    this.counts.set(length, (this.counts.get(length) ?? 0) + 1);
  }

  statistics(unit: LengthStatistics["unit"]): LengthStatistics {
    const sorted = [...this.counts].sort(([a], [b]) => a - b);
    const rows = sorted.reduce((sum, [, count]) => sum + count, 0);
    const total = sorted.reduce((sum, [length, count]) => sum + length * count, 0);
    const quantile = (share: number): number => {
      let below = 0;
      return sorted.find(([, count]) => (below += count) >= share * rows)![0];
    };
    return {
      unit,
      min: quantile(0),
      median: quantile(0.5),
      mean: rounded(total / rows),
      p95: quantile(0.95),
      max: quantile(1),
      total,
    };
  }
}
