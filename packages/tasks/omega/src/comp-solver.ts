import { bigAbs, bigGcd, Rational } from "@crosstrain/core";
import {
  bisectForRoot,
  deflate,
  linearFactor,
  type Polynomial,
  polynomialText,
  primitive,
  squareRoot,
  valueAt,
} from "./polynomial.ts";
import { euclid, type Working } from "./working.ts";

/** Asks for `gcd(a * |n|, b * |m|)`, where `n/m` is the cubic's largest real root in lowest terms. */
export interface CompProblem {
  readonly cubic: Polynomial;
  readonly a: bigint;
  readonly b: bigint;
}

type Lines = Working["lines"];

/** Past these, a list of tests would teach nothing, and bisection takes over. */
const MAX_CANDIDATE_PART = 100;
const MAX_ROOT_TESTS = 200;

export function answerAt({ a, b }: CompProblem, { numerator, denominator }: Rational): bigint {
  return bigGcd(a * numerator, b * denominator);
}

function smallDivisors(value: bigint): number[] {
  const size = Math.abs(Number(value));
  const isExact = Number.isSafeInteger(size);
  const divisors: number[] = [];
  for (let divisor = 1; divisor <= MAX_CANDIDATE_PART && divisor <= size; divisor++) {
    if (isExact ? size % divisor === 0 : value % BigInt(divisor) === 0n) divisors.push(divisor);
  }
  return divisors;
}

function areCoprime(a: number, b: number): boolean {
  return b === 0 ? a === 1 : areCoprime(b, a % b);
}

/** By the rational root theorem, simplest first. Most are never tested, so they stay plain numbers. */
export function candidateRoots(cubic: Polynomial): [numerator: number, denominator: number][] {
  if (cubic[3] === 0n) return [[0, 1]];
  const numerators = smallDivisors(cubic[3]!);
  const candidates: [number, number][] = [];
  for (const q of smallDivisors(cubic[0]!)) {
    for (const p of numerators) if (areCoprime(p, q)) candidates.push([p, q], [-p, q]);
  }
  // The sort is stable, so ties keep the smaller denominator, and then the positive sign, first.
  return candidates.sort((x, y) => Math.abs(x[0]) + x[1] - Math.abs(y[0]) - y[1]).slice(0, MAX_ROOT_TESTS);
}

function findRoot(cubic: Polynomial, lines: Lines): Rational | undefined {
  const rule =
    cubic[0] === 1n
      ? `A rational root is an integer that divides ${bigAbs(cubic[3]!)}.`
      : `A rational root has a numerator that divides ${bigAbs(cubic[3]!)} and a denominator that divides ${cubic[0]}.`;
  lines.push({ step: "list_root_candidates", text: `Let p(x) = ${polynomialText(cubic)}. ${rule}` });
  for (const parts of candidateRoots(cubic)) {
    const candidate = Rational.of(...parts);
    const value = valueAt(cubic, candidate);
    const isRoot = value.numerator === 0n;
    lines.push({ step: isRoot ? "root_test_hit" : "root_test_miss", text: `p(${candidate}) = ${value}` });
    if (isRoot) return candidate;
  }
  const root = bisectForRoot(cubic);
  if (root) lines.push({ step: "bisect_for_root", text: `Bisection finds p(${root}) = 0.` });
  return root;
}

/** The largest of a known root and the quadratic's real roots, unless that is irrational. */
function largestRoot(known: Rational, quadratic: Polynomial, lines: Lines): Rational | undefined {
  const [a, b, c] = quadratic as [bigint, bigint, bigint];
  const discriminant = b * b - 4n * a * c;
  const say = (outcome: string): number =>
    lines.push({
      step: "solve_quadratic",
      text: `The quadratic has discriminant ${discriminant}${outcome}.`,
    });
  if (discriminant < 0n) {
    say(", so it has no real root");
    return known;
  }
  const offset = squareRoot(discriminant);
  if (offset * offset === discriminant) {
    const upper = Rational.of(-b + offset, 2n * a);
    say(` = ${offset}^2, so its roots are ${Rational.of(-b - offset, 2n * a)} and ${upper}`);
    return upper.compare(known) > 0 ? upper : known;
  }
  say(`, so its roots are (${-b} +/- sqrt(${discriminant})) / ${2n * a}, both below ${known}`);
  const isPastBoth = valueAt(quadratic, known).numerator > 0n && known.compare(Rational.of(-b, 2n * a)) > 0;
  return isPastBoth ? known : undefined;
}

function work(problem: CompProblem): Working | undefined {
  const cubic = primitive(problem.cubic);
  const lines: Lines = [];
  const known = findRoot(cubic, lines);
  if (!known) return undefined;
  const quadratic = deflate(cubic, known);
  const factors = `(${polynomialText(linearFactor(known))})(${polynomialText(quadratic)})`;
  lines.push({ step: "factor_out_root", text: `So p(x) = ${factors}.` });
  const root = largestRoot(known, quadratic, lines);
  if (!root) return undefined;

  const [n, m] = [bigAbs(root.numerator), root.denominator];
  const [first, second] = [problem.a * n, problem.b * m];
  lines.push(
    { step: "pick_largest_root", text: `The largest root is ${root}, so |n| = ${n} and |m| = ${m}.` },
    {
      step: "scale_root_parts",
      text: `Then ${problem.a} * ${n} = ${first} and ${problem.b} * ${m} = ${second}.`,
    },
  );
  const ending = euclid(first, second);
  return { lines: [...lines, ...ending.lines], answer: ending.answer };
}

let last: { problem: CompProblem; working: Working | undefined } | undefined;

/** Undefined where the largest real root is irrational. A row asks twice running, for its label and its solution. */
export function workComp(problem: CompProblem): Working | undefined {
  if (last?.problem !== problem) last = { problem, working: work(problem) };
  return last.working;
}
