import { InputError } from "@crosstrain/core";
import { boundedMeanInterval, Z_95 } from "./bounded-mean.ts";

/** A rate from 0 to 1 with its 95% confidence interval. */
export interface RateEstimate {
  value: number;
  low: number;
  high: number;
}

/** The rollouts of one problem. */
export interface ProblemTally {
  samples: number;
  correct: number;
  /** Whether their scores differ, which a termination bonus can cause. By default, whether their `acc` does. */
  scoresDiffer?: boolean;
}

function checkCounts(samples: number, correct: number): void {
  if (
    !Number.isInteger(samples) ||
    !Number.isInteger(correct) ||
    samples < 1 ||
    correct < 0 ||
    correct > samples
  ) {
    throw new InputError(`${correct} correct of ${samples} samples is not a possible count.`);
  }
}

/** The chance that at least one of `k` samples is right, estimated without bias from `samples` of them. */
export function passAtK(samples: number, correct: number, k: number): number {
  checkCounts(samples, correct);
  if (!Number.isInteger(k) || k < 1 || k > samples) {
    throw new InputError(`k must be a whole number from 1 to the ${samples} samples, not ${k}.`);
  }
  if (samples - correct < k) return 1;
  if (k === 1) return correct / samples;
  // C(samples - correct, k) / C(samples, k), as a product that cannot overflow.
  let allWrong = 1;
  for (let i = 0; i < k; i++) allWrong *= (samples - correct - i) / (samples - i);
  return 1 - allWrong;
}

/** For independent trials. Near 0 and 1 it covers less than it promises, which `passAt1` does not. */
export function wilsonInterval(successes: number, trials: number): RateEstimate {
  checkCounts(trials, successes);
  const value = successes / trials;
  const pull = (Z_95 * Z_95) / trials;
  const middle = (value + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * value * (1 - value) + (pull * pull) / 4) / (1 + pull);
  return { value, low: value === 0 ? 0 : middle - half, high: value === 1 ? 1 : middle + half };
}

/** The mean over problems of each one's pass rate. Samples of one problem are not independent, so a problem is one observation. */
export function passAt1(problems: Iterable<ProblemTally>): RateEstimate {
  let count = 0;
  let sum = 0;
  function* rates(): Generator<number> {
    for (const { samples, correct } of problems) {
      checkCounts(samples, correct);
      count++;
      sum += correct / samples;
      yield correct / samples;
    }
  }
  const interval = boundedMeanInterval(rates(), { lowest: 0, highest: 1 });
  if (count === 0) throw new InputError("pass@1 needs at least one problem.");
  return { value: sum / count, ...interval };
}

/** The share of problems whose rollouts do not all score the same. Only those give GRPO a gradient. */
export function signalShare(problems: Iterable<ProblemTally>): number {
  let count = 0;
  let withSignal = 0;
  for (const { samples, correct, scoresDiffer = correct > 0 && correct < samples } of problems) {
    checkCounts(samples, correct);
    count++;
    if (scoresDiffer) withSignal++;
  }
  if (count === 0) throw new InputError("The share with a signal needs at least one problem.");
  return withSignal / count;
}

/** Counts graded rollouts by problem, in constant memory for each. Iterate over it for the tallies. */
export class ProblemTallies implements Iterable<ProblemTally> {
  private readonly byId = new Map<string, Required<ProblemTally> & { firstScore: number }>();
  private loneSamples = 0;
  private loneCorrect = 0;

  /** A rollout without an id counts as a problem of its own. */
  add(id: string | undefined, { acc, score = acc }: { acc: number; score?: number }): void {
    if (acc !== 0 && acc !== 1) throw new InputError(`acc must be 0 or 1, not ${acc}.`);
    if (id === undefined) {
      this.loneSamples++;
      this.loneCorrect += acc;
      return;
    }
    const tally = this.byId.get(id);
    if (!tally) {
      this.byId.set(id, { samples: 1, correct: acc, scoresDiffer: false, firstScore: score });
      return;
    }
    tally.samples++;
    tally.correct += acc;
    tally.scoresDiffer ||= score !== tally.firstScore;
  }

  get size(): number {
    return this.byId.size + this.loneSamples;
  }

  *[Symbol.iterator](): Iterator<ProblemTally> {
    for (const { samples, correct, scoresDiffer } of this.byId.values())
      yield { samples, correct, scoresDiffer };
    for (let i = 0; i < this.loneSamples; i++) yield { samples: 1, correct: i < this.loneCorrect ? 1 : 0 };
  }
}
