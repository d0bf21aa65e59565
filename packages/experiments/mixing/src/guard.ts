import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import type { MixSpace } from "./mix-space.ts";
import type { Interval, MixGuard, MixRun } from "./problem.ts";
import { signOf, Surrogate } from "./surrogate.ts";
import type { Vector } from "./triangular.ts";

export interface GuardCheck extends MixGuard {
  /** The metric's mean over seeds, or its change from the baseline. */
  expected: Interval;
  /** The whole interval is within the limit. */
  isKept: boolean;
}

export class Guard {
  private readonly guard: MixGuard;
  private readonly surrogate: Surrogate;
  private readonly sign: number;
  private readonly from: Vector | undefined;

  constructor(space: MixSpace, runs: MixRun[], guard: MixGuard, seed: number) {
    const direction = guard.keep === "atLeast" ? "maximize" : "minimize";
    this.guard = guard;
    this.surrogate = new Surrogate(space, runs, [{ metric: guard.metric, direction }], seed);
    this.sign = signOf({ direction });
    this.from = guard.relative ? space.baseline : undefined;
  }

  /** How far the confidence bound is past the limit, in deviations of a run. It is 0 where the guard is kept. */
  shortfall(shares: Vector): number {
    const { surrogate, sign, guard } = this;
    const { mean, low } = surrogate.interval(surrogate.estimate(shares, this.from));
    const worst = Math.min(low, mean - (guard.margin ?? 0));
    return Math.max(0, sign * guard.limit - worst) / Math.sqrt(surrogate.noise);
  }

  chanceKept(shares: Vector): number {
    const { mean, variance } = this.surrogate.estimate(shares, this.from);
    return normalCdf(mean - (this.guard.margin ?? 0), this.sign * this.guard.limit, Math.sqrt(variance));
  }

  check(shares: Vector): GuardCheck {
    const expected = this.surrogate.interval(this.surrogate.estimate(shares, this.from), this.sign);
    return { ...this.guard, expected, isKept: this.shortfall(shares) === 0 };
  }
}
