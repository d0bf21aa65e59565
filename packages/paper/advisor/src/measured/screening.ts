/** What one run with a candidate, against one without, can say. */
import { percent } from "@crosstrain/core";
import { meanOf, type StudyComparison, sumOf } from "@crosstrain/results";
import type { ProbedCandidate, ProbeReading, Ranged } from "./probe-advice.ts";
import { shippedMatrix } from "./transfer-matrix.ts";

/** This near to 0% or 100%, accuracy has no room to show a difference. */
const EDGE = 0.03;
const DEVIATIONS_95 = 1.96;

type Judgement = Pick<ProbedCandidate, "verdict" | "reason">;

/** How much a candidate's effect varied from seed to seed in the transfer matrix: the pooled standard deviation. */
export function seedSpread(): number {
  const variances = shippedMatrix().pairs.map(({ effect: { bySeed } }) => {
    const mean = meanOf(bySeed);
    return sumOf(bySeed.map((value) => (value - mean) ** 2)) / (bySeed.length - 1);
  });
  return Math.sqrt(meanOf(variances));
}

export function solvesNextToNone({ alone, mixed }: ProbeReading): boolean {
  return Math.max(alone.accuracy, mixed.accuracy) < EDGE;
}

function judge({ alone, mixed }: ProbeReading, { low, high }: Ranged): Judgement {
  const cannotTell = (reason: string): Judgement => ({ verdict: "cannot-tell", reason });
  if (solvesNextToNone({ alone, mixed }))
    return cannotTell(
      "With it or without, the model solves next to none of the target. Try an easier target, or more --steps.",
    );
  if (Math.min(alone.accuracy, mixed.accuracy) > 1 - EDGE)
    return cannotTell(
      "With it or without, the model solves nearly all of the target. Try a harder target, or fewer rows of it.",
    );
  const seen = `Accuracy went from ${percent(alone.accuracy)} to ${percent(mixed.accuracy)}`;
  if (low > 0 || high < 0) return { verdict: low > 0 ? "helps" : "hurts", reason: `${seen}.` };
  return cannotTell(`${seen}, but seeds differ so much that a full study could go either way.`);
}

/** One seed's interval counts only the choice of problems, so the spread of seeds is added to it. */
export function judgeScreening({
  difference,
  sides,
}: Pick<StudyComparison, "difference" | "sides">): Omit<ProbedCandidate, "task"> {
  const { mean, low, high } = difference;
  const reach = Math.hypot((high - low) / 2, DEVIATIONS_95 * seedSpread());
  const asChange = (value: number): number => Number(Math.max(-1, Math.min(1, value)).toFixed(3)) || 0;
  const change = { mean: asChange(mean), low: asChange(mean - reach), high: asChange(mean + reach) };
  const reading = { alone: { accuracy: sides.control }, mixed: { accuracy: sides.treatment } };
  return { ...judge(reading, change), change, reading };
}
