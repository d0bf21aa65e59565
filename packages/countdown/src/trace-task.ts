// Prompt:   [GOAL] 12 [BUDGET] 19 [STATE] 6 13 19 [STEP]
// Solution: 19 - 13 [EVAL] 6 6 [STATE] 6 6 [STEP] 6 + 6 [EVAL] 12 [RES] VALID [END]

import type { SettingsFault, Task } from "@crosstrain/core";
import {
  DEFAULT_MAX_TOKENS,
  directTraceTokens,
  type Posed,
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
import { solveWithFractions } from "./fractions.ts";
import {
  checkProblemSettings,
  generateProblem,
  levelsWith,
  PROBLEM_SETTINGS,
  type ProblemSettings,
} from "./generate.ts";
import { operatorLabel, OPERATORS } from "./moves.ts";
import {
  type CountdownProblem,
  countdownProblem,
  DEFAULT_BUDGET,
  readNumber,
  readProblem,
  showValues,
} from "./problem.ts";
import { CountdownRules } from "./rules.ts";
import { CountdownSpace, mayOverflow, valueCaps } from "./space.ts";
import { SHARED_BY_VIEWS } from "./view.ts";

export type CountdownTraceSettings = ProblemSettings & TraceSettings;

export const TRACE_DEFAULTS: TraceSettings = {
  budget: [DEFAULT_BUDGET, DEFAULT_BUDGET],
  maxTokens: DEFAULT_MAX_TOKENS,
};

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

export const countdownTrace: Task<CountdownProblem, CountdownTraceSettings> & TraceScorer = {
  ...traceScorer({
    taskId: "countdown/trace",
    example: '{"numbers":[6,13,19],"target":12,"budget":19}',
    read(json) {
      const problem = readProblem(json);
      return typeof problem === "string" ? problem : new CountdownRules(problem);
    },
  }),
  ...SHARED_BY_VIEWS,
  settings: { ...PROBLEM_SETTINGS, ...TRACE_SETTINGS },
  levels: levelsWith(TRACE_DEFAULTS),
  baselines: baselinesFor((problem, choose, random) =>
    singleTry(new CountdownSpace(problem, random, Number.MAX_SAFE_INTEGER), choose),
  ),
  checkSettings,
  vocabulary,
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
    if (gaveUp || mayOverflow(problem)) return { unsolved: "too_large" };
    const found = solveWithFractions(problem);
    return "unsolved" in found ? found : { unsolved: "needs_fractions" };
  },
};
