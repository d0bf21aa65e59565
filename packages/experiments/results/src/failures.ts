import { sumOf } from "./moments.ts";
import type { StudyScore } from "./study-results.ts";

type ReasonCount = StudyScore["reasons"][number];

/** A plug-in may solve with other reasons, and its counts then say so. */
const SOLVED_REASONS = new Set(["correct", "extra_text", "unterminated"]);

function solvedOf({ reason, rollouts, solved }: ReasonCount): number {
  return solved ?? (SOLVED_REASONS.has(reason) ? rollouts : 0);
}

/** Adds up the counts of each reason, most common first. */
export function mergeReasons(counts: readonly ReasonCount[]): ReasonCount[] {
  return [...new Set(counts.map(({ reason }) => reason))]
    .map((reason) => {
      const own = counts.filter((count) => count.reason === reason);
      const [merged, solved] = [
        { reason, rollouts: sumOf(own.map(({ rollouts }) => rollouts)) },
        sumOf(own.map(solvedOf)),
      ];
      return solved === solvedOf(merged) ? merged : { ...merged, solved };
    })
    .sort((a, b) => b.rollouts - a.rollouts || (a.reason < b.reason ? -1 : 1));
}

export interface ReasonShare {
  reason: string;
  /** Of all rollouts. */
  share: number;
}

/** Commonest first. `failed` adds up to 1 minus the accuracy. `lostBonus` are solved, but short of full marks. */
export function failuresOf({ reasons, accuracy }: StudyScore): Record<"failed" | "lostBonus", ReasonShare[]> {
  const solved = accuracy?.mean ?? 0;
  const counts = reasons.map((count) => ({
    reason: count.reason,
    solved: solvedOf(count),
    failed: count.rollouts - solvedOf(count),
  }));
  // Accuracy weighs every problem the same, even where some have more rollouts than others.
  const divide = (total: number, key: "solved" | "failed"): ReasonShare[] =>
    counts
      .filter((count) => count[key] > 0)
      .map((count) => ({
        reason: count.reason,
        share: (total * count[key]) / sumOf(counts.map((other) => other[key])),
      }))
      .sort((a, b) => b.share - a.share);
  return {
    failed: divide(1 - solved, "failed"),
    lostBonus: divide(solved, "solved").filter(({ reason }) => reason !== "correct"),
  };
}
