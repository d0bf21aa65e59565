import { InputError } from "@crosstrain/core";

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

const Z = 1.959963984540054;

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

function wilson(value: number, trials: number): RateEstimate {
  const pull = (Z * Z) / trials;
  const middle = (value + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * value * (1 - value) + (pull * pull) / 4) / (1 + pull);
  return { value, low: value === 0 ? 0 : middle - half, high: value === 1 ? 1 : middle + half };
}

/** For independent trials. Where a problem is sampled more than once, use `passAt1`. */
export function wilsonInterval(successes: number, trials: number): RateEstimate {
  checkCounts(trials, successes);
  return wilson(successes / trials, trials);
}

/** Student's 97.5% point. From three degrees of freedom on, this series in 1 / freedom is within 1%. */
function studentT(freedom: number): number {
  if (freedom < 3) return freedom === 1 ? 12.706 : 4.303;
  return Z + (2.3723 + (2.8225 + 2.5558 / freedom) / freedom) / freedom;
}

/**
 * The mean over problems of each one's pass rate. Samples of one problem are not independent, so this is Wilson's
 * interval at the effective sample size, which lies between the number of problems and the number of samples.
 */
export function passAt1(problems: Iterable<ProblemTally>): RateEstimate {
  let count = 0;
  let sum = 0;
  let sumOfSquares = 0;
  let sumOfInverseSamples = 0;
  for (const { samples, correct } of problems) {
    checkCounts(samples, correct);
    count++;
    sum += correct / samples;
    sumOfSquares += (correct / samples) ** 2;
    sumOfInverseSamples += 1 / samples;
  }
  if (count === 0) throw new InputError("pass@1 needs at least one problem.");
  const value = sum / count;
  if (count === 1 || value === 0 || value === 1) return wilson(value, count);

  const varianceOfMean = Math.max(0, sumOfSquares - sum * value) / (count - 1) / count;
  const ifIndependent = (count * count) / sumOfInverseSamples;
  const asObserved = Math.min(ifIndependent, (value * (1 - value)) / varianceOfMean);
  // Few problems give only a rough variance.
  return wilson(value, Math.max(count, asObserved * (Z / studentT(count - 1)) ** 2));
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
