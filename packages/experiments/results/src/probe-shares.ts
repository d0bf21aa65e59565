import { meanOf } from "./moments.ts";
import type { StudyScore } from "./study-results.ts";

export interface ProbeShare {
  name: string;
  /** Every seed weighs the same. */
  mean: number;
  bySeed: { seed: number; value: number; right: number; tries: number }[];
}

/** A seed that was never put to a probe has no share, and neither has a probe that no seed was put to. */
export function probeShares(score: StudyScore | undefined): ProbeShare[] {
  return (score?.probes ?? []).flatMap(({ name, bySeed: counts }) => {
    const bySeed = counts
      .filter(({ tries }) => tries > 0)
      .map((count) => ({ ...count, value: count.right / count.tries }));
    return bySeed.length > 0 ? [{ name, mean: meanOf(bySeed.map(({ value }) => value)), bySeed }] : [];
  });
}
