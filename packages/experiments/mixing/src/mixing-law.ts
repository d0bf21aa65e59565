/**
 * The trend of a metric: each source counts as some amount of useful data, and the metric follows a power law in the
 * total. So one source can stand in for another, which no sum of separate effects can say.
 *
 *   gain × BoxCox(Σ worthᵢ × shareᵢ ^ power, curvature)
 *
 * Its parameters are one for each source and then three, all scaled so that their prior is standard normal.
 */
import { dot, type Vector, vector } from "./triangular.ts";

export const SHARED_PARAMETERS = 3;

/** The prior deviations of the log worths, the log gain, the power's logit and the curvature. */
const SPREAD = { worth: 0.8, gain: 0.7, power: 1, curvature: 0.4 };
const TAIL_END = 4;

export class MixingLaw {
  private readonly worths: Vector;
  private readonly worthSlopes: Vector;
  private readonly gain: number;
  private readonly power: number;
  private readonly curvature: number;

  constructor(parameters: Vector) {
    const sources = parameters.length - SHARED_PARAMETERS;
    // The long upper tail lets one or two sources be worth far more than the rest.
    const tail = (i: number): number => 0.5 * Math.exp(Math.min(parameters[i]!, TAIL_END));
    const raw = vector(sources, (i) => Math.exp(SPREAD.worth * parameters[i]! + tail(i)));
    const total = raw.reduce((sum, each) => sum + each);
    this.worths = raw.map((each) => each / total);
    this.worthSlopes = vector(sources, (i) => SPREAD.worth + (parameters[i]! < TAIL_END ? tail(i) : 0));
    this.gain = Math.exp(0.3 + SPREAD.gain * parameters[sources]!);
    this.power = 1 / (1 + Math.exp(-1 - SPREAD.power * parameters[sources + 1]!));
    // Box-Cox is 0/0 at a curvature of exactly 0.
    this.curvature = SPREAD.curvature * parameters[sources + 2]! || 1e-9;
  }

  /** The trend at a mix, and its slope in each parameter. */
  at(shares: Vector): { value: number; slopes: Vector } {
    const { worths, worthSlopes, gain, power, curvature } = this;
    const sources = shares.length;
    const amounts = shares.map((share) => (share > 0 ? share ** power : 0));
    const total = dot(worths, amounts);
    const logTotal = Math.log(total);
    const value = (gain * Math.expm1(curvature * logTotal)) / curvature;
    const steepness = gain * Math.exp(curvature * logTotal);
    const slopes = new Float64Array(sources + SHARED_PARAMETERS);
    let byPower = 0;
    for (let i = 0; i < sources; i++) {
      slopes[i] = steepness * worths[i]! * (amounts[i]! / total - 1) * worthSlopes[i]!;
      if (shares[i]! > 0) byPower += worths[i]! * amounts[i]! * Math.log(shares[i]!);
    }
    slopes[sources] = SPREAD.gain * value;
    slopes[sources + 1] = (SPREAD.power * steepness * byPower * power * (1 - power)) / total;
    slopes[sources + 2] = (SPREAD.curvature * (steepness * logTotal - value)) / curvature;
    return { value, slopes };
  }
}
