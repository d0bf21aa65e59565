import { InputError, type Random } from "@crosstrain/core";
import type { CompProblem } from "./comp-solver.ts";
import { type Polynomial, polynomialText } from "./polynomial.ts";
import { INSTRUCTION, plainQuestion, refuseUnknownWords, WHOLE_NUMBER, wholeNumber } from "./question.ts";

const ROOT_WORDINGS: readonly ((cubic: string) => string)[] = [
  (cubic) =>
    `For the polynomial ${cubic}, find the largest root in simplified form n/m (where n and m are coprime integers).`,
  (cubic) => `Given the polynomial ${cubic}, determine its largest root in the form n/m, in lowest terms.`,
  (cubic) => `Let n/m be the largest root of ${cubic}, written in lowest terms.`,
  (cubic) => `Solve ${cubic} = 0, and write the largest root as a reduced fraction n/m.`,
];

const GCD_WORDINGS: readonly ((first: string, second: string) => string)[] = [
  (first, second) => `Compute gcd(${first}, ${second}).`,
  (first, second) => `What is the greatest common divisor of ${first} and ${second}?`,
  (first, second) => `Then find the greatest common factor of ${first} and ${second}.`,
];

export function compPrompt({ cubic, a, b }: CompProblem, random: Random): string {
  const root = random.pick(ROOT_WORDINGS)(polynomialText(cubic));
  return `${root} ${random.pick(GCD_WORDINGS)(`${a} * |n|`, `${b} * |m|`)} ${INSTRUCTION}`;
}

const LARGEST_ROOT =
  /(?:largest|greatest|biggest|highest|maximum|maximal) (?:of (?:its|the) (?:real )?roots|(?:real )?(?:root|zero|solution))/g;
/** A cubic's largest rational root need not be its largest root, but `workComp` solves only those where it is. */
const LARGEST_RATIONAL_ROOT = /(?:largest|greatest) rational (?:root|zero|solution)/g;

function readCubic(question: string): { cubic: Polynomial; rest: string } {
  const x = /(?<![a-z])([a-z]) ?\^ ?\d/.exec(question)?.[1];
  if (!x) throw new InputError("The question holds no polynomial, such as x^3 - 3x^2 - 9x + 27.");
  const power = String.raw`${x}(?![a-z])(?: ?\^ ?(\d+))?`;
  const term = String.raw`(?:(?:(${WHOLE_NUMBER}) ?\*? ?)?(${power})|(${WHOLE_NUMBER}))`;
  const sums = new RegExp(String.raw`(?<![a-z\d.])(?:- ?)?${term}(?: ?[-+] ?${term})*(?![a-z\d!]|\.\d)`, "g");
  const sum = [...question.matchAll(sums)].find((match) => match[0].includes("^"));
  if (!sum) throw new InputError("The polynomial must be a sum of terms with whole coefficients.");

  const byPower = new Map<number, bigint>();
  for (const [, sign, factor, variable, exponent, constant] of sum[0].matchAll(
    new RegExp(`([-+]?) ?${term}`, "g"),
  )) {
    const degree = variable ? Number(exponent ?? 1) : 0;
    const value = wholeNumber(factor ?? constant ?? "1") * (sign === "-" ? -1n : 1n);
    byPower.set(degree, (byPower.get(degree) ?? 0n) + value);
  }
  if (!byPower.get(3) || Math.max(...byPower.keys()) > 3) {
    throw new InputError("The polynomial is not a cubic, and only cubics are supported.");
  }
  const before = question.slice(0, sum.index);
  const after = question.slice(sum.index + sum[0].length);
  const name = new RegExp(
    String.raw`\b[a-z]\(${x}\)(?: ?= ?0\b)?|\b(?:for|in) ${x}\b|\b${x} ?=(?= ?[a-z] ?/)`,
    "g",
  );
  return {
    cubic: [3, 2, 1, 0].map((degree) => byPower.get(degree) ?? 0n),
    rest: `${before} ${after.replace(/^ ?= ?0(?!\.?\d)/, "")}`.replace(name, " "),
  };
}

function readMultipliers(question: string): { a: bigint; b: bigint; rest: string } {
  const fraction = /\b([a-z]) ?\/ ?(?!\1)([a-z])\b/.exec(question);
  if (!fraction) throw new InputError("The question does not name the root as a fraction, such as n/m.");
  const [n, m] = [fraction[1]!, fraction[2]!];
  const part = String.raw`\|? ?([${n}${m}])\b(?: ?\|)?`;
  const product = String.raw`(?:(${WHOLE_NUMBER}) ?(?:\*|times)? ?)?${part}(?: ?\* ?(${WHOLE_NUMBER}))?`;
  const calls = new RegExp(
    String.raw`gcd ?(?:\(|of|between) ?${product} ?(?:,|and) ?${product}(?: ?\))?`,
    "g",
  );
  // "gcd(n, m) = 1" only says that the fraction is reduced.
  const asked = question.replace(
    new RegExp(String.raw`gcd ?\( ?\|?${n}\|?, ?\|?${m}\|? ?\) ?= ?1\b`, "g"),
    " ",
  );
  const [call, ...more] = asked.matchAll(calls);
  if (!call || more.length > 0 || call[2] === call[5]) {
    throw new InputError(`The question must ask for one gcd of the form gcd(97 * |${n}|, 970 * |${m}|).`);
  }
  const multiplier = (before = "1", after = "1"): bigint => wholeNumber(before) * wholeNumber(after);
  const [first, second] = [multiplier(call[1], call[3]), multiplier(call[4], call[6])];
  if (first === 0n || second === 0n) throw new InputError("The multipliers must be 1 or more.");
  const names = new RegExp(String.raw`\b${n} ?/ ?${m}\b|\b${m} ?> ?0\b|\b[${n}${m}]\b`, "g");
  const rest = asked.replace(call[0], " ").replace(names, " ");
  return call[2] === n ? { a: first, b: second, rest } : { a: second, b: first, rest };
}

export function parseComp(prompt: string): CompProblem {
  const question = plainQuestion(prompt);
  const withoutRoot = question.replace(LARGEST_ROOT, " ").replace(LARGEST_RATIONAL_ROOT, " ");
  if (withoutRoot === question) throw new InputError("The question does not ask for the largest root.");
  const { cubic, rest: withoutCubic } = readCubic(withoutRoot);
  const { a, b, rest } = readMultipliers(withoutCubic);
  refuseUnknownWords(rest.replace(/\b(?:roots?|zeros|solutions|numerator|denominator)\b/g, " "));
  return { cubic, a, b };
}
