import { bigAbs, bigGcd, Rational } from "@crosstrain/core";

/** Whole coefficients, the leading one first. */
export type Polynomial = readonly bigint[];

/** Such as `5x^3 + 19x^2 - 109x + 21`. */
export function polynomialText(polynomial: Polynomial): string {
  const terms = polynomial.map((coefficient, i) => {
    if (coefficient === 0n) return "";
    const power = polynomial.length - 1 - i;
    const magnitude = power > 0 && bigAbs(coefficient) === 1n ? "" : bigAbs(coefficient);
    const sign = coefficient < 0n ? (i === 0 ? "-" : " - ") : i === 0 ? "" : " + ";
    return `${sign}${magnitude}${power === 0 ? "" : power === 1 ? "x" : `x^${power}`}`;
  });
  return terms.join("");
}

/** The factor `mx - n` of the root `n/m`. */
export function linearFactor({ numerator, denominator }: Rational): Polynomial {
  return [denominator, -numerator];
}

export function withRoots(roots: readonly Rational[]): Polynomial {
  const product = [1n];
  for (const { numerator, denominator } of roots) {
    product.push(0n);
    for (let i = product.length - 1; i > 0; i--)
      product[i] = product[i]! * denominator - product[i - 1]! * numerator;
    product[0]! *= denominator;
  }
  return product;
}

/** With the same roots, coprime coefficients and a positive leading one. */
export function primitive(polynomial: Polynomial): Polynomial {
  const content = polynomial.reduce(bigGcd, 0n) * (polynomial[0]! < 0n ? -1n : 1n);
  return content === 1n ? polynomial : polynomial.map((coefficient) => coefficient / content);
}

export function valueAt(polynomial: Polynomial, { numerator, denominator }: Rational): Rational {
  let value = 0n;
  let scale = 1n;
  for (const coefficient of polynomial) {
    value = value * numerator + coefficient * scale;
    scale *= denominator;
  }
  return Rational.of(value, scale / denominator);
}

/** Divides by a root's linear factor. By Gauss's lemma the quotient is whole. */
export function deflate(polynomial: Polynomial, { numerator, denominator }: Rational): Polynomial {
  let carried = 0n;
  return polynomial.slice(0, -1).map((coefficient) => {
    carried = (coefficient + carried * numerator) / denominator;
    return carried;
  });
}

/** Rounded down, by Newton's method. */
export function squareRoot(value: bigint): bigint {
  if (value < 2n) return value;
  let guess = 1n << BigInt(value.toString(16).length * 2);
  for (;;) {
    const next = (guess + value / guess) / 2n;
    if (next >= guess) return guess;
    guess = next;
  }
}

/**
 * A rational root of a cubic `ax^3 + bx^2 + cx + d` with `a > 0`, without factoring `d`. Under `y = ax` the cubic
 * is monic, so rational roots are whole, and bisection finds them between its turning points.
 */
export function bisectForRoot(cubic: Polynomial): Rational | undefined {
  const [a, b, c, d] = cubic as [bigint, bigint, bigint, bigint];
  const valueOf = (y: bigint): bigint => ((y + b) * y + a * c) * y + a * a * d;
  const bound = 2n + bigAbs(b) + bigAbs(a * c) + bigAbs(a * a * d);
  const spread = b * b - 3n * a * c;
  const offset = spread > 0n ? squareRoot(spread) : 0n;
  // Rounding moves a turning point by less than 2, so each gets a fence on every whole number that near.
  const fences = [(-b - offset) / 3n, (-b + offset) / 3n]
    .flatMap((turn) => [turn - 2n, turn - 1n, turn, turn + 1n, turn + 2n])
    .concat(-bound, bound)
    .sort((left, right) => (left < right ? -1 : left > right ? 1 : 0));

  for (let i = 1; i < fences.length; i++) {
    let [low, high] = [fences[i - 1]!, fences[i]!];
    const startsNegative = valueOf(low) < 0n;
    while (high - low > 1n) {
      const middle = (low + high) / 2n;
      const value = valueOf(middle);
      if (value === 0n) return Rational.of(middle, a);
      if (value < 0n === startsNegative) low = middle;
      else high = middle;
    }
    if (valueOf(fences[i]!) === 0n) return Rational.of(fences[i]!, a);
  }
  return undefined;
}
