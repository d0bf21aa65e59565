import {
  accept,
  type AnswerFormat,
  blankLatex,
  DECIMAL_PATTERN,
  parseNumeral,
  peelMarkup,
  type Rational,
  reject,
  type Scorer,
} from "@crosstrain/core";
import { badTruth } from "./bad-truth.ts";
import { judgeReply } from "./final-answer.ts";

const FORMAT: AnswerFormat = {
  unmarked: new RegExp(String.raw`(?<![\w.^])[-−]?${DECIMAL_PATTERN}(?![\w^])`, "g"),
};
const VARIABLE = /^[a-z] ?= ?/i;
const CURRENCY = /^([-−]?) ?(?:\\ |\p{Sc} ?)/u;
/** Up to three words, or a sign that leaves the amount as it is. */
const UNIT = /(?<=\d)(?: ?(?:\\?%|°[CF]?|\^\{?\\circ\}?|\p{Sc})|(?: [\p{L}/]+){1,3})$/u;
/** These offer another value, or change this one. */
const NO_UNIT =
  /\b(?:or|and|to|not|no|maybe|perhaps|possibly|wrong|incorrect|more|less|least|most|plus|minus|times|squared|cubed|factorial|pi|dozen|hundred|thousand|[mb]illion|trillion|halves|thirds|k|x)\b|π/i;
const SECOND_VALUE = /\d(?:[ ,;]+(?:(?:or|and|to|maybe) )*)\p{Sc}?-?\d/u;

function valueOf(spelling: string): Rational | undefined {
  const text = peelMarkup({ text: blankLatex(spelling).replace(/\s+/g, " "), start: 0 })
    .text.replace(VARIABLE, "")
    .replace(CURRENCY, "$1");
  return parseNumeral(text) ?? parseNumeral(text.replace(UNIT, (unit) => (NO_UNIT.test(unit) ? unit : "")));
}

export const number: Scorer = {
  id: "answer/number",
  score(groundTruth, completion, options) {
    const truth = valueOf(groundTruth);
    if (!truth) throw badTruth(number, groundTruth, "it is not one number, such as 42, -0.5 or 3/4");
    return judgeReply(completion, options, FORMAT, ({ text, start, end }) => {
      const value = valueOf(text);
      if (!value) return reject(SECOND_VALUE.test(text) ? "several_answers" : "bad_format", start);
      return value.equals(truth) ? accept(end) : reject("wrong_answer", start);
    });
  },
};
