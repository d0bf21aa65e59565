import { counted, InputError, quote, randomStream } from "@crosstrain/core";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { deviation, mean, sum } from "d3-array";
import { fitParameters, GaussianProcess, priorParameters } from "./gaussian-process.ts";
import { type MixSpace, normalDeviate } from "./mix-space.ts";
import { type Interval, type MixRun, type MixTarget, valueIn } from "./problem.ts";
import { dot, type Vector, vector } from "./triangular.ts";

export const LEAST_RUNS = 2;
/** Hyperparameters are fitted to a sample of this many runs. Predictions use every run. */
const TUNING_RUNS = 512;
/** How far each member's prior lies from the centre, in deviations. */
const SCATTER = 0.6;
/** How many runs' weight the model's own variance gets against the leave-one-out errors. */
const PRIOR_RUNS = 4;

export interface Posterior {
  means: number[];
  /** Of the means over seeds at two of the mixes. */
  covariance(a: number, b: number): number;
}

interface LeftOut {
  error: number;
  variance: number;
}

export function signOf({ direction }: Pick<MixTarget, "direction">): number {
  return direction === "maximize" ? 1 : -1;
}

/** One metric, with its sign turned so that higher is better. Few runs fit many explanations, so they get an ensemble. */
class MetricModel {
  readonly noise: number;
  readonly leftOut: Map<MixRun, LeftOut & { value: number }>;
  private readonly members: GaussianProcess[];
  private readonly centre: number;
  private readonly scale: number;

  constructor(space: MixSpace, allRuns: MixRun[], target: MixTarget, seed: number) {
    const stream = randomStream(seed, "mix/fit");
    const runs = allRuns.filter(({ metrics }) => Number.isFinite(valueIn(metrics, target.metric)));
    if (runs.length < LEAST_RUNS)
      throw new InputError(
        `${quote(target.metric)} is known for ${counted(runs.length, "run")}, and a fit needs at least ${LEAST_RUNS}.`,
      );
    const measured = runs.map(({ metrics }) => signOf(target) * metrics[target.metric]!);
    // Sorted first, so that the order of the runs changes nothing.
    const rows = runs
      .map((run, i) => ({ run, value: measured[i]!, mix: space.vectorOf(run.mix) }))
      .sort((a, b) => a.value - b.value || a.mix.reduce((order, share, i) => order || share - b.mix[i]!, 0));
    stream(0).shuffle(rows);
    this.centre = mean(rows, ({ value }) => value)!;
    // Runs that all tie say nothing of the scale, and must not make the search certain.
    this.scale = deviation(rows, ({ value }) => value) || Math.abs(this.centre) / 100 || 0.01;
    const dataOf = (some: typeof rows) => ({
      mixes: some.map(({ mix }) => mix),
      values: some.map(({ value }) => (value - this.centre) / this.scale),
      fullEpochs: space.fullEpochs,
    });
    const count = runs.length <= 64 ? 8 : runs.length <= 160 ? 4 : 1;
    this.members = Array.from({ length: count }, (_, member) => {
      // Members come in opposite pairs, so that their priors average to the centre.
      const random = stream(1 + Math.floor(member / 2));
      const scatter = count === 1 ? 0 : SCATTER * (-1) ** member;
      const prior = priorParameters(space.names.length, () => scatter * normalDeviate(random));
      return new GaussianProcess(
        dataOf(rows),
        fitParameters(dataOf(rows.slice(0, TUNING_RUNS)), prior),
        prior,
      );
    });
    this.noise = this.scale ** 2 * mean(this.members, ({ noise }) => noise)!;
    const byMember = this.members.map((member) => member.leaveOneOut());
    this.leftOut = new Map(
      rows.map(({ run, value }, i) => {
        const error = mean(byMember, (each) => each[i]!.error)!;
        const variance = mean(byMember, (each) => each[i]!.variance + (each[i]!.error - error) ** 2)!;
        return [run, { value, error: this.scale * error, variance: this.scale ** 2 * variance }];
      }),
    );
  }

  mean(shares: Vector): number {
    return this.centre + this.scale * mean(this.members, (member) => member.mean(shares))!;
  }

  posterior(mixes: Vector[]): Posterior {
    const each = this.members.map((member) => member.posterior(mixes));
    const means = mixes.map((_, i) => mean(each, (one) => one.means[i])!);
    const offsets = means.map((value, i) => vector(each.length, (member) => each[member]!.means[i]! - value));
    return {
      means: means.map((value) => this.centre + this.scale * value),
      covariance: (a, b) =>
        (this.scale ** 2 * (sum(each, (one) => one.covariance(a, b)) + dot(offsets[a]!, offsets[b]!))) /
        each.length,
    };
  }
}

/** The weighted mean of some metrics, where higher is better. Each has a model of its own, as each has its own law. */
export class Surrogate {
  /** The variance between runs of one mix. */
  readonly noise: number;
  /** For each run that has every metric. */
  readonly leftOut: (LeftOut & { run: MixRun; value: number })[];
  private readonly parts: { weight: number; model: MetricModel }[];
  private readonly widening: number;
  private readonly freedom: number;

  constructor(space: MixSpace, runs: MixRun[], targets: MixTarget[], seed: number) {
    const total = sum(targets, ({ weight = 1 }) => weight);
    const parts = (this.parts = targets.map((target) => ({
      weight: (target.weight ?? 1) / total,
      model: new MetricModel(space, runs, target, seed),
    })));
    const leftOut = runs
      .filter((run) => parts.every(({ model }) => model.leftOut.has(run)))
      .map((run) => ({
        run,
        value: sum(parts, ({ weight, model }) => weight * model.leftOut.get(run)!.value),
        error: sum(parts, ({ weight, model }) => weight * model.leftOut.get(run)!.error),
        variance: sum(parts, ({ weight, model }) => weight ** 2 * model.leftOut.get(run)!.variance),
      }));
    // The errors set the scale, which also covers noise that metrics share. They flatter the fit a little, because
    // the kernel was tuned on the same runs.
    this.freedom = leftOut.length + PRIOR_RUNS;
    const misfit = (PRIOR_RUNS + sum(leftOut, ({ error, variance }) => error ** 2 / variance)) / this.freedom;
    this.widening = misfit * (1 + Math.min(0.5, space.names.length / this.freedom));
    this.noise = this.widening * sum(parts, ({ weight, model }) => weight ** 2 * model.noise);
    this.leftOut = leftOut.map((each) => ({ ...each, variance: this.widening * each.variance }));
  }

  mean(shares: Vector): number {
    return sum(this.parts, ({ weight, model }) => weight * model.mean(shares));
  }

  posterior(mixes: Vector[]): Posterior {
    const each = this.parts.map(({ weight, model }) => ({ weight, ...model.posterior(mixes) }));
    return {
      means: mixes.map((_, i) => sum(each, ({ weight, means }) => weight * means[i]!)),
      covariance: (a, b) =>
        this.widening * sum(each, ({ weight, covariance }) => weight ** 2 * covariance(a, b)),
    };
  }

  /** At a mix, or the change to it from another. */
  estimate(shares: Vector, from?: Vector): { mean: number; variance: number } {
    const { means, covariance } = this.posterior(from ? [shares, from] : [shares]);
    const variance = covariance(0, 0) + (from ? covariance(1, 1) - 2 * covariance(0, 1) : 0);
    return { mean: means[0]! - (means[1] ?? 0), variance: Math.max(0, variance) };
  }

  /** A `sign` of -1 turns it back into a metric that is minimized. */
  interval(estimate: { mean: number; variance: number }, sign = 1): Interval {
    const margin = tQuantile(0.975, this.freedom) * Math.sqrt(estimate.variance);
    const centre = sign * estimate.mean || 0;
    return { mean: centre, low: centre - margin, high: centre + margin };
  }
}
