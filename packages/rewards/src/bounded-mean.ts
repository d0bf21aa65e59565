/** The normal distribution's 97.5% point. */
export const Z_95 = 1.959963984540054;

export interface BoundedMeanOptions {
  /** The least and the greatest value that one more observation could have. */
  lowest: number;
  highest: number;
  /** The normal quantile of each limit's confidence. */
  z?: number;
}

/**
 * A quantile of the values' mean under weights drawn evenly from all that add up to 1. Its first three moments are
 * exact, and Wilson and Hilferty's cube turns them into the quantile.
 */
function weightedMeanQuantile(values: number[], z: number): number {
  const count = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / count;
  const moment = (power: number): number =>
    values.reduce((sum, value) => sum + (value - mean) ** power, 0) / count;
  const deviation = Math.sqrt(moment(2) / (count + 1));
  if (deviation < 1e-12) return mean;
  const sixthOfSkew = moment(3) / (3 * (count + 1) * (count + 2) * deviation ** 3);
  const shifted = z - sixthOfSkew;
  const bend = sixthOfSkew * shifted;
  return mean + deviation * shifted * (1 + bend + (bend * bend) / 3);
}

/**
 * Gaffke's interval for the mean of values between two bounds, whatever their distribution. Each limit counts one
 * more value at its bound, which stands for a rare kind that the sample missed. Of zeros and ones it gives
 * Clopper and Pearson's interval.
 */
export function boundedMeanInterval(
  values: number[],
  { lowest, highest, z = Z_95 }: BoundedMeanOptions,
): { low: number; high: number } {
  return {
    low: Math.max(lowest, weightedMeanQuantile([...values, lowest], -z)),
    high: Math.min(highest, weightedMeanQuantile([...values, highest], z)),
  };
}
