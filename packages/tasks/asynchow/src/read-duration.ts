import { Rational, readNumeral } from "@crosstrain/core";
import { type Unit, unitNamed, UNITS } from "./units.ts";

export interface DurationPart {
  amount: Rational;
  unit: Unit;
}

export interface DurationText {
  parts: DurationPart[];
  /** Just past its last character. */
  end: number;
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const ONE = Rational.of(1);
const HALF = Rational.of(1, 2);

const SPOKEN_AMOUNTS: readonly (readonly [RegExp, Rational])[] = [
  [/(?:(?:an?|one)[ -])?half(?: of)?(?: an?)?\b/iy, HALF],
  [/(?:(?:an?|one)[ -])?quarter(?: of)?(?: an?)?\b/iy, Rational.of(1, 4)],
  [/three[ -]quarters(?: of)?(?: an?)?\b/iy, Rational.of(3, 4)],
];
const ARTICLE = /an?\b/iy;
const AND_A_HALF = /[ -]and[ -]a[ -]half\b/iy;
const UNIT = /(?: of an?\b)?\s*-?([a-z]+)(?:\(s\))?(?:\.(?!\d))?/iy;
const JOINER = /\s*(?:, *and\b|and\b|plus\b|[,+&])?\s*/iy;
/** `1:20` could be hours or minutes, so it needs its seconds or a unit. */
const CLOCK = /(\d{1,9}):([0-5]\d)(?::([0-5]\d))?(?![\d:])(?: *(h|hrs?|hours?|mins?|minutes?)\b)?/iy;
const ISO_AMOUNT = String.raw`(\d{1,15}(?:\.\d{1,9})?)`;
const ISO_8601 = new RegExp(
  `P(?:${ISO_AMOUNT}Y)?(?:${ISO_AMOUNT}M)?(?:${ISO_AMOUNT}W)?(?:${ISO_AMOUNT}D)?` +
    `(?:T(?:${ISO_AMOUNT}H)?(?:${ISO_AMOUNT}M)?(?:${ISO_AMOUNT}S)?)?\\b`,
  "y",
);

function partsOf(amounts: readonly (string | undefined)[], units: readonly Unit[]): DurationPart[] {
  return amounts.flatMap((amount, i) =>
    amount ? [{ amount: readNumeral(amount)!.value, unit: units[i]! }] : [],
  );
}

function readClock(text: string, at: number): DurationText | undefined {
  const match = matchAt(CLOCK, text, at);
  if (!match) return undefined;
  const fields = match.slice(1, 4);
  const first = match[4] === undefined ? "hour" : unitNamed(match[4])!;
  const isClear = fields[2] === undefined ? match[4] !== undefined : first === "hour";
  if (!isClear) return undefined;
  return { parts: partsOf(fields, UNITS.slice(UNITS.indexOf(first))), end: at + match[0].length };
}

function readAmount(text: string, at: number): { value: Rational; end: number } | undefined {
  for (const [pattern, value] of /\d/.test(text.charAt(at)) ? [] : SPOKEN_AMOUNTS) {
    if (matchAt(pattern, text, at)) return { value, end: pattern.lastIndex };
  }
  return (
    readNumeral(text, at) ?? (matchAt(ARTICLE, text, at) ? { value: ONE, end: ARTICLE.lastIndex } : undefined)
  );
}

/** An amount and its unit. "And a half" may follow either, but not both. */
function readPart(text: string, at: number): DurationText | undefined {
  const amount = readAmount(text, at);
  if (!amount) return undefined;
  const halfBefore = matchAt(AND_A_HALF, text, amount.end)?.[0] ?? "";
  const word = matchAt(UNIT, text, amount.end + halfBefore.length);
  const unit = word && unitNamed(word[1]!);
  if (!unit) return undefined;
  const end = word.index + word[0].length;
  const half = halfBefore ? "" : (matchAt(AND_A_HALF, text, end)?.[0] ?? "");
  // In "a day and a half hour", the half is of an hour.
  const halfAfter = half && !unitNamed(matchAt(UNIT, text, end + half.length)?.[1] ?? "") ? half : "";
  return {
    parts: [{ amount: halfBefore || halfAfter ? amount.value.plus(HALF) : amount.value, unit }],
    end: end + halfAfter.length,
  };
}

/**
 * Reads the duration that starts exactly at `at`: `80 min`, `1h20m`, `an hour and a half`, `2 days, 1:20:00`
 * or `PT1H20M`. Units fall from part to part, or differ across an "and", so
 * `40 min, 40 min` is two durations and not their sum.
 */
export function readDuration(text: string, at = 0): DurationText | undefined {
  const iso = matchAt(ISO_8601, text, at);
  const parts = iso ? partsOf(iso.slice(1), UNITS) : [];
  if (iso && parts.length > 0) return { parts, end: at + iso[0].length };
  let end = at;
  for (let joiner = ""; ; joiner = matchAt(JOINER, text, end)![0]) {
    const next = readClock(text, end + joiner.length) ?? readPart(text, end + joiner.length);
    if (!next) break;
    const { unit } = next.parts[0]!;
    const goesOn = joiner.includes("and")
      ? parts.every((part) => part.unit !== unit)
      : parts.every((part) => UNITS.indexOf(part.unit) < UNITS.indexOf(unit));
    if (!goesOn) break;
    parts.push(...next.parts);
    end = next.end;
  }
  return parts.length > 0 ? { parts, end } : undefined;
}
