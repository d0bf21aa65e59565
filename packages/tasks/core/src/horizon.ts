/** A horizon cuts what a train row teaches, as the paper's d_A and d_B do. */
import type { CorpusRow, Cut, ProblemRow } from "./rows.ts";

/** The first so many steps, the steps up to the first that holds a text, or the first so many tokens. */
export type Horizon = { steps: number } | { through: string } | { tokens: number };

/** For a whole row that shares its file with cut ones. */
export const NOT_CUT: Cut = { rest: "", tokens: 0 };

const MOVE = "[STEP]";

/** Where each step ends. A trace's steps are its moves, and any other text's are its lines. */
function stepEnds(text: string, isTrace: boolean): number[] {
  if (!isTrace) return Array.from(text.matchAll(/\S(?:.*\S)?/g), (line) => line.index + line[0].length);
  const ends = Array.from(text.matchAll(/ \[STEP\]/g), ({ index }) => index);
  return [...ends, text.length];
}

function lengthKept(text: string, ends: number[], horizon: Exclude<Horizon, { tokens: number }>): number {
  if ("steps" in horizon) return horizon.steps < ends.length ? ends[horizon.steps - 1]! : text.length;
  const at = text.indexOf(horizon.through);
  const step = at < 0 ? -1 : ends.findIndex((end) => end >= at + horizon.through.trimEnd().length);
  return step < 0 || step === ends.length - 1 ? text.length : ends[step]!;
}

/** Only a trainer knows its model's tokens, so a limit on those is left for it to apply. */
export function cutProblem(row: ProblemRow, horizon: Horizon): ProblemRow {
  const { solution, prompt, horizon: earlier = NOT_CUT } = row;
  if ("tokens" in horizon)
    return { ...row, horizon: { ...earlier, tokens: Math.min(horizon.tokens, earlier.tokens || Infinity) } };
  const isTrace = prompt.at(-1)?.content.endsWith(MOVE) ?? false;
  const kept = lengthKept(solution, stepEnds(solution, isTrace), horizon);
  const rest = solution.slice(kept) + earlier.rest;
  return { ...row, solution: solution.slice(0, kept), horizon: { ...earlier, rest } };
}

/** A corpus's tokens are its words. */
export function cutDocument(row: CorpusRow, horizon: Horizon): CorpusRow {
  const { text, tokens, horizon: earlier = NOT_CUT } = row;
  // What stands before the first move poses the problem.
  const kept =
    "tokens" in horizon
      ? text.split(" ", horizon.tokens).join(" ")
      : text.slice(0, lengthKept(text, stepEnds(text, true).slice(1), horizon));
  return {
    ...row,
    text: kept,
    tokens: Array.from(tokens).slice(0, kept.split(" ").length),
    horizon: { ...earlier, rest: text.slice(kept.length) + earlier.rest },
  };
}

export const isCut = ({ horizon }: ProblemRow | CorpusRow): boolean =>
  horizon !== undefined && (horizon.rest !== "" || horizon.tokens > 0);

/** The solution or the document as it was before any cut. */
export function wholeText(row: ProblemRow | CorpusRow): string {
  const kept = "text" in row ? row.text : row.solution;
  return row.horizon ? kept + row.horizon.rest : kept;
}

/** Why a horizon can do nothing for these rows, none of which it has cut. */
export function idleHorizon(horizon: Horizon): string | undefined {
  return "through" in horizon
    ? `cuts no row: no solution has ${JSON.stringify(horizon.through)} before its last step. Check its spelling.`
    : undefined;
}
