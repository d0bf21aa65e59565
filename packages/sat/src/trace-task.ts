// Prompt:   [GOAL] T [BUDGET] 12 [STATE] !v2 | !v3 | !v4 & !v2 | !v3 | v4 & v1 | !v3 | v4 [STEP]
// Solution: v3 F [EVAL] T [RES] VALID [END]

import {
  InputError,
  quote,
  type SettingsFault,
  type Solution,
  type Task,
  type Unsolved,
} from "@crosstrain/core";
import {
  DEFAULT_MAX_TOKENS,
  directTraceTokens,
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
import { readFormula, showLiteral } from "./formula.ts";
import {
  checkProblemSettings,
  generateProblem,
  levelsWith,
  PROBLEM_SETTINGS,
  type ProblemSettings,
} from "./generate.ts";
import { canonical, DEFAULT_BUDGET, readPosedClauses, type SatProblem, satProblem } from "./problem.ts";
import { isSatisfiable } from "./satisfiable.ts";
import { solveFormula } from "./solver.ts";
import { SatSpace } from "./space.ts";
import { SHARED_BY_VIEWS } from "./view.ts";

export type SatTraceSettings = ProblemSettings & TraceSettings;

export const TRACE_DEFAULTS: TraceSettings = {
  budget: [DEFAULT_BUDGET, DEFAULT_BUDGET],
  maxTokens: DEFAULT_MAX_TOKENS,
};

export const ASSIGN_LABEL = "step:assign";

export function checkGoal(goal: string): void {
  if (goal !== "T") throw new InputError(`The goal of a formula is T, but found ${quote(goal)}.`);
}

function promptOf(problem: SatProblem): string {
  return tracePrompt("T", problem.budget ?? DEFAULT_BUDGET, canonical(problem));
}

export function stepsOf(text: string): string[] {
  return traceSteps(text, {
    stepLabel: () => ASSIGN_LABEL,
    isLeaf: (state) => state === "T" || state === "F",
  });
}

export function vocabulary({ variables, budget }: SatTraceSettings): string[] {
  const literals = Array.from({ length: variables[1] }, (_, index) => [index + 1, -index - 1]).flat();
  return [...traceVocabulary(budget[1]), "T", "F", "&", "|", ...literals.map(showLiteral)];
}

/** The words of a generated formula: three literals and three operators to a clause, less the last. */
const formulaWords = (clauses: number): number => 6 * clauses - 1;

export function checkSettings(settings: SatTraceSettings): SettingsFault | undefined {
  const clauses = settings.clauses[1];
  const needed = directTraceTokens(2, [formulaWords(clauses)]);
  if (settings.maxTokens >= needed) return checkProblemSettings(settings);
  const message = `A trace of ${clauses} clauses needs at least ${needed} tokens. Raise maxTokens, or lower clauses.`;
  return { key: "maxTokens", message };
}

/** Whether the way to the goal, with no dead branch, is short enough. At the default settings it always is. */
function fits({ clauses }: SatProblem, { variables, maxTokens }: SatTraceSettings): boolean {
  const longest = Array<number>(variables[1]).fill(formulaWords(clauses.length));
  if (directTraceTokens(2, longest) <= maxTokens) return true;
  return "text" in teach(new SatSpace(clauses), { budget: 0, maxTokens });
}

function solve({ clauses, budget = DEFAULT_BUDGET }: SatProblem, maxTokens: number): Solution | Unsolved {
  const words = clauses.reduce((sum, clause) => sum + 2 * clause.length, -1);
  if (directTraceTokens(2, [words]) <= maxTokens && isSatisfiable(clauses)) {
    const result = teach(new SatSpace(clauses), { budget, maxTokens });
    return "text" in result ? result : { unsolved: "too_large" };
  }
  const result = solveFormula(clauses);
  return "unsolved" in result ? result : { unsolved: "too_large" };
}

export const satTrace: Task<SatProblem, SatTraceSettings> & TraceScorer = {
  ...traceScorer({
    taskId: "sat/trace",
    example: '{"clauses":[[-2,-3,-4],[1,-3,4]],"budget":12}',
    read(json) {
      const clauses = readPosedClauses(json);
      return typeof clauses === "string" ? clauses : new SatSpace(clauses);
    },
  }),
  ...SHARED_BY_VIEWS,
  settings: { ...PROBLEM_SETTINGS, ...TRACE_SETTINGS },
  levels: levelsWith(TRACE_DEFAULTS),
  baselines: baselinesFor(singleTry),
  checkSettings,
  vocabulary,
  prompt: promptOf,
  groundTruth: ({ clauses, budget = DEFAULT_BUDGET }) => JSON.stringify({ clauses, budget }),
  solve: (problem, _, settings) => solve(problem, settings.maxTokens),
  steps: (problem, solution) => stepsOf(`${promptOf(problem)} ${solution}`),

  generate(random, settings) {
    const problem = generateProblem(random, settings);
    if (!problem || !fits(problem, settings)) return undefined;
    // The budget is drawn last, so that both views draw the same problem.
    return { clauses: problem.clauses, budget: random.within(settings.budget) };
  },

  parse(prompt) {
    const { goal, budget, state } = readTracePrompt(prompt);
    checkGoal(goal);
    return satProblem({ clauses: readFormula(state), budget });
  },
};
