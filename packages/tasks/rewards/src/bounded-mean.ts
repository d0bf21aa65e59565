/** The normal distribution's 97.5% point. */
export const Z_95 = 1.959963984540054;

export interface BoundedMeanOptions {
  /** The least and the greatest value that one more observation could have. */
  lowest: number;
  highest: number;
  /** The normal quantile of each limit's confidence. */
  z?: number;
}

/** `squares` and `cubes` are sums of powers of the distances from the mean. */
interface Moments {
  count: number;
  mean: number;
  squares: number;
  cubes: number;
}

function including({ count: before, mean, squares, cubes }: Moments, value: number): Moments {
  const count = before + 1;
  const shift = (value - mean) / count;
  const added = shift * shift * count * before;
  return {
    count,
    mean: mean + shift,
    squares: squares + added,
    cubes: cubes + added * shift * (count - 2) - 3 * shift * squares,
  };
}

/**
 * A quantile of the values' mean under weights drawn evenly from all that add up to 1. Its first three moments are
 * exact, and Wilson and Hilferty's cube turns them into the quantile.
 */
function weightedMeanQuantile({ count, mean, squares, cubes }: Moments, z: number): number {
  const deviation = Math.sqrt(squares / count / (count + 1));
  if (deviation < 1e-12) return mean;
  const sixthOfSkew = cubes / count / (3 * (count + 1) * (count + 2) * deviation ** 3);
  const shifted = z - sixthOfSkew;
  const bend = sixthOfSkew * shifted;
  return mean + deviation * shifted * (1 + bend + (bend * bend) / 3);
}

/**
 * Gaffke's interval for the mean of values between two bounds, whatever their distribution. Each limit counts one
 * more value at its bound, which stands for a rare kind that the sample missed. Of zeros and ones it nearly gives
 * Clopper and Pearson's interval.
 */
export function boundedMeanInterval(
  values: Iterable<number>,
  { lowest, highest, z = Z_95 }: BoundedMeanOptions,
): { low: number; high: number } {
  let moments: Moments = { count: 0, mean: 0, squares: 0, cubes: 0 };
  for (const value of values) moments = including(moments, value);
  return {
    low: Math.max(lowest, weightedMeanQuantile(including(moments, lowest), -z)),
    high: Math.min(highest, weightedMeanQuantile(including(moments, highest), z)),
  };
}
