import type { Random } from "./random.ts";
import type { RowLevel, Settings } from "./settings.ts";
import { problemId, type Split } from "./split.ts";
import type { Task, Unsolved } from "./task.ts";

/** What a horizon took from a row. A row that it cut teaches no end of reply. */
export interface Cut {
  /** The text past the horizon, without which the row could be neither rechecked nor tokenized as a whole one is. */
  rest: string;
  /** The most tokens of the solution that a model learns, or 0 for all. */
  tokens: number;
}

/** The one schema that verl reads and TRL passes on. */
export interface ProblemRow {
  data_source: string;
  prompt: { role: string; content: string }[];
  ability: string;
  reward_model: { style: string; ground_truth: string };
  extra_info: { id: string; split: Split; index: number; level: RowLevel; size: number };
  solution: string;
  horizon?: Cut;
}

export interface CorpusRow {
  id: string;
  source: string;
  text: string;
  /** Without the start token, which the trainer adds. */
  tokens: ArrayLike<number>;
  horizon?: Cut;
}

export interface RolloutRow {
  data_source: string;
  ground_truth: string;
  completion: string;
  id?: string;
  level?: string;
}

export function idOf<Problem>(task: Task<Problem>, problem: Problem): string {
  return problemId(task.problemKind, task.canonical(problem));
}

export interface RowContext {
  random: Random;
  settings: Settings;
  split: Split;
  index: number;
  level: RowLevel;
  /** An imported prompt to keep, in place of one in our wording. */
  prompt?: string;
  /** The problem's id, if it is at hand. */
  id?: string;
}

/** Solves and words a problem. */
export function problemRow<Problem>(
  task: Task<Problem>,
  problem: Problem,
  { random, settings, split, index, level, prompt, id }: RowContext,
): { row: ProblemRow; shortened: boolean } | Unsolved {
  const solution = task.solve(problem, random, settings);
  if ("unsolved" in solution) return solution;
  const row: ProblemRow = {
    data_source: task.id,
    prompt: [{ role: "user", content: prompt ?? task.prompt(problem, random) }],
    ability: task.ability,
    reward_model: { style: "rule", ground_truth: task.groundTruth(problem) },
    extra_info: { id: id ?? idOf(task, problem), split, index, level, size: task.size(problem) },
    solution: solution.text,
  };
  return { row, shortened: solution.shortened ?? false };
}
