// Prompt:   Using the numbers [6, 13, 19], write an expression that equals 12. …
// Solution: 19 - 13 = 6
//           6 + 6 = 12
//           <answer>(19 - 13) + 6</answer>

import { InputError, quote, type Random, type Unsolved } from "@crosstrain/core";
import type { AnswerView } from "@crosstrain/dfs";
import { solveWithFractions } from "./fractions.ts";
import type { ProblemSettings } from "./generate.ts";
import { applyMove, operatorLabel, type Values } from "./moves.ts";
import { type CountdownProblem, countdownProblem, readNumber } from "./problem.ts";
import { scoreExpression } from "./score-answer.ts";
import { CountdownSpace, valueCaps } from "./space.ts";
import { showExpression, showWorking, type Term, termOfMoves } from "./term.ts";

// No wording has a digit or a square bracket of its own, and none shows an answer that an echo could earn.
const QUESTIONS: readonly ((numbers: string, target: number) => string)[] = [
  (numbers, target) =>
    `Using the numbers ${numbers}, write an expression that equals ${target}. Use each number exactly once, with +, -, *, / and parentheses.`,
  (numbers, target) =>
    `Make ${target} from the numbers ${numbers}. You may add, subtract, multiply and divide, and every number must be used exactly once.`,
  (numbers, target) =>
    `The numbers are ${numbers} and the target is ${target}. Combine all the numbers, each exactly once, with +, -, * and / to reach the target.`,
  (numbers, target) =>
    `Find an arithmetic expression whose value is ${target}. It must use each of ${numbers} exactly once, and no operation but +, -, * and /.`,
  (numbers, target) =>
    `How can ${numbers} be combined to give ${target}? Use every number exactly once. Only the four basic operations and parentheses are allowed.`,
];

const REQUESTS = [
  "Think step by step, then give the expression in <answer></answer> tags.",
  "Show your working, and finish with the whole expression inside <answer></answer>.",
  "Put your final expression in <answer></answer>.",
];

function parse(prompt: string): CountdownProblem {
  const [before = "", list, after = "", ...more] = prompt.split(/\[([^[\]]*)\]/);
  const targets = `${before} ${after}`.match(/-?\d+(?:[.,]\d+)*/g) ?? [];
  if (list === undefined || more.length > 0 || targets.length !== 1) {
    throw new InputError(`Expected one list such as [6, 13, 19] and one target, but found ${quote(prompt)}.`);
  }
  const numbers = list.split(",").map((word) => readNumber(word.trim()));
  return countdownProblem({ numbers, target: readNumber(targets[0]) });
}

/** Prefers whole numbers, and small ones. */
function findTerm(problem: CountdownProblem, random: Random, maxValue: number): Term | Unsolved {
  for (const cap of valueCaps(problem, maxValue)) {
    const space = new CountdownSpace(problem, random, cap);
    const moves: number[] = [];
    for (let values: Values = problem.numbers; ;) {
      const move = space.moves(values).find((move) => space.isSolvable(applyMove(values, move)));
      if (move === undefined) break;
      moves.push(move);
      values = applyMove(values, move);
      if (values.length === 1) return termOfMoves(problem.numbers, () => moves.shift()!);
    }
  }
  return solveWithFractions(problem);
}

const tagged = (term: Term): string => `<answer>${showExpression(term)}</answer>`;

export const answerView: AnswerView<CountdownProblem, Values, ProblemSettings> = {
  guess: ({ space, choose }) => tagged(termOfMoves(space.root, choose)),
  parse,
  prompt: ({ numbers, target }, random) =>
    `${random.pick(QUESTIONS)(`[${numbers.join(", ")}]`, target)} ${random.pick(REQUESTS)}`,
  scorer: (problem) => (completion, options) => scoreExpression(problem, completion, options),
  steps: (_, solution) =>
    Array.from(solution.matchAll(/^\S+ (\S) \S+ = /gm), (line) => operatorLabel(line[1]!)),

  solve(problem, random, { maxValue }) {
    const term = findTerm(problem, random, maxValue);
    return "unsolved" in term ? term : { text: [...showWorking(term), tagged(term)].join("\n") };
  },
};
