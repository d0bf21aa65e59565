import {
  accept,
  type Answer,
  type AnswerFormat,
  blankLatex,
  DECIMAL_PATTERN,
  judgeAnswer,
  InputError,
  parseNumeral,
  peelMarkup,
  quote,
  Rational,
  reject,
  type Scorer,
  type SettingSpec,
  type Verdict,
} from "@crosstrain/core";
import { GCD_NAME } from "./question.ts";

/** Of a split, so that always giving the commonest answer earns next to nothing. */
export const MAX_ANSWER_SHARE = 0.03;

/** As the questions write one: `414`, or `105 * |n|`. */
const OPERAND = String.raw`\d(?:,?\d){0,300}(?: *(?:[*×·]|\\cdot|\\times)? *\| *[a-z] *\|)?`;

const FORMAT: AnswerFormat = {
  unmarked: new RegExp(String.raw`(?<![\w.^])[-−]?${DECIMAL_PATTERN}(?![\w^])`, "g"),
  givens: new RegExp(
    String.raw`(?<=\b(?:of|divides|dividing|both|numbers|integers|between|for) +)${OPERAND}(?: *,| +and) +${OPERAND}|(?<=\bgcd *)\([^()]{1,700}\)`,
    "gi",
  ),
};

/** Such as `x =`, `\gcd(249, 166) =` or `The GCD of 249 and 166 is`. */
const LABELS = new RegExp(
  String.raw`^(?:(?:(?:the )?\\?${GCD_NAME}(?: ?\([^()=]*\)| of \d[\d,]* and \d[\d,]*)?|[a-z]|result) ?(?:=|:|is ) ?)+`,
  "i",
);
const BRACKETED = /^\(([^()]*)\)$|^\[([^[\]]*)\]$/;
const SPACED_THOUSANDS = /^[1-9]\d{0,2}(?: \d{3})+$/;
const SECOND_VALUE = /\d(?:[ ,;]+(?:(?:or|and) )?)-?\d/;

function withoutLabel(answer: string): string {
  const text = blankLatex(answer).replace(/\s+/g, " ").trim();
  return peelMarkup({ text: text.replace(LABELS, "").replace(BRACKETED, "$1$2"), start: 0 }).text;
}

function judgeInteger(groundTruth: string, answer: Answer): Verdict {
  if (answer.text === groundTruth) return accept(answer.end);

  const text = /^\d+$/.test(answer.text) ? answer.text : withoutLabel(answer.text);
  const value = parseNumeral(SPACED_THOUSANDS.test(text) ? text.replaceAll(" ", "") : text);
  if (!value) return reject(SECOND_VALUE.test(text) ? "several_answers" : "bad_format", answer.start);
  return value.equals(Rational.of(BigInt(groundTruth)))
    ? accept(answer.end)
    : reject("wrong_answer", answer.start);
}

export function integerScorer(id: string): Scorer {
  return {
    id,
    score(groundTruth, completion, options) {
      if (!/^\s*\d+\s*$/.test(groundTruth)) {
        throw new InputError(
          `Bad ground truth for ${id}, ${quote(groundTruth)}: it is not a whole number. A valid one is 83.`,
        );
      }
      return judgeAnswer(completion, options, FORMAT, (answer) => judgeInteger(groundTruth, answer));
    },
  };
}

export function boxed(value: bigint): string {
  return `\\boxed{${value}}`;
}

export const ANSWER_SHARE_SETTING: SettingSpec = {
  type: "share",
  about: "The largest share of a split that one answer may cover.",
};

export function tooFewAnswers(share: number): string {
  return `These give too few answers for each to stay within ${Number((100 * share).toFixed(4))}% of a split. Allow more digits, or raise maxAnswerShare.`;
}
