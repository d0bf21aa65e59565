import { blankLatex, InputError, plainCharacters, quote } from "@crosstrain/core";
import { MAX_DIGITS } from "./digits.ts";

export const INSTRUCTION = "Show your work, and put the final answer in \\boxed{}.";

/** Regular expression source, with no capture. */
export const GCD_NAME = String.raw`(?:gcd|gcf|hcf|g\.c\.[df]\.?|h\.c\.f\.?|(?:greatest|highest|largest|biggest) common (?:divisor|factor|denominator))`;

const ANY_GCD_NAME = new RegExp(String.raw`\\?\b${GCD_NAME}(?: \(${GCD_NAME}\))?(?![a-z])`, "g");

const MAX_QUESTION_LENGTH = 4000;

/**
 * Words that cannot change what is asked. A question with any other word ("twice", "smallest", "lcm") is
 * refused, because a wrong label does more harm than a skipped row.
 */
const HARMLESS_WORDS = new Set(
  `a above algorithm also an and answer are as assume at be being below between both box boxed briefly by calculate
  call called can carefully clearly coefficients compute consider could cubic define denote denoted denotes determine
  do does enclose end equal equals equation euclid euclid's euclidean evaluate exact exactly explain express expressed
  final finally find finding first following for form format fraction from function get give given has have help here
  i identify if in inside integer integers into irreducible is it it's its just know latex let let's lowest me method must
  need next now number numbers obtain of once only out output pair place please polynomial positive present problem
  provide put q question rational real reason reasoning reduced reply report respond response result return s share
  shared should show simplest simplified simplify single so solution solve state step steps such suppose tags take
  task tell terms that the their them then these think this those to two us use using value values want we what
  what's when where which whole whose will with within work working would write writing written you your`.split(
    /\s+/,
  ),
);
const HARMLESS_PHRASES =
  /co-?prime|relatively prime|step-by-step|(?:without|with no|leaving no)(?: leaving)?(?: a| any)? remainder|evenly|(?:no|any|without) common (?:factors?|divisors?)(?: (?:other than|except|but) 1\b)?|<\/?(?:answer|think)>/g;

/** One plain, lower-case notation for what may have come as LaTeX or Unicode. */
export function plainQuestion(prompt: string): string {
  if (prompt.length > MAX_QUESTION_LENGTH) {
    throw new InputError(`The question is longer than the limit of ${MAX_QUESTION_LENGTH} characters.`);
  }
  return blankLatex(plainCharacters(prompt).replace(/(?<=\d)(?:\{,\}|\\,|,\\!)(?=\d{3})/g, ""))
    .toLowerCase()
    .replace(/\\[dt]?frac *\{ *([a-z]) *\} *\{ *([a-z]) *\}/g, "$1/$2")
    .replace(/\\cdot|\\times|[·⋅×]/g, "*")
    .replace(/\\[lr]?vert/g, "|")
    .replace(/\babs\( *([a-z]) *\)/g, "|$1|")
    .replace(/(?<=[a-z]) *\*\* *(?=\d)/g, "^")
    .replace(/\^ *\{ *(\d+) *\}/g, "^$1")
    .replaceAll("²", "^2")
    .replaceAll("³", "^3")
    .replace(/[−–]/g, "-")
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .replace(ANY_GCD_NAME, "gcd")
    .replace(/gcd ?\\?[{[]([^{}[\]\\]*)\\?[}\]]/g, "gcd($1)")
    .replace(
      /(?:largest|greatest|biggest) (?:positive |whole )*(?:integer|number) (?:that|which) (?:evenly |exactly )?divides(?: both)?/g,
      "gcd of",
    );
}

/** Digits, perhaps grouped by commas. */
export const WHOLE_NUMBER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)`;

export function wholeNumber(spelling: string, maxDigits = MAX_DIGITS): bigint {
  const digits = spelling.replaceAll(",", "");
  if (digits.length > maxDigits) {
    throw new InputError(`The number ${quote(spelling, 20)} passes the limit of ${maxDigits} digits.`);
  }
  return BigInt(digits);
}

/** Checks what is left of a question once its mathematics has been read and taken out. */
export function refuseUnknownWords(rest: string): void {
  const words = rest.replace(HARMLESS_PHRASES, " ").match(/[a-z]+(?:'s)?|\d+|[^\s.,:;?!()=_'"]/g) ?? [];
  const unknown = words.find((word) => !HARMLESS_WORDS.has(word));
  if (unknown !== undefined) {
    throw new InputError(
      `The question holds ${quote(unknown)}, which may change what it asks. Reword it, or leave it out.`,
    );
  }
}
