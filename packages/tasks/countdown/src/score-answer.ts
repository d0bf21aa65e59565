import {
  accept,
  type Answer,
  type AnswerFormat,
  judgeAnswer,
  matchAround,
  reject,
  type ScoreOptions,
  type Verdict,
} from "@crosstrain/core";
import { offsetOfToken, tokenize } from "./expression-tokens.ts";
import { equalsWhole, ExpressionParser } from "./expression.ts";
import type { CountdownProblem } from "./problem.ts";
import { wholeValue } from "./whole-arithmetic.ts";

// LaTeX has been overwritten with spaces by the time these match.
const NUMERAL = String.raw`(?:[([] {0,8}|\\d?frac\{){0,12}-?\d{1,16}(?:\.\d{1,16})?(?: {0,8}[)\]}]){0,12}`;
const OPERATOR = String.raw`(?: {0,24}(?:[-+*/=−–×÷·x→]|\\(?:times|cdot|div)|equals|gives|makes) {0,24}|\{)`;

const EXPRESSION = new RegExp(`${NUMERAL}(?:${OPERATOR}${NUMERAL}){1,40}`, "g");

const FORMAT: AnswerFormat = {
  unmarked: EXPRESSION,
  /** A boxed result stands for its equation, as in `(19 - 13) + 6 = \boxed{12}`. */
  widen: (plain, from, to) =>
    /^\d+$/.test(plain.slice(from, to)) ? matchAround(EXPRESSION, plain, from, to) : undefined,
};

/** After a whole expression, these begin another. */
const SECOND_ANSWER = /^(?:[,;]|(?:or|and)\b)/;

function faultAt({ text, start }: Answer, reason: string, tokenIndex: number): Verdict {
  return reject(reason, start + offsetOfToken(text, tokenIndex));
}

/** Whether the operands, which are no more than the numbers, are those numbers in some order. */
function usesAll(numbers: readonly number[], operands: number[]): boolean {
  for (let i = 0; i < numbers.length; i++) {
    const position = operands.indexOf(numbers[i]!);
    if (position < 0) return false;
    operands[position] = -1;
  }
  return true;
}

function verdictOn(answer: Answer, usesNumbers: boolean, hitsTarget: boolean): Verdict {
  if (!usesNumbers) return reject("wrong_numbers", answer.start);
  return hitsTarget ? accept(answer.end) : reject("wrong_answer", answer.start);
}

/**
 * The answer may be an equation, as in `(19 - 13) + 6 = 6 + 6 = 12`. One side must use the numbers, and every
 * side must equal the target, so that `=` cannot join several guesses.
 */
export function judgeEquation(problem: CountdownProblem, answer: Answer): Verdict {
  const tokens = tokenize(answer.text);
  const parser = new ExpressionParser(tokens, problem.numbers.length);
  let usesNumbers = false;
  let hitsTarget = true;
  do {
    const value = parser.expression();
    if (value === undefined) return faultAt(answer, parser.fault, parser.index);
    usesNumbers ||= usesAll(problem.numbers, parser.operands);
    hitsTarget &&= equalsWhole(value, problem.target);
  } while (tokens[parser.index++] === "=" && parser.index < tokens.length);

  // An `=` with nothing after it claims nothing.
  if (parser.index <= tokens.length && tokens[parser.index - 1] !== "=") {
    const offset = offsetOfToken(answer.text, parser.index - 1);
    const reason = SECOND_ANSWER.test(answer.text.slice(offset)) ? "several_answers" : "bad_format";
    return reject(reason, answer.start + offset);
  }
  return verdictOn(answer, usesNumbers, hitsTarget);
}

export function judgeExpression(problem: CountdownProblem, answer: Answer): Verdict {
  const operands: number[] = [];
  const value = wholeValue(answer.text, operands);
  if (value === undefined || operands.length > problem.numbers.length) return judgeEquation(problem, answer);
  return verdictOn(answer, usesAll(problem.numbers, operands), value === problem.target);
}

export function scoreExpression(
  problem: CountdownProblem,
  completion: string,
  options: ScoreOptions,
): Verdict {
  return judgeAnswer(completion, options, FORMAT, (answer) => judgeExpression(problem, answer));
}
