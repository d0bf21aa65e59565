// Prompt:   [GOAL] 12 [BUDGET] 19 [STATE] 6 13 19 [STEP]
// Solution: 19 - 13 [EVAL] 6 6 [STATE] 6 6 [STEP] 6 + 6 [EVAL] 12 [RES] VALID [END]

import { defineSearchFamily } from "@crosstrain/dfs";
import { answerView } from "./answer-view.ts";
import { BASELINES } from "./baselines.ts";
import {
  capacity,
  checkProblemSettings,
  generateProblem,
  LADDER,
  LEVEL_SETTINGS,
  PROBLEM_SETTINGS,
  type ProblemSettings,
} from "./generate.ts";
import { solvesHeldOut } from "./held-out.ts";
import { operatorLabel, OPERATORS, type Values } from "./moves.ts";
import {
  canonical,
  type CountdownProblem,
  countdownProblem,
  levelOf,
  PROBLEM_KIND,
  readNumber,
  readNumbers,
  readProblem,
  startOf,
} from "./problem.ts";
import { CountdownRules } from "./rules.ts";
import { snippets } from "./snippets.ts";
import { CountdownSpace, valueCaps } from "./space.ts";
import { checkSettings, retryWithoutCap } from "./trace-limits.ts";

export const countdownSearch = defineSearchFamily<CountdownProblem, Values, ProblemSettings>({
  name: PROBLEM_KIND,
  ability: "math",
  defaultBudget: 19,
  settings: PROBLEM_SETTINGS,
  levels: LEVEL_SETTINGS,
  ladder: LADDER,
  checkSettings: checkProblemSettings,
  generate: generateProblem,
  capacity,
  levelOf,
  size: ({ numbers }) => numbers.length,
  vocabulary: ({ maxValue }) => [
    ...Array.from({ length: maxValue + 1 }, (_, value) => `${value}`),
    ...OPERATORS,
  ],

  startOf,
  problemAt: ({ goal, state }) => countdownProblem({ numbers: readNumbers(state), target: readNumber(goal) }),
  canonical,
  truth: {
    example: { numbers: [6, 13, 19], target: 12 },
    write: ({ numbers, target }) => ({ numbers, target }),
    read: readProblem,
  },

  space: (problem, random, { maxValue }) =>
    new CountdownSpace(problem, random, valueCaps(problem, maxValue)[0]!),
  rules: (problem) => new CountdownRules(problem),
  stepKinds: {
    stepLabel: (step) => operatorLabel(step.split(/\s+/)[1] ?? ""),
    isLeaf: (state) => !/\s/.test(state),
  },
  baselines: BASELINES,
  answer: answerView,
  trace: {
    checkSettings,
    retry: retryWithoutCap,
    mayTrainOn: (text, problem) => !solvesHeldOut(text, problem),
  },
  snippet: snippets,
});

export const [countdownTrace, countdownAnswer] = countdownSearch.tasks;
