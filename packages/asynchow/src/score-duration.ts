import {
  accept,
  type AnswerFormat,
  blankLatex,
  extractAnswer,
  parseNumeral,
  type Range,
  Rational,
  reject,
  type ScoreOptions,
  type Verdict,
} from "@crosstrain/core";
import { withoutFormatExample } from "./answer-request.ts";
import { type DurationPart, matchAt, readDuration } from "./read-duration.ts";
import { SECONDS, UNIT_PATTERN } from "./units.ts";

/** Finds number words without checking their order, which `readDuration` does. The exact pattern compiles slowly. */
const NUMBER_WORD =
  "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|zero|hundred|thousand|" +
  "(?:twen|thir|four|for|fif|six|seven|eigh|nine)(?:teen|ty))\\b";
const AMOUNT = String.raw`(?:\d[\d,./]*(?: \d+/\d+)?[½¼¾]?|\b(?:half an?\b|an (?=hour)|(?:${NUMBER_WORD}(?:-| and | )?){1,9}))`;
const PART = `${AMOUNT}(?: ?(?:and )?a half)? {0,12}${UNIT_PATTERN}(?![a-z])(?: and a half)?`;
/** A sign or the start of a range is taken in, so that the answer is refused and not read from its tail. */
const FORMAT: AnswerFormat = {
  unmarked: new RegExp(
    String.raw`(?<![\d.]|\d[,/])(?:\d[\d,.]* ?(?:[-–]|to|or) ?|[-−.])?${PART}(?:,? *(?:and )?${PART})*`,
    "gi",
  ),
};

/** Words that a sentence may put around its one value without changing it. */
const FILLER_WORDS =
  "the|shortest|longest|minimum|minimal|least|possible|total|overall|required|needed|critical|path|time|" +
  "duration|answer|task|plan|it|is|takes?|will|would|be|exactly|at least|in|of|a(?= (?:total|minimum))|" +
  "about|around|roughly|approx(?:imately|\\.)?";
const LEAD = new RegExp(String.raw`(?:(?:${FILLER_WORDS})(?![a-z])|\\approx|[\s:=≈+])*`, "iy");
const TAIL = /(?:[\s.!)\]]|,? *\b(?:in total|in all|total|overall|altogether|minimum|exactly|long)\b)*$/iy;
const RESTATEMENT =
  /(?:[\s,;()[\]=/≈]|\\approx|i\.e\.|\b(?:or|that is|which is|equivalently|about|roughly|approx(?:imately|\.)?)(?![a-z]))*/iy;
const LOOSELY = /≈|approx|about|roughly/i;

/** A month is 30 days, or a twelfth of a year so that 12 months make one. */
const MONTHS = [SECONDS.usual.month, SECONDS.usual.year / 12];

function secondsIn(parts: readonly DurationPart[], month: number): Rational {
  return parts
    .map(({ amount, unit }) => amount.times(Rational.of(unit === "month" ? month : SECONDS.usual[unit])))
    .reduce((sum, seconds) => sum.plus(seconds));
}

function isBetween(value: Rational, low: Rational, high: Rational): boolean {
  return value.compare(low) >= 0 && value.compare(high) <= 0;
}

/** One that says it is rounded, as in "80 min (about 1.3 hours)", may be off by a twentieth. */
function restates(first: readonly DurationPart[], other: readonly DurationPart[], loosely: boolean): boolean {
  return MONTHS.some((month) => {
    const value = secondsIn(first, month);
    const slack = value.times(Rational.of(loosely ? 1 : 0, 20));
    return isBetween(secondsIn(other, month), value.minus(slack), value.plus(slack));
  });
}

function whyUnreadable(text: string): string {
  if (parseNumeral(text) || /^\d+:\d\d$/.test(text)) return "no_unit";
  return /^[\d.,]{1,20} ?(?:[-–]|to\b|or\b) ?\d|^between\b/i.test(text) ? "several_answers" : "bad_format";
}

export function scoreDuration([low, high]: Range, completion: string, options: ScoreOptions): Verdict {
  const answer = extractAnswer(withoutFormatExample(completion), options, FORMAT);
  if ("reason" in answer) return answer;
  // Bold may wrap the number alone. A star between digits is a product, and stays to be refused.
  const text = blankLatex(answer.text).replace(/(?<!\d)\*\*|\*\*(?!\d)/g, "  ");
  const start = matchAt(LEAD, text, 0)![0].length;
  const first = readDuration(text, start);
  if (!first) return reject(whyUnreadable(text.slice(start).trim()), answer.start + start);

  for (let { end } = first; !matchAt(TAIL, text, end);) {
    const link = matchAt(RESTATEMENT, text, end)![0];
    const at = end + link.length;
    const other = readDuration(text, at);
    if (!other) {
      const isRange = /^(?:[-–]|to\b) ?\d/.test(text.slice(at));
      return reject(isRange ? "several_answers" : "bad_format", answer.start + at);
    }
    if (!restates(first.parts, other.parts, LOOSELY.test(link))) {
      return reject("several_answers", answer.start + at);
    }
    end = other.end;
  }

  const isRight = MONTHS.some((month) =>
    isBetween(secondsIn(first.parts, month), Rational.of(low), Rational.of(high)),
  );
  return isRight ? accept(answer.end) : reject("wrong_answer", answer.start);
}
