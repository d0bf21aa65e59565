// Let n/m be the largest root of 5x^3 + 19x^2 - 109x + 21. Compute gcd(14060 * |n|, 69217 * |m|).  →  19

import { bigGcd, InputError, type Range, Rational, type Task } from "@crosstrain/core";
import { type CompSettings, generateComp, SHORTCUTS } from "./comp-generator.ts";
import { compPrompt, parseComp } from "./comp-question.ts";
import { answerAt, candidateRoots, type CompProblem, workComp } from "./comp-solver.ts";
import { digitCount, digitsSetting, EASY_DIGITS } from "./digits.ts";
import {
  ANSWER_SHARE_SETTING,
  boxed,
  integerScorer,
  MAX_ANSWER_SHARE,
  tooFewAnswers,
} from "./integer-answer.ts";
import { polynomialText, primitive } from "./polynomial.ts";
import { solutionOf, stepsOf } from "./working.ts";

/** Three such parts give coefficients of up to 10^21. */
const MAX_ROOT_PART = 10_000_000;

function span([min, max]: Range): number {
  return max - min + 1;
}

function shortcut(description: string, guess: (problem: CompProblem) => bigint) {
  return { description, write: (problem: CompProblem) => boxed(guess(problem)) };
}

export const compTask: Task<CompProblem, CompSettings> = {
  ...integerScorer("omega/comp"),
  problemKind: "comp",
  ability: "math",
  maxAnswerShare: MAX_ANSWER_SHARE,
  settings: {
    rootNumerators: {
      type: "range",
      min: 1,
      max: MAX_ROOT_PART,
      about: "Size of each root's numerator before reducing. Its sign is random.",
    },
    rootDenominators: {
      type: "range",
      min: 1,
      max: MAX_ROOT_PART,
      about: "Each root's denominator before reducing. With any above 1, no cubic is monic.",
    },
    multiplierDigits: digitsSetting("Digits of each multiplier."),
    maxAnswerShare: ANSWER_SHARE_SETTING,
  },
  levels: {
    easy: {
      rootNumerators: [1, 20],
      rootDenominators: [1, 1],
      multiplierDigits: [2, EASY_DIGITS],
      maxAnswerShare: MAX_ANSWER_SHARE,
    },
    hard: {
      rootNumerators: [1, 20],
      rootDenominators: [1, 7],
      multiplierDigits: [5, 5],
      maxAnswerShare: MAX_ANSWER_SHARE,
    },
  },
  ladder: [
    { rootNumerators: [1, 4], multiplierDigits: [1, 2], maxAnswerShare: 1 },
    { rootNumerators: [1, 6], multiplierDigits: [2, 2], maxAnswerShare: 0.1 },
    { rootNumerators: [1, 10] },
    {},
    { rootDenominators: [1, 2], multiplierDigits: [3, 4] },
    { rootDenominators: [1, 7], multiplierDigits: [5, 5] },
    { rootNumerators: [1, 40], rootDenominators: [1, 12], multiplierDigits: [6, 6] },
    { rootNumerators: [1, 80], rootDenominators: [1, 20], multiplierDigits: [8, 8] },
    { rootNumerators: [1, 160], rootDenominators: [1, 30], multiplierDigits: [10, 10] },
  ],
  checkSettings({ rootNumerators, rootDenominators, multiplierDigits, maxAnswerShare = MAX_ANSWER_SHARE }) {
    if (maxAnswerShare * 10 ** multiplierDigits[1] < 10) {
      const message = tooFewAnswers(maxAnswerShare);
      return { key: "multiplierDigits", message };
    }
    if (span(rootNumerators) === 1 && span(rootDenominators) === 1) {
      const message = "Roots of one size all give the same answer, which is a shortcut. Widen the range.";
      return { key: "rootNumerators", message };
    }
    return undefined;
  },
  baselines: {
    first_multiplier: shortcut("Gives the first multiplier.", SHORTCUTS.first_multiplier),
    second_multiplier: shortcut("Gives the second multiplier.", SHORTCUTS.second_multiplier),
    gcd_of_multipliers: shortcut(
      "Gives the GCD of the two multipliers, and ignores the cubic.",
      SHORTCUTS.gcd_of_multipliers,
    ),
    outer_coefficients: shortcut(
      "Takes the cubic's constant and leading coefficients for the root's numerator and denominator.",
      SHORTCUTS.outer_coefficients,
    ),
    twice_gcd_of_multipliers: shortcut(
      "Doubles the GCD of the two multipliers.",
      ({ a, b }) => 2n * bigGcd(a, b),
    ),
    random_candidate_root: {
      description: "Takes a random candidate of the rational root theorem for the root, with no test.",
      write: (problem, random) =>
        boxed(answerAt(problem, Rational.of(...random.pick(candidateRoots(primitive(problem.cubic)))))),
    },
  },
  generate: generateComp,
  capacity({ rootNumerators, rootDenominators, multiplierDigits }) {
    const roots = 2 * span(rootNumerators) * span(rootDenominators);
    return ((roots * (roots + 1) * (roots + 2)) / 6) * 100 ** multiplierDigits[1];
  },
  canonical: ({ cubic, a, b }) => `${primitive(cubic).join(" ")};${a} ${b}`,
  size: ({ a, b }) => digitCount(a > b ? a : b),
  levelOf: ({ cubic, a, b }) =>
    primitive(cubic)[0] === 1n && digitCount(a > b ? a : b) <= EASY_DIGITS ? "easy" : "hard",
  prompt: compPrompt,
  parse: parseComp,
  groundTruth(problem) {
    const working = workComp(problem);
    if (!working) throw new InputError(`The largest root of ${polynomialText(problem.cubic)} is irrational.`);
    return String(working.answer);
  },
  solve(problem) {
    const working = workComp(problem);
    return working ? solutionOf(working) : { unsolved: "irrational_root" };
  },
  steps(problem, solution) {
    const working = workComp(problem);
    return working ? stepsOf(working, solution) : [];
  },
};
