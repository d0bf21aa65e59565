import { accept, reject, type Scorer } from "@crosstrain/core";
import { badTruth } from "./bad-truth.ts";
import { judgeReply } from "./final-answer.ts";

export const MATH = "answer/math";

/** Gives the verdict's reason: `correct` where two pieces of LaTeX have one value. */
export type CompareMath = (truth: string, answer: string) => string;

/** Math-Verify drops closing words as a unit, whatever they say. */
const HEDGE = /\b(?:or|maybe|perhaps|possibly|not)\b/i;
const NUMBER_IN_WORDS = /\\(?:text|mbox|mathrm)\w* *\{[^{}]*\d[^{}]*\}\s*$/;

export function mathScorer(compare: CompareMath): Scorer {
  return {
    id: MATH,
    score(groundTruth, completion, options) {
      const truth = groundTruth.trim();
      if (truth === "") throw badTruth({ id: MATH }, groundTruth, "it is empty");
      // Where several values are the answer, "or" and a comma say the same.
      const isOneValue = !/,|\\pm|\\cup|\bor\b/.test(truth);
      return judgeReply(completion, options, {}, ({ text, start, end }) => {
        if (text === truth) return accept(end);
        const hidesNumber = NUMBER_IN_WORDS.test(text) && !NUMBER_IN_WORDS.test(truth);
        if (hidesNumber || (isOneValue && HEDGE.test(text))) return reject("several_answers", start);
        const reason = compare(truth, text);
        return reason === "correct" ? accept(end) : reject(reason, start);
      });
    },
  };
}
