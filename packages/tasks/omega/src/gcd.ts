// What is the greatest common factor of 249 and 166?  →  83

import { bigAbs, bigGcd, InputError, type Random, type Range, type Task } from "@crosstrain/core";
import { digitCount, digitsSetting, drawBetween, drawMultiple, EASY_DIGITS, withDigits } from "./digits.ts";
import {
  ANSWER_SHARE_SETTING,
  boxed,
  integerScorer,
  MAX_ANSWER_SHARE,
  tooFewAnswers,
} from "./integer-answer.ts";
import { INSTRUCTION, plainQuestion, refuseUnknownWords, WHOLE_NUMBER, wholeNumber } from "./question.ts";
import { euclid, solutionOf, stepsOf } from "./working.ts";

/** The operands are sorted; the prompt gives them in either order. */
export interface GcdProblem {
  smaller: bigint;
  larger: bigint;
}

type GcdSettings = { operandDigits: Range; answerDigits: Range; maxAnswerShare?: number };

const TRIES_PER_ANSWER = 40;

const WORDINGS: readonly ((a: bigint, b: bigint) => string)[] = [
  (a, b) => `What is the greatest common factor of ${a} and ${b}?`,
  (a, b) => `Calculate the greatest common divisor of ${a} and ${b}.`,
  (a, b) => `Find the highest common factor of ${a} and ${b}.`,
  (a, b) => `Compute gcd(${a}, ${b}).`,
  (a, b) => `Determine the largest integer that divides both ${a} and ${b}.`,
  (a, b) => `Given the numbers ${a} and ${b}, what is their greatest common divisor?`,
];

/** Within `gcd(…)`, a lone comma parts the operands even where it could group thousands. */
const CALL = /gcd ?\( ?(\d+), ?(\d+) ?\)(?!!)/;
const PAIR = new RegExp(
  String.raw`(?<![\w.,])(?:[a-z] ?= ?)?(${WHOLE_NUMBER}) ?(?:,? and|, |&) ?(?:[a-z] ?= ?)?(${WHOLE_NUMBER})(?![a-z\d!]|[.,]\d)`,
);
const NAMED_CALL = /gcd ?(?:\( ?[a-z], ?[a-z] ?\)|of [a-z] and [a-z]\b)/;

function sorted(a: bigint, b: bigint): GcdProblem {
  return a < b ? { smaller: a, larger: b } : { smaller: b, larger: a };
}

/** The answer comes first: of random pairs, 61% would have the answer 1. */
function generate(random: Random, { operandDigits, answerDigits }: GcdSettings): GcdProblem | undefined {
  const answer = drawBetween(random, ...withDigits(answerDigits));
  for (let tries = 0; tries < TRIES_PER_ANSWER; tries++) {
    const a = drawMultiple(random, answer, operandDigits);
    const b = drawMultiple(random, answer, operandDigits);
    if (a === undefined || b === undefined) return undefined;
    const hasShortcut = a === answer || b === answer || bigAbs(a - b) === answer;
    if (!hasShortcut && bigGcd(a, b) === answer) return sorted(a, b);
  }
  return undefined;
}

function parse(prompt: string): GcdProblem {
  const question = plainQuestion(prompt);
  if (!question.includes("gcd")) throw new InputError("The question asks for no greatest common divisor.");
  const operands = CALL.exec(question) ?? PAIR.exec(question);
  if (!operands) {
    throw new InputError('The question gives no pair of whole numbers, such as "249 and 166".');
  }
  refuseUnknownWords(question.replace(operands[0], " ").replace(NAMED_CALL, " ").replaceAll("gcd", " "));
  const problem = sorted(wholeNumber(operands[1]!), wholeNumber(operands[2]!));
  if (problem.larger === 0n) throw new InputError("0 and 0 have no greatest common divisor.");
  return problem;
}

/**
 * Under `pairs / g²` problems have the answer g, since 3k² / π² pairs up to k are coprime. The sum of that from g = k on
 * is below `2 * pairs / k`. With each answer held to a share s of n rows, it is below `2 * sqrt(pairs * s * n)`.
 */
function capacity({ operandDigits, answerDigits, maxAnswerShare = MAX_ANSWER_SHARE }: GcdSettings): number {
  const pairs = 0.31 * Number(withDigits(operandDigits)[1]) ** 2;
  const leastAnswer = Number(withDigits(answerDigits)[0]);
  return Math.ceil(pairs * Math.min(2 / leastAnswer, 4 * maxAnswerShare));
}

export const gcdTask: Task<GcdProblem, GcdSettings> = {
  ...integerScorer("omega/gcd"),
  problemKind: "gcd",
  ability: "math",
  maxAnswerShare: MAX_ANSWER_SHARE,
  settings: {
    operandDigits: digitsSetting("Digits of each operand."),
    answerDigits: digitsSetting("Digits of the answer, which is uniform over the numbers that long."),
    maxAnswerShare: ANSWER_SHARE_SETTING,
  },
  levels: {
    easy: { operandDigits: [2, EASY_DIGITS], answerDigits: [1, 2], maxAnswerShare: MAX_ANSWER_SHARE },
    hard: { operandDigits: [5, 5], answerDigits: [2, 3], maxAnswerShare: MAX_ANSWER_SHARE },
  },
  ladder: [
    { operandDigits: [1, 2], answerDigits: [1, 1], maxAnswerShare: 1 },
    {},
    { operandDigits: [4, 4], answerDigits: [1, 2] },
    { operandDigits: [5, 5], answerDigits: [2, 3] },
    { operandDigits: [6, 6], answerDigits: [2, 3] },
    { operandDigits: [8, 8], answerDigits: [2, 3] },
    { operandDigits: [10, 10], answerDigits: [2, 4] },
    { operandDigits: [14, 14], answerDigits: [2, 4] },
    { operandDigits: [20, 20], answerDigits: [2, 5] },
  ],
  checkSettings({ operandDigits, answerDigits, maxAnswerShare = MAX_ANSWER_SHARE }) {
    if (maxAnswerShare * 10 ** answerDigits[1] <= 1) {
      const message = tooFewAnswers(maxAnswerShare);
      return { key: "answerDigits", message };
    }
    if (answerDigits[1] > operandDigits[1]) {
      const message = `An answer cannot be longer than its operands. Allow at most ${operandDigits[1]} digits, or raise operandDigits.`;
      return { key: "answerDigits", message };
    }
    return undefined;
  },
  baselines: {
    one: { description: "Always answers 1.", write: () => boxed(1n) },
    smaller_operand: {
      description: "Gives the smaller of the two numbers.",
      write: ({ smaller }) => boxed(smaller),
    },
    difference: {
      description: "Gives the difference of the two numbers.",
      write: ({ smaller, larger }) => boxed(larger - smaller),
    },
    first_remainder: {
      description: "Stops after the first step of Euclid's algorithm.",
      write: ({ smaller, larger }) => boxed(smaller === 0n ? larger : larger % smaller),
    },
  },
  generate,
  capacity,
  canonical: ({ smaller, larger }) => `${smaller} ${larger}`,
  size: ({ larger }) => digitCount(larger),
  levelOf: ({ larger }) => (digitCount(larger) <= EASY_DIGITS ? "easy" : "hard"),
  prompt({ smaller, larger }, random) {
    const [a, b] = random.shuffle([smaller, larger]) as [bigint, bigint];
    return `${random.pick(WORDINGS)(a, b)} ${INSTRUCTION}`;
  },
  parse,
  groundTruth: ({ smaller, larger }) => String(bigGcd(smaller, larger)),
  solve: ({ smaller, larger }) => solutionOf(euclid(smaller, larger)),
  steps: ({ smaller, larger }, solution) => stepsOf(euclid(smaller, larger), solution),
};
