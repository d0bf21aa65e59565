import { bigGcd, InputError, LEVELS, randomStream, Rational } from "@crosstrain/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compTask } from "./comp.ts";
import { gcdTask } from "./gcd.ts";
import { bisectForRoot, valueAt, withRoots } from "./polynomial.ts";

const stream = randomStream(1, "comp");
const answerTo = (question: string) => compTask.groundTruth(compTask.parse(question));
const ask = (cubic: string) => `Let n/m be the largest root of ${cubic}. Compute gcd(35 * |n|, 66 * |m|).`;

describe("reading a question", () => {
  it.each([
    [
      "For the polynomial $x^3 - 3x^2 - 9x + 27$, find the largest root in simplified form n/m (where n and m are coprime integers). Compute $\\text{gcd}(97 \\cdot |n|, 970 \\cdot |m|)$.",
      "97",
    ],
    [
      "Given the polynomial $5x^3 + 19x^2 - 109x + 21$, determine its largest root in the form n/m . What is the greatest common divisor of $14060 \\cdot |n|$ and $69217 \\cdot |m|$?",
      "19",
    ],
  ])("solves the paper's example %#", (question, answer) => expect(answerTo(question)).toBe(answer));

  it.each([
    "Let \\(\\frac{p}{q}\\) be the greatest real root of \\(f(t) = 5t^{3} + 19t^{2} - 109t + 21\\), with \\(\\gcd(p, q) = 1\\). Find \\(\\gcd(14{,}060|p|, 69217|q|)\\).",
    "The largest solution of 5*x**3 + 19*x**2 - 109*x + 21 = 0 is n/m. Find the HCF of 69,217*abs(m) and 14,060*abs(n).",
    "Find gcd(14060n, 69217m), where n/m is the largest zero of 21 − 109x + 19x² + 5x³ and n and m are relatively prime.",
    "Write the largest root of -5x^3-19x^2+109x-21 as n/m. Evaluate gcd(|n| × 14060, |m| × 69217).",
  ])("%s", (question) => {
    expect(compTask.canonical(compTask.parse(question))).toBe("5 19 -109 21;14060 69217");
  });

  it.each([
    ask("x^3 - 8").replace("largest", "smallest"),
    ask("x^3 - 8").replace("largest", "second largest"),
    ask("x^3 - 8").replace("gcd", "lcm"),
    ask("x^3 - 8").replace("|m|", "|n|"),
    ask("x^3 - 8").replace("|m|", "|m| + 1"),
    `${ask("x^3 - 8")} Then double it.`,
    ...["x^2 - 4", "x^4 - x^3", "x^3 - 0.5x", "0.5x^3 - 4", "x^3 - x/4", "x^3 - 8 = 19", "x^3 - 8y"].map(ask),
    ...["x^3 - 8 = 0.5", "(x - 5)(x^3 - 8)", "x^3 - 2(x)", "x^3 - 2^3", "x^3 - x^3 + x", "x^3 - 8a"].map(ask),
  ])("refuses %s", (question) => {
    expect(() => compTask.parse(question)).toThrow(InputError);
  });
});

describe("roots that the generator never makes", () => {
  it.each([
    ["x^3 - 8", "2"],
    ["x^3 + 3x^2 + 2x", "66"],
    ["x^3 - 3x^2 - 2x + 6", "3"],
  ])("%s gives %s", (cubic, answer) => expect(answerTo(ask(cubic))).toBe(answer));

  it.each(["x^3 - 2", "x^3 - x^2 - 2x + 2", "x^3 + 3x^2 - 2x - 6"])("%s is left unsolved", (cubic) => {
    const solution = compTask.solve(compTask.parse(ask(cubic)), stream(0), compTask.levels.easy);
    expect(solution).toEqual({ unsolved: "irrational_root" });
  });

  it("bisection finds a root whenever one is rational", () => {
    const part = fc.oneof(fc.bigInt(-4n, 4n), fc.bigInt(-(10n ** 25n), 10n ** 25n));
    const root = fc.tuple(part, part).map(([n, m]) => Rational.of(n, m || 1n));
    fc.assert(
      fc.property(fc.array(root, { minLength: 3, maxLength: 3 }), part, (roots, constant) => {
        const { numerator: n, denominator: m } = roots[0]!;
        for (const cubic of [withRoots(roots), [m, -n, m * constant, -n * constant]]) {
          expect(valueAt(cubic, bisectForRoot(cubic)!).numerator).toBe(0n);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

it.each(LEVELS)("%s problems agree with a search for roots, and have no shortcut", (level) => {
  const problems = Array.from({ length: 300 }, (_, i) =>
    compTask.generate(stream(i), compTask.levels[level]),
  );
  const found = problems.filter((problem) => problem !== undefined);
  expect(found.length).toBeGreaterThan(200);
  for (const problem of found) {
    const { a, b } = problem;
    const [c3, c2, c1, c0] = problem.cubic as [bigint, bigint, bigint, bigint];
    const roots: { size: number; answer: bigint }[] = [];
    for (let m = 1n; m <= 7n; m++) {
      for (let n = -20n; n <= 20n; n++) {
        const isRoot = c3 * n ** 3n + c2 * n * n * m + c1 * n * m * m + c0 * m ** 3n === 0n;
        if (isRoot && bigGcd(n, m) === 1n)
          roots.push({ size: Number(n) / Number(m), answer: bigGcd(a * n, b * m) });
      }
    }
    const [answer, ...others] = roots
      .sort((left, right) => right.size - left.size)
      .map((root) => root.answer);
    expect(compTask.groundTruth(problem)).toBe(String(answer));
    expect([a, b, bigGcd(a, b), bigGcd(a * c0, b * c3), ...others]).not.toContain(answer);
    expect(c3 === 1n).toBe(level === "easy");
    expect(compTask.levelOf!(problem)).toBe(level);
  }
});

it("is exact past 2^53", () => {
  const settings = {
    rootNumerators: [1e6, 1e7],
    rootDenominators: [1e6, 1e7],
    multiplierDigits: [40, 40],
  } as const;
  const problem = compTask.generate(stream(0), settings)!;
  const answer = BigInt(answerTo(compTask.prompt(problem, stream(1))));
  expect(problem.cubic[0]).toBeGreaterThan(2n ** 53n);
  expect(answer % bigGcd(problem.a, problem.b)).toBe(0n);
  expect(answer).toBeGreaterThan(bigGcd(problem.a, problem.b));
});

it("ends with the very steps of GCD", () => {
  const stepsOf = (task, problem) => task.steps(problem, task.solve(problem).text);
  expect(stepsOf(compTask, compTask.parse(ask("x^3 - 8")))).toEqual([
    "list_root_candidates",
    "root_test_miss",
    "root_test_miss",
    "root_test_hit",
    "factor_out_root",
    "solve_quadratic",
    "pick_largest_root",
    "scale_root_parts",
    ...stepsOf(gcdTask, { smaller: 66n, larger: 70n }),
  ]);
});
