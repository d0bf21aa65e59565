import { type CorpusSource, type Random, type Range, splitOf } from "@crosstrain/core";
import {
  checkSnippet,
  checkTrace,
  descend,
  readOpening,
  readPosed,
  SNIPPET_SETTINGS,
  type SnippetSettings,
  writeSnippet,
} from "@crosstrain/dfs";
import { drawNumbers, levelsWith, PROBLEM_SETTINGS, type ProblemSettings } from "./generate.ts";
import { listMoves, type Values } from "./moves.ts";
import { type CountdownProblem, countdownProblem, idOf, readNumber } from "./problem.ts";
import { CountdownRules } from "./rules.ts";
import { CountdownSpace } from "./space.ts";
import {
  checkSettings,
  countdownTrace,
  type CountdownTraceSettings,
  problemPosed,
  promptOf,
  readNumbers,
  stepsOf,
  TRACE_DEFAULTS,
  vocabulary,
} from "./trace-task.ts";

const STATE = "[STATE] ";

/**
 * On its way to a target, a text of four or more numbers solves problems of three or more. A training text may
 * not solve a held-out one. The way to the end runs through the last state of each size.
 */
function solvesHeldOut(text: string, { numbers, target }: CountdownProblem): boolean {
  if (numbers.length <= 3 || splitOf(idOf({ numbers, target })) !== "train") return false;
  let size = 3;
  for (let at = text.length; size < numbers.length;) {
    at = text.lastIndexOf(STATE, at - 1);
    const state = readNumbers(text.slice(at + STATE.length, text.indexOf(" [", at)));
    if (state.length < size) continue;
    if (splitOf(idOf({ numbers: state, target })) !== "train") return true;
    size++;
  }
  return false;
}

export const traceSource: CorpusSource<CountdownTraceSettings> = {
  id: countdownTrace.id,
  settings: countdownTrace.settings,
  levels: countdownTrace.levels,
  checkSettings,
  vocabulary,
  steps: stepsOf,

  draw(random, settings) {
    const problem = countdownTrace.generate(random, settings);
    if (!problem) return undefined;
    const solution = countdownTrace.solve(problem, random, settings);
    if ("unsolved" in solution) return undefined;
    const text = `${promptOf(problem)} ${solution.text}`;
    if (solvesHeldOut(text, problem)) return undefined;
    return { text, ids: [idOf(problem)], shortened: solution.shortened };
  },

  check(text) {
    const posed = readPosed(text);
    const problem = problemPosed(posed);
    checkTrace({ rules: new CountdownRules(problem), budget: posed.budget }, text);
    return [idOf(problem)];
  },
};

/** A snippet gives away the problem whose target is its last value, and its header poses another. */
function snippetIds(numbers: Values, last: number, goal: number | undefined): string[] {
  const targets = goal === undefined || goal === last ? [last] : [last, goal];
  return targets.map((target) => idOf({ numbers, target }));
}

/** One goal in twenty suits a held-out snippet, so these tries nearly always find one if one exists. */
const GOAL_TRIES = 200;

function drawGoal(random: Random, numbers: Values, last: number, targets: Range): number | undefined {
  const split = splitOf(idOf({ numbers, target: last }));
  for (let tries = 0; tries < GOAL_TRIES; tries++) {
    const target = random.within(targets);
    if (splitOf(idOf({ numbers, target })) === split) return target;
  }
  return undefined;
}

export const snippetSource: CorpusSource<ProblemSettings & SnippetSettings> = {
  id: "countdown/snippet",
  settings: { ...PROBLEM_SETTINGS, ...SNIPPET_SETTINGS },
  levels: levelsWith({ ...TRACE_DEFAULTS, headerShare: 0 }),
  checkSettings,
  vocabulary,
  steps: stepsOf,

  draw(random, settings) {
    const { maxValue, maxTokens } = settings;
    const numbers = drawNumbers(random, settings);
    // The moves never look at the target.
    const space = new CountdownSpace({ numbers, target: 0 }, random, maxValue);
    const descent = descend(space, (values) => random.pick(listMoves(values, maxValue)));
    const last = descent.leaf[0]!;

    const hasHeader = random.chance(settings.headerShare);
    const goal = hasHeader ? drawGoal(random, numbers, last, settings.target) : undefined;
    if (hasHeader && goal === undefined) return undefined;
    const header = hasHeader ? { goal: `${goal}`, budget: random.within(settings.budget) } : undefined;
    const text = writeSnippet(space, descent, { header, maxTokens });
    if (text === undefined || solvesHeldOut(text, { numbers, target: last })) return undefined;
    return { text, ids: snippetIds(numbers, last, goal) };
  },

  check(text) {
    const opening = readOpening(text);
    const goal = opening.header && readNumber(opening.header.goal);
    const problem = countdownProblem({ numbers: readNumbers(opening.state), target: goal ?? 0 });
    const leaf = checkSnippet(new CountdownRules(problem), text, opening);
    return snippetIds(problem.numbers, Number(leaf[0]), goal);
  },
};
