import type { CorpusSource } from "@crosstrain/core";
import {
  checkSnippet,
  checkTrace,
  descend,
  readOpening,
  readPosed,
  SNIPPET_SETTINGS,
  type SnippetSettings,
  teach,
  tracePrompt,
  writeSnippet,
} from "@crosstrain/dfs";
import { readFormula } from "./formula.ts";
import { generateProblem, levelsWith, PROBLEM_SETTINGS, type ProblemSettings } from "./generate.ts";
import { idOfFormula } from "./problem.ts";
import { SatSpace } from "./space.ts";
import {
  checkGoal,
  checkSettings,
  satTrace,
  type SatTraceSettings,
  stepsOf,
  TRACE_DEFAULTS,
  vocabulary,
} from "./trace-task.ts";

/** The paper's corpora have none of these. They train the ceiling that a transfer study compares with. */
export const traceSource: CorpusSource<SatTraceSettings> = {
  id: satTrace.id,
  settings: satTrace.settings,
  levels: satTrace.levels,
  checkSettings,
  vocabulary,
  steps: stepsOf,

  draw(random, settings) {
    const problem = generateProblem(random, settings);
    if (!problem) return undefined;
    const space = new SatSpace(problem.clauses);
    const budget = random.within(settings.budget);
    const solution = teach(space, { budget, maxTokens: settings.maxTokens });
    if ("unsolved" in solution) return undefined;
    const text = `${tracePrompt(space.goal, budget, space.root.text)} ${solution.text}`;
    return { text, ids: [idOfFormula(space.root.text)], shortened: solution.shortened };
  },

  check(text) {
    const { state, budget } = readPosed(text);
    const rules = new SatSpace(readFormula(state));
    checkTrace({ rules, budget }, text);
    return [idOfFormula(rules.root.text)];
  },
};

export const snippetSource: CorpusSource<ProblemSettings & SnippetSettings> = {
  id: "sat/snippet",
  settings: { ...PROBLEM_SETTINGS, ...SNIPPET_SETTINGS },
  levels: levelsWith({ ...TRACE_DEFAULTS, headerShare: 0 }),
  checkSettings,
  vocabulary,
  steps: stepsOf,

  draw(random, settings) {
    const problem = generateProblem(random, settings);
    if (!problem) return undefined;
    const space = new SatSpace(problem.clauses);
    // The teacher's variable with either value: a snippet shows how to evaluate, but not how to choose.
    const descent = descend(space, (state) => random.pick(space.moves(state)));
    const hasHeader = random.chance(settings.headerShare);
    const header = hasHeader ? { goal: space.goal, budget: random.within(settings.budget) } : undefined;
    const text = writeSnippet(space, descent, { header, maxTokens: settings.maxTokens });
    return text === undefined ? undefined : { text, ids: [idOfFormula(space.root.text)] };
  },

  check(text) {
    const opening = readOpening(text);
    if (opening.header) checkGoal(opening.header.goal);
    checkSnippet(new SatSpace(readFormula(opening.state)), text, opening);
    return [idOfFormula(opening.state)];
  },
};
