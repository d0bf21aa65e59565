import { Rational } from "./rational.ts";

/** Keeps exact arithmetic on a model's numbers cheap. It bounds exponents too. */
export const MAX_NUMERAL_DIGITS = 300;

export interface Numeral {
  value: Rational;
  /** Just past its last character. */
  end: number;
}

const SEPARATOR = String.raw`(?:,\\!|,|\{,\}|\\[,! ]|[\u00a0\u2009\u202f])`;

/** Regular expression source, with no capture, for `83`, `83.0`, `.5`, `14,060` and `14{,}060`. */
export const DECIMAL_PATTERN = String.raw`(?:(?:[1-9]\d{0,2}(?:${SEPARATOR}\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)`;

const SMALL_WORDS = (
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
  "seventeen eighteen nineteen"
).split(" ");
const TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const WORD_VALUES = new Map([
  ...SMALL_WORDS.map((word, i) => [word, i] as const),
  ...TENS_WORDS.map((word, i) => [word, 20 + 10 * i] as const),
]);
const DIGIT_WORD = `(?:${SMALL_WORDS.slice(1, 10).join("|")})\\b`;
const UNDER_100 = `(?:(?:${TENS_WORDS.join("|")})\\b(?:[- ]${DIGIT_WORD})?|(?:${SMALL_WORDS.join("|")})\\b)`;
const UNDER_1000 = `(?:(?:${UNDER_100}|a) hundred\\b(?: (?:and )?${UNDER_100})?|${UNDER_100})`;

/** Regular expression source, with no capture, for English number words below a million. Use the `i` flag. */
export const NUMBER_WORDS_PATTERN = `(?:(?:${UNDER_1000}|a) thousand\\b(?:,? (?:and )?${UNDER_1000})?|${UNDER_1000})`;

const VULGAR_FRACTIONS = new Map([
  ["½", Rational.of(1, 2)],
  ["⅓", Rational.of(1, 3)],
  ["⅔", Rational.of(2, 3)],
  ["¼", Rational.of(1, 4)],
  ["¾", Rational.of(3, 4)],
]);

const DECIMAL = new RegExp(DECIMAL_PATTERN, "y");
const WORDS = new RegExp(NUMBER_WORDS_PATTERN, "iy");
const EXPONENT = /[eE]([-+]?\d+)| *(?:\\times|\\cdot|[×*x]) *10\^(?:\{([-+]?\d+)\}|([-+]?\d+))/y;
const FRACTION = new RegExp(
  String.raw`\\[dt]?frac *(?:\{ *(${DECIMAL_PATTERN}) *\}|(\d)) *(?:\{ *(${DECIMAL_PATTERN}) *\}|(\d))` +
    `|(${DECIMAL_PATTERN}) *[/⁄] *(${DECIMAL_PATTERN})`,
  "y",
);

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function decimalValue(spelling: string, exponent = 0): Rational | undefined {
  const digits = spelling.replace(/\D/g, "");
  if (digits.length > MAX_NUMERAL_DIGITS || Math.abs(exponent) > MAX_NUMERAL_DIGITS) return undefined;
  const point = spelling.indexOf(".");
  const shift = exponent - (point < 0 ? 0 : spelling.length - point - 1);
  if (shift === 0) return Rational.of(BigInt(digits));
  const scale = 10n ** BigInt(Math.abs(shift));
  return shift > 0 ? Rational.of(BigInt(digits) * scale) : Rational.of(BigInt(digits), scale);
}

function readFraction(text: string, at: number): Numeral | undefined {
  const vulgar = VULGAR_FRACTIONS.get(text.charAt(at));
  if (vulgar) return { value: vulgar, end: at + 1 };
  const match = matchAt(FRACTION, text, at);
  if (!match) return undefined;
  const top = decimalValue((match[1] ?? match[2] ?? match[5])!);
  const bottom = decimalValue((match[3] ?? match[4] ?? match[6])!);
  const value = bottom && top?.over(bottom);
  return value && { value, end: at + match[0].length };
}

function readWords(text: string, at: number): Numeral | undefined {
  const spelling = matchAt(WORDS, text, at)?.[0];
  if (!spelling) return undefined;
  let thousands = 0;
  let rest = 0;
  for (const word of spelling.toLowerCase().split(/[-, ]+/)) {
    if (word === "hundred") rest = (rest || 1) * 100;
    else if (word === "thousand") [thousands, rest] = [rest || 1, 0];
    else rest += WORD_VALUES.get(word) ?? 0;
  }
  return { value: Rational.of(thousands * 1000 + rest), end: at + spelling.length };
}

/**
 * Reads the unsigned number that starts exactly at `at`: `14,060`, `1.5`, `4.8e3`, `4.8 \times 10^3`, `3/2`,
 * `\frac{3}{2}`, `1 1/2`, `1½` or `eighty-three`.
 */
export function readNumeral(text: string, at = 0): Numeral | undefined {
  const fraction = readFraction(text, at);
  if (fraction) return fraction;
  const spelling = matchAt(DECIMAL, text, at)?.[0];
  if (!spelling) return readWords(text, at);

  const end = at + spelling.length;
  const power = matchAt(EXPONENT, text, end);
  const value = decimalValue(spelling, power ? Number(power[1] ?? power[2] ?? power[3]) : 0);
  if (!value) return undefined;
  if (power) return { value, end: end + power[0].length };
  const part = spelling.includes(".") ? undefined : readFraction(text, text[end] === " " ? end + 1 : end);
  const isMixed = part && part.value.numerator > 0n && part.value.numerator < part.value.denominator;
  return isMixed ? { value: value.plus(part.value), end: part.end } : { value, end };
}

/** The value of a text that is one number, perhaps signed, and nothing else. */
export function parseNumeral(text: string): Rational | undefined {
  const sign = /^[-−–+] ?/.exec(text)?.[0] ?? "";
  const numeral = readNumeral(text, sign.length);
  if (numeral?.end !== text.length) return undefined;
  return sign === "" || sign[0] === "+" ? numeral.value : numeral.value.negated();
}
