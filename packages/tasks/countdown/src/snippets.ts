import { type CorpusSource, type Random, type Range, splitOf } from "@crosstrain/core";
import { checkSnippet, descend, readOpening, type SnippetSettings, writeSnippet } from "@crosstrain/dfs";
import { drawNumbers, type ProblemSettings } from "./generate.ts";
import { solvesHeldOut } from "./held-out.ts";
import { listMoves, type Values } from "./moves.ts";
import { countdownProblem, idOf, readNumber, readNumbers } from "./problem.ts";
import { CountdownRules } from "./rules.ts";
import { CountdownSpace } from "./space.ts";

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

/** A descent needs no target, so the numbers are drawn alone and the header's goal comes after. */
export const snippets: Pick<CorpusSource<ProblemSettings & SnippetSettings>, "draw" | "check"> = {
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
