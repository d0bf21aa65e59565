/** From what a probe saw to what a full study should find. */
import { percent } from "@crosstrain/core";
import { meanOf } from "@crosstrain/results";
import type { ProbedCandidate, ProbeReading, Ranged } from "./probe-advice.ts";
import { fitLine } from "./regression.ts";
import type { TransferMatrix } from "./transfer-matrix.ts";

/** This near to 0% or 100%, accuracy has no room to show a difference. */
const EDGE = 0.03;

type Prediction = Pick<ProbedCandidate, "verdict" | "reason" | "change">;

/**
 * Three views of the mix's lead, each from -1 to 1, in equal parts. Accuracy is the outcome, but is coarse. Likelihood
 * is smooth, and one impossible token sinks it as it would a rollout. Loss moves first, but counts only as far as
 * accuracy has room to follow.
 */
function leadOf({ alone, mixed }: ProbeReading): number {
  const solved = (alone.accuracy + mixed.accuracy) / 2;
  const room = 2 * Math.sqrt(solved * (1 - solved));
  const lossLead = (alone.loss - mixed.loss) / (alone.loss + mixed.loss) || 0;
  return meanOf([mixed.accuracy - alone.accuracy, mixed.likelihood - alone.likelihood, room * lossLead]);
}

export function solvesNextToNone({ alone, mixed }: ProbeReading): boolean {
  return Math.max(alone.accuracy, mixed.accuracy) < EDGE;
}

function judge({ alone, mixed }: ProbeReading, { low, high }: Ranged): Omit<Prediction, "change"> {
  const cannotTell = (reason: string): Omit<Prediction, "change"> => ({ verdict: "cannot-tell", reason });
  if (solvesNextToNone({ alone, mixed })) {
    return cannotTell(
      "With it or without, the model solves next to none of the target. Try an easier target, or more --steps.",
    );
  }
  if (Math.min(alone.accuracy, mixed.accuracy) > 1 - EDGE) {
    return cannotTell(
      "With it or without, the model solves nearly all of the target. Try a harder target, or fewer rows of it.",
    );
  }
  const seen = `Accuracy went from ${percent(alone.accuracy)} to ${percent(mixed.accuracy)}`;
  if (low > 0) return { verdict: "helps", reason: `${seen}.` };
  if (high < 0) return { verdict: "hurts", reason: `${seen}.` };
  return cannotTell(`${seen}, but seeds differ so much that a full study could go either way.`);
}

/** The line from lead to effect is fitted to the matrix's design half alone. */
export function predictorOf({ pairs }: TransferMatrix): (reading: ProbeReading) => Prediction {
  const design = pairs.filter(({ heldOut }) => !heldOut);
  const line = fitLine(
    design.map(({ reading }) => leadOf(reading)),
    design.map(({ effect }) => effect.mean),
    { throughZero: true },
  );
  const asChange = (value: number): number => Number(Math.max(-1, Math.min(1, value)).toFixed(3)) || 0;
  return (reading) => {
    const { mean, low, high } = line(leadOf(reading));
    const change = { mean: asChange(mean), low: asChange(low), high: asChange(high) };
    return { ...judge(reading, change), change };
  };
}

/** Best first. Where accuracy cannot part two candidates, the loss does. */
export function byPromise(a: ProbedCandidate, b: ProbedCandidate): number {
  return b.change.mean - a.change.mean || a.reading.mixed.loss - b.reading.mixed.loss;
}
