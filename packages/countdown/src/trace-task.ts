// Prompt:   [GOAL] 12 [BUDGET] 19 [STATE] 6 13 19 [STEP]
// Solution: 19 - 13 [EVAL] 6 6 [STATE] 6 6 [STEP] 6 + 6 [EVAL] 12 [RES] VALID [END]

import { InputError, quote, type SettingsFault, type Task } from "@crosstrain/core";
import {
  checkBudget,
  DEFAULT_MAX_TOKENS,
  directTraceTokens,
  type Posed,
  readJsonTruth,
  readTracePrompt,
  singleTry,
  teach,
  TRACE_SETTINGS,
  tracePrompt,
  type TraceScorer,
  traceScorer,
  type TraceSettings,
  traceSteps,
  traceVocabulary,
} from "@crosstrain/dfs";
import { baselinesFor } from "./baselines.ts";
import {
  capacity,
  checkProblemSettings,
  generateProblem,
  levelsWith,
  PROBLEM_SETTINGS,
  type ProblemSettings,
} from "./generate.ts";
import { operatorLabel, OPERATORS } from "./moves.ts";
import {
  canonical,
  type CountdownProblem,
  countdownProblem,
  DEFAULT_BUDGET,
  levelOf,
  PROBLEM_KIND,
  showValues,
} from "./problem.ts";
import { CountdownRules } from "./rules.ts";
import { CountdownSpace, mayOverflow, valueCaps } from "./space.ts";

export type CountdownTraceSettings = ProblemSettings & TraceSettings;

export const TRACE_DEFAULTS: TraceSettings = {
  budget: [DEFAULT_BUDGET, DEFAULT_BUDGET],
  maxTokens: DEFAULT_MAX_TOKENS,
};

export function readNumber(word: string): number {
  if (/^\d+$/.test(word)) return Number(word);
  throw new InputError(`Expected a whole number, but found ${quote(word)}.`);
}

export function readNumbers(state: string): number[] {
  return state.split(" ").map(readNumber);
}

export function problemPosed({ goal, budget, state }: Posed): CountdownProblem {
  return countdownProblem({ numbers: readNumbers(state), target: readNumber(goal), budget });
}

export function promptOf({ numbers, target, budget = DEFAULT_BUDGET }: CountdownProblem): string {
  return tracePrompt(`${target}`, budget, showValues(numbers));
}

export function stepsOf(text: string): string[] {
  return traceSteps(text, {
    stepLabel: (step) => operatorLabel(step.split(/\s+/)[1] ?? ""),
    isLeaf: (state) => !/\s/.test(state),
  });
}

export function vocabulary({ maxValue, budget }: CountdownTraceSettings): string[] {
  return [...traceVocabulary(Math.max(maxValue, budget[1])), ...OPERATORS];
}

export function checkSettings(settings: CountdownTraceSettings): SettingsFault | undefined {
  const count = settings.count[1];
  const stateWords = Array.from({ length: count - 1 }, (_, depth) => count - depth);
  const needed = directTraceTokens(3, stateWords);
  if (settings.maxTokens >= needed) return checkProblemSettings(settings);
  const message = `A trace of ${count} numbers needs ${needed} tokens. Raise maxTokens, or lower count.`;
  return { key: "maxTokens", message };
}

const EXAMPLE = '{"numbers":[6,13,19],"target":12,"budget":19}';

export const countdownTrace: Task<CountdownProblem, CountdownTraceSettings> & TraceScorer = {
  ...traceScorer("countdown/trace", (groundTruth) =>
    readJsonTruth(groundTruth, EXAMPLE, (fields) => ({
      rules: new CountdownRules(countdownProblem(fields)),
      budget: checkBudget(fields.budget),
    })),
  ),
  problemKind: PROBLEM_KIND,
  ability: "math",
  settings: { ...PROBLEM_SETTINGS, ...TRACE_SETTINGS },
  levels: levelsWith(TRACE_DEFAULTS),
  baselines: baselinesFor((problem, choose, random) =>
    singleTry(new CountdownSpace(problem, random, Number.MAX_SAFE_INTEGER), choose),
  ),
  checkSettings,
  vocabulary,
  capacity,
  canonical,
  levelOf,
  size: (problem) => problem.numbers.length,
  prompt: promptOf,
  parse: (prompt) => problemPosed(readTracePrompt(prompt)),
  steps: (problem, solution) => stepsOf(`${promptOf(problem)} ${solution}`),

  groundTruth: ({ numbers, target, budget = DEFAULT_BUDGET }) => JSON.stringify({ numbers, target, budget }),

  generate(random, settings) {
    const problem = generateProblem(random, settings);
    // The budget is drawn last, so that both views draw the same problem.
    return (
      problem && { numbers: problem.numbers, target: problem.target, budget: random.within(settings.budget) }
    );
  },

  solve(problem, random, { maxValue, maxTokens }) {
    const limits = { budget: problem.budget ?? DEFAULT_BUDGET, maxTokens };
    let gaveUp = false;
    for (const cap of valueCaps(problem, maxValue)) {
      const space = new CountdownSpace(problem, random, cap);
      const result = teach(space, limits);
      if ("text" in result || result.unsolved === "too_large") return result;
      gaveUp = space.reach.gaveUp;
    }
    return { unsolved: gaveUp || mayOverflow(problem) ? "too_large" : "unsolvable" };
  },
};
