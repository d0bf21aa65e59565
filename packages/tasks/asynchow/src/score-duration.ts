import {
  accept,
  type Answer,
  type AnswerFormat,
  blankLatex,
  judgeAnswer,
  parseNumeral,
  type Range,
  Rational,
  reject,
  type ScoreOptions,
  type Verdict,
} from "@crosstrain/core";
import { withoutFormatExample } from "./answer-request.ts";
import { durationAround } from "./boxed-duration.ts";
import { type DurationPart, type DurationText, matchAt, readDuration } from "./read-duration.ts";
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
  widen: durationAround,
};

/** Words that a sentence may put around its one value without changing it. */
const FILLER_WORDS =
  "the|shortest|longest|minimum|minimal|least|possible|total|overall|required|needed|critical|path|time|" +
  "duration|answer|task|plan|it|is|takes?|will|would|be|exactly|at least|in|of|a(?= (?:total|minimum))|" +
  "about|around|roughly|approx(?:imately|\\.)?";
const SUBJECT = String.raw`(?:shortest|longest|minimum|least|total) [a-z ,'-]{0,150}?(?:\bis\b|:)`;
const LEAD = new RegExp(
  String.raw`(?:the )?(?:${SUBJECT})?(?:(?:${FILLER_WORDS})(?![a-z])|\\approx|[\s:=≈+])*`,
  "iy",
);
const CLOSING_WORDS =
  "in total|in all|total|overall|altogether|minimum|exactly|long|" +
  "to (?:complete|finish)(?: (?:the|all|this|whole|entire|tasks?|steps|plan|project|everything|it))*";
const TAIL = new RegExp(String.raw`(?:[\s.!,)\]]|\b(?:${CLOSING_WORDS})\b)*$`, "iy");
const PLUS = /\s*\+\s*/y;
const RESTATEMENT =
  /(?:[\s,;()[\]=/≈]|\\approx|i\.e\.|\b(?:or|that is|which is|equivalently|about|roughly|approx(?:imately|\.)?)(?![a-z]))*/iy;
const DECIMALS = /\d+\.(\d+)/y;
/** Bounds the size of the fractions that a sum can build up. */
const MAX_TERMS = 20;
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

/** One wording of the answer's value. */
interface Statement extends DurationText {
  /** Such as `20 min + 60 min`, which is working and not yet an answer. */
  isSum: boolean;
  /** For a decimal such as `1.33 hours`, the seconds that one in its last place stands for. */
  lastPlace?: Rational;
}

function readStatement(text: string, at: number): Statement | undefined {
  const first = readDuration(text, at);
  if (!first) return undefined;
  const decimals = first.parts.length === 1 ? matchAt(DECIMALS, text, at)?.[1]?.length : undefined;
  const lastPlace = decimals
    ? Rational.of(SECONDS.usual[first.parts[0]!.unit], 10n ** BigInt(decimals))
    : undefined;
  let statement: Statement = { ...first, isSum: false, lastPlace };
  while (matchAt(PLUS, text, statement.end) && statement.parts.length < MAX_TERMS) {
    const term = readDuration(text, PLUS.lastIndex);
    if (!term) break;
    statement = { parts: [...statement.parts, ...term.parts], end: term.end, isSum: true };
  }
  return statement;
}

function isWithin(a: Statement, b: Statement, slack: (seconds: Rational) => Rational): boolean {
  return MONTHS.some((month) => {
    const value = secondsIn(a.parts, month);
    return isBetween(secondsIn(b.parts, month), value.minus(slack(value)), value.plus(slack(value)));
  });
}

function rounds(rounded: Statement, exact: Statement): boolean {
  const { lastPlace } = rounded;
  return lastPlace !== undefined && isWithin(exact, rounded, () => lastPlace.times(Rational.of(1, 2)));
}

/**
 * Of two wordings of one value, the one to judge; undefined if they differ. Either may be a rounded decimal,
 * and a later one that says "about" may be off by a twentieth.
 */
function reconcile(first: Statement, later: Statement, link: string): Statement | undefined {
  if (isWithin(first, later, () => Rational.of(0)))
    return first.isSum ? later : { ...first, lastPlace: undefined };
  if (rounds(later, first)) return first;
  if (LOOSELY.test(link))
    return isWithin(first, later, (value) => value.times(Rational.of(1, 20))) ? first : undefined;
  return rounds(first, later) ? later : undefined;
}

function whyUnreadable(text: string): string {
  if (parseNumeral(text) || /^\d+:\d\d$/.test(text)) return "no_unit";
  return /^[\d.,]{1,20} ?(?:[-–]|to\b|or\b) ?\d|^between\b/i.test(text) ? "several_answers" : "bad_format";
}

function judgeDuration([low, high]: Range, answer: Answer): Verdict {
  const text = blankLatex(answer.text);
  const start = matchAt(LEAD, text, 0)![0].length;
  let value = readStatement(text, start);
  if (!value) return reject(whyUnreadable(text.slice(start).trim()), answer.start + start);

  for (let { end } = value; !matchAt(TAIL, text, end);) {
    const link = matchAt(RESTATEMENT, text, end)![0];
    const at = end + link.length;
    const later = readStatement(text, at);
    if (!later) {
      const isRange = /^(?:[-–]|to\b) ?\d/.test(text.slice(at));
      return reject(isRange ? "several_answers" : "bad_format", answer.start + at);
    }
    value = reconcile(value, later, link);
    if (!value) return reject("several_answers", answer.start + at);
    end = later.end;
  }

  const { parts, isSum } = value;
  if (isSum) return reject("bad_format", answer.start + start);
  const isRight = MONTHS.some((month) =>
    isBetween(secondsIn(parts, month), Rational.of(low), Rational.of(high)),
  );
  return isRight ? accept(answer.end) : reject("wrong_answer", answer.start);
}

export function scoreDuration(seconds: Range, completion: string, options: ScoreOptions): Verdict {
  return judgeAnswer(withoutFormatExample(completion), options, FORMAT, (answer) =>
    judgeDuration(seconds, answer),
  );
}
