export function bigAbs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** Never negative. `bigGcd(0n, 0n)` is 0. */
export function bigGcd(a: bigint, b: bigint): bigint {
  while (b !== 0n) {
    const remainder = a % b;
    a = b;
    b = remainder;
  }
  return bigAbs(a);
}

/** An exact fraction in lowest terms, with a positive denominator. */
export class Rational {
  readonly numerator: bigint;
  readonly denominator: bigint;

  private constructor(numerator: bigint, denominator: bigint) {
    this.numerator = numerator;
    this.denominator = denominator;
  }

  /** Throws `RangeError` for a zero denominator, or a number that is not whole. */
  static of(numerator: bigint | number, denominator: bigint | number = 1n): Rational {
    const top = BigInt(numerator);
    const bottom = BigInt(denominator);
    if (bottom === 1n) return new Rational(top, 1n);
    if (bottom === 0n) throw new RangeError("A fraction's denominator cannot be zero.");
    const divisor = bottom < 0n ? -bigGcd(top, bottom) : bigGcd(top, bottom);
    return new Rational(top / divisor, bottom / divisor);
  }

  get isInteger(): boolean {
    return this.denominator === 1n;
  }

  plus({ numerator, denominator }: Rational): Rational {
    return Rational.of(
      this.numerator * denominator + numerator * this.denominator,
      this.denominator * denominator,
    );
  }

  minus(other: Rational): Rational {
    return this.plus(other.negated());
  }

  times({ numerator, denominator }: Rational): Rational {
    return Rational.of(this.numerator * numerator, this.denominator * denominator);
  }

  /** Undefined for a division by zero, since models write those. */
  over({ numerator, denominator }: Rational): Rational | undefined {
    return numerator === 0n
      ? undefined
      : Rational.of(this.numerator * denominator, this.denominator * numerator);
  }

  negated(): Rational {
    return new Rational(-this.numerator, this.denominator);
  }

  /** -1, 0 or 1, as this is less than, equal to or greater than the other. */
  compare({ numerator, denominator }: Rational): number {
    const difference = this.numerator * denominator - numerator * this.denominator;
    return difference < 0n ? -1 : difference > 0n ? 1 : 0;
  }

  equals({ numerator, denominator }: Rational): boolean {
    return this.numerator === numerator && this.denominator === denominator;
  }

  toString(): string {
    return this.isInteger ? `${this.numerator}` : `${this.numerator}/${this.denominator}`;
  }
}
