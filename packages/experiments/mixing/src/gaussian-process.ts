/**
 * One Gaussian process for one standardised metric, where higher is better. Its kernel is the sum of the mixing law,
 * linearised so that the doubt about its parameters counts; a linear part; a Matérn part; and noise.
 */
import { MixingLaw, SHARED_PARAMETERS } from "./mixing-law.ts";
import { cholesky, dot, inverseColumns, solveLower, type Vector, vector } from "./triangular.ts";

/** The log variances, which are followed by each source's log relevance. */
const [NOISE, ROOTS, SHARES, REPEATS, MATERN, INVERSE_LENGTH, RELEVANCE] = [0, 1, 2, 3, 4, 5, 6];
const PRIORS = [
  [-3.5, 1.5],
  [-3, 2],
  [-3, 2],
  [-2, 2],
  [-2, 2],
  [0.5, 1],
] as const;
const priorOf = (i: number): readonly [mean: number, deviation: number] => PRIORS[i] ?? [0, 0.8];
const INTERCEPT_VARIANCE = 100;
/** Keeps the kernel matrix well conditioned when runs repeat exactly. */
const LEAST_NOISE = 1e-5;
const STEPS = 20;
/**
 * A small source gives most of what it has in its first epochs, which may be a tiny share. No root or power is that steep,
 * so without a term of its own a fit would put the best share far too high.
 */
const EXHAUSTION = { epochs: 4, leastFullEpochs: 16, deviation: 1.5 };

export interface Parameters {
  law: Vector;
  kernel: Vector;
}

export interface Data {
  mixes: Vector[];
  values: number[];
  /** The epochs of each source if it were the whole mix, or 0 where that is unknown. */
  fullEpochs: Vector;
}

/** A mix as the kernel sees it. */
interface Point {
  trend: number;
  /** The law's slopes, the shares' square roots, the shares, the repeats and what is left unread, each scaled by its prior deviation. */
  features: Vector;
  /** For the Matérn part: the scaled square roots, and then the trend, which lets the law's curve bend. */
  position: Vector;
}

/** The centre of the prior, moved by `deviate()` deviations in each parameter. */
export function priorParameters(sources: number, deviate: () => number): Parameters {
  return {
    law: vector(sources + SHARED_PARAMETERS, () => deviate()),
    kernel: vector(RELEVANCE + sources, (i) => priorOf(i)[0] + priorOf(i)[1] * deviate()),
  };
}

function distance(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i]! - b[i]!) ** 2;
  return Math.sqrt(sum);
}

export class GaussianProcess {
  readonly noise: number;
  private readonly matern: number;
  private readonly pointOf: (shares: Vector) => Point;
  private readonly points: Point[];
  private readonly factor: Vector[];
  private readonly inverse: Vector[];
  private readonly weights: Vector;

  constructor({ mixes, values, fullEpochs }: Data, { law, kernel }: Parameters, prior: Parameters) {
    const sources = fullEpochs.length;
    const trend = new MixingLaw(law);
    const toPrior = law.map((value, i) => prior.law[i]! - value);
    const relevance = kernel.subarray(RELEVANCE).map((value) => Math.exp(value / 2));
    const [roots, linear, repeats, inverseLength] = [ROOTS, SHARES, REPEATS, INVERSE_LENGTH].map((i) =>
      Math.exp(kernel[i]! / 2),
    );
    const hasRepeats = fullEpochs.some((epochs) => epochs > 1);
    this.pointOf = (shares) => {
      const { value, slopes } = trend.at(shares);
      const position = vector(sources + 1, (i) =>
        i < sources ? Math.sqrt(shares[i]!) * relevance[i]! : value / 2,
      );
      const features = new Float64Array(law.length + (hasRepeats ? 4 * sources + 1 : 2 * sources));
      features.set(slopes);
      for (let i = 0; i < sources; i++) {
        features[law.length + i] = roots! * position[i]!;
        features[law.length + sources + i] = linear! * shares[i]! * relevance[i]!;
        position[i]! *= inverseLength!;
        if (!hasRepeats) continue;
        const repeated = repeats! * shares[i]! * Math.log(Math.max(1, shares[i]! * fullEpochs[i]!));
        features[law.length + 2 * sources + i] = repeated;
        features[law.length + 3 * sources]! += repeated;
        if (fullEpochs[i]! >= EXHAUSTION.leastFullEpochs)
          features[law.length + 3 * sources + 1 + i] =
            -EXHAUSTION.deviation * Math.exp((-shares[i]! * fullEpochs[i]!) / EXHAUSTION.epochs);
      }
      return { trend: value + dot(slopes, toPrior), features, position };
    };
    this.noise = LEAST_NOISE + Math.exp(kernel[NOISE]!);
    this.matern = Math.exp(kernel[MATERN]!);
    const points = (this.points = mixes.map(this.pointOf));
    this.factor = cholesky(
      points.map((point, i) =>
        vector(i + 1, (j) => this.kernel(point, points[j]!) + (i === j ? this.noise : 0)),
      ),
    );
    this.inverse = inverseColumns(this.factor);
    const whitened = solveLower(
      this.factor,
      vector(points.length, (i) => values[i]! - points[i]!.trend),
    );
    this.weights = vector(points.length, (i) => dot(this.inverse[i]!, whitened));
  }

  private kernel(a: Point, b: Point): number {
    const apart = distance(a.position, b.position);
    return INTERCEPT_VARIANCE + dot(a.features, b.features) + this.matern * (1 + apart) * Math.exp(-apart);
  }

  mean(shares: Vector): number {
    const point = this.pointOf(shares);
    return this.points.reduce(
      (sum, other, i) => sum + this.weights[i]! * this.kernel(point, other),
      point.trend,
    );
  }

  /** The posterior of the metric at these mixes, without the noise of a run. */
  posterior(mixes: Vector[]): { means: number[]; covariance(a: number, b: number): number } {
    const points = mixes.map(this.pointOf);
    const links = points.map((point) =>
      vector(this.points.length, (i) => this.kernel(point, this.points[i]!)),
    );
    const means = points.map(({ trend }, i) => trend + dot(links[i]!, this.weights));
    for (const link of links) solveLower(this.factor, link);
    return { means, covariance: (a, b) => this.kernel(points[a]!, points[b]!) - dot(links[a]!, links[b]!) };
  }

  /** How far each run lies above what the others predict, and the variance expected of that. */
  leaveOneOut(): { error: number; variance: number }[] {
    return this.inverse.map((column, i) => {
      const variance = 1 / dot(column, column);
      return { error: this.weights[i]! * variance, variance };
    });
  }

  /** The law's Gauss-Newton estimate, as a step from its prior, and the log marginal likelihood's slopes. */
  slopes(): Parameters {
    const { points, weights, inverse } = this;
    const sources = points[0]!.position.length - 1;
    const firstLinear = sources + SHARED_PARAMETERS;
    const law = new Float64Array(firstLinear);
    const kernel = new Float64Array(RELEVANCE + sources);
    const byFeature = new Float64Array(points[0]!.features.length);
    const byPosition = new Float64Array(sources);
    for (let i = 0; i < points.length; i++) {
      const a = points[i]!;
      for (let k = 0; k < firstLinear; k++) law[k]! += weights[i]! * a.features[k]!;
      for (let j = 0; j <= i; j++) {
        const b = points[j]!;
        const pull =
          (weights[i]! * weights[j]! - dot(inverse[i]!, inverse[j]!, points.length, i)) / (i === j ? 2 : 1);
        const apart = distance(a.position, b.position);
        const decay = pull * this.matern * Math.exp(-apart);
        if (i === j) kernel[NOISE]! += pull * (this.noise - LEAST_NOISE);
        kernel[MATERN]! += decay * (1 + apart);
        for (let k = 0; k < sources; k++)
          byPosition[k]! -= (decay * (a.position[k]! - b.position[k]!) ** 2) / 2;
        for (let k = firstLinear; k < byFeature.length; k++)
          byFeature[k]! += pull * a.features[k]! * b.features[k]!;
      }
    }
    for (let k = 0; k < sources; k++) {
      const [byRoot, byShare] = [byFeature[firstLinear + k]!, byFeature[firstLinear + sources + k]!];
      kernel[ROOTS]! += byRoot;
      kernel[SHARES]! += byShare;
      kernel[INVERSE_LENGTH]! += byPosition[k]!;
      kernel[RELEVANCE + k] = byRoot + byShare + byPosition[k]!;
    }
    const repeats = byFeature.subarray(firstLinear + 2 * sources, firstLinear + 3 * sources + 1);
    kernel[REPEATS] = repeats.reduce((sum, each) => sum + each, 0);
    return { law, kernel };
  }
}

/** Climbs to a mode of the posterior: damped Gauss-Newton steps for the law, and Rprop for the kernel. */
export function fitParameters(data: Data, prior: Parameters): Parameters {
  const law = prior.law.slice();
  const kernel = prior.kernel.slice();
  const strides = kernel.map(() => 0.2);
  const signs = kernel.map(() => 0);
  let damping = 0.5;
  let earlier = law.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slopes = new GaussianProcess(data, { law, kernel }, prior).slopes();
    const wanted = law.map((value, i) => prior.law[i]! + slopes.law[i]! - value);
    const turnsBack = dot(wanted, earlier) < 0;
    damping = Math.min(0.7, damping * (turnsBack ? 0.5 : 1.2));
    const pace = Math.min(damping, 0.5 / Math.max(...wanted.map(Math.abs)));
    earlier = wanted;
    for (let i = 0; i < law.length; i++) law[i]! += pace * wanted[i]!;
    for (let i = 0; i < kernel.length; i++) {
      const sign = Math.sign(slopes.kernel[i]! - (kernel[i]! - prior.kernel[i]!) / priorOf(i)[1] ** 2);
      strides[i] = Math.min(0.6, strides[i]! * (sign * signs[i]! < 0 ? 0.5 : 1.2));
      kernel[i]! += sign * strides[i]!;
      signs[i] = sign;
    }
  }
  return { law, kernel };
}
