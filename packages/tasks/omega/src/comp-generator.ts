import { bigAbs, bigGcd, type Random, type Range, Rational } from "@crosstrain/core";
import { answerAt, type CompProblem } from "./comp-solver.ts";
import { drawBetween, drawMultiple, withDigits } from "./digits.ts";
import { withRoots } from "./polynomial.ts";

export type CompSettings = {
  rootNumerators: Range;
  rootDenominators: Range;
  multiplierDigits: Range;
  maxAnswerShare?: number;
};

const TRIES_PER_CUBIC = 6;

/** What can be said of a problem without finding its largest root. */
export const SHORTCUTS = {
  first_multiplier: ({ a }) => a,
  second_multiplier: ({ b }) => b,
  gcd_of_multipliers: ({ a, b }) => bigGcd(a, b),
  outer_coefficients: ({ a, b, cubic }) => bigGcd(a * cubic[3]!, b * cubic[0]!),
} satisfies Record<string, (problem: CompProblem) => bigint>;

const SHORTCUT_LIST = Object.values(SHORTCUTS);

/** Larger divisors are likelier, or doubling the multipliers' gcd would be a good guess. */
function drawDivisor(random: Random, whole: bigint): bigint {
  const value = Number(bigAbs(whole));
  if (value === 1) return 1n;
  const divisors: number[] = [];
  for (let divisor = 1; divisor * divisor <= value; divisor++) {
    if (value % divisor === 0) divisors.push(divisor, value / divisor);
  }
  let left = random.int(
    1,
    divisors.reduce((sum, divisor) => sum + divisor),
  );
  return BigInt(divisors.find((divisor) => (left -= divisor) <= 0)!);
}

/**
 * With `g = gcd(a, b)`, the answer is `g * gcd(n, b/g) * gcd(m, a/g)`. So `b` gets a divisor of `n`, and `a` one of
 * `m`, to make the root matter; and one of them gets a divisor of another root's part, as a decoy.
 */
function drawMultipliers(random: Random, largest: Rational, other: Rational, digits: Range) {
  let inA = drawDivisor(random, largest.denominator);
  let inB = drawDivisor(random, largest.numerator);
  if (other.isInteger || random.chance(0.5)) inB *= drawDivisor(random, other.numerator);
  else inA *= drawDivisor(random, other.denominator);
  const room = withDigits(digits)[1] / (inA > inB ? inA : inB);
  if (room < 1n) return undefined;
  // A shared factor as long as the multipliers would leave Euclid's algorithm little to do.
  const halfLength = withDigits([1, Math.ceil(digits[1] / 2)])[1];
  const shared = drawBetween(random, 1n, room < halfLength ? room : halfLength);
  const a = drawMultiple(random, shared * inA, digits);
  const b = drawMultiple(random, shared * inB, digits);
  return a === undefined || b === undefined ? undefined : { a, b };
}

export function generateComp(random: Random, settings: CompSettings): CompProblem | undefined {
  const roots = Array.from({ length: 3 }, () =>
    Rational.of(
      random.within(settings.rootNumerators) * (random.chance(0.5) ? 1 : -1),
      random.within(settings.rootDenominators),
    ),
  ).sort((left, right) => right.compare(left));
  const cubic = withRoots(roots);
  const largest = roots[0]!;
  const others = roots.filter((root) => !root.equals(largest));
  if (others.length === 0 || (settings.rootDenominators[1] > 1 && cubic[0] === 1n)) return undefined;

  for (let tries = 0; tries < TRIES_PER_CUBIC; tries++) {
    const multipliers = drawMultipliers(random, largest, random.pick(others), settings.multiplierDigits);
    if (!multipliers) continue;
    const problem = { cubic, ...multipliers };
    const answer = answerAt(problem, largest);
    const hasShortcut =
      SHORTCUT_LIST.some((shortcut) => shortcut(problem) === answer) ||
      others.some((root) => answerAt(problem, root) === answer);
    if (!hasShortcut) return problem;
  }
  return undefined;
}
