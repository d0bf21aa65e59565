import {
  drawProblems,
  InputError,
  type Level,
  LEVELS,
  levelsAsked,
  type ProblemRow,
  resolveSettings,
  type Split,
  SPLITS,
  splitState,
} from "@crosstrain/core";
import { catalogOf, type CatalogOptions } from "./default-catalog.ts";

export interface SampleOptions extends CatalogOptions {
  task: string;
  /** Default 1. */
  count?: number;
  /** Default `easy`. */
  level?: Level;
  /** A difficulty level from 0, in place of easy or hard. */
  difficulty?: number;
  /** Default `train`. */
  split?: Split;
  /** Default 0. */
  seed?: number;
  /** Changes to the level's settings, as in a recipe. */
  settings?: Record<string, unknown>;
}

function complain(path: readonly string[], message: string): InputError {
  return new InputError(`sample: ${path.join(".") || "the level"} ${message}`);
}

function checkCount(key: string, value: number): void {
  if (Number.isSafeInteger(value) && value >= 0) return;
  throw complain([key], `is ${JSON.stringify(value)}. Give a whole number of 0 or more.`);
}

function checkChoice(key: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value)) return;
  throw complain([key], `is ${JSON.stringify(value)}. Use one of: ${choices.join(", ")}.`);
}

/** The rows that a recipe would write for the same task, level, split, seed and count. */
export function* sampleRows(options: SampleOptions): Generator<ProblemRow> {
  const { count = 1, difficulty, split = "train", seed = 0 } = options;
  checkCount("count", count);
  checkCount("seed", seed);
  if (options.level !== undefined) checkChoice("level", options.level, LEVELS);
  if (difficulty !== undefined) checkCount("difficulty", difficulty);
  checkChoice("split", split, SPLITS);
  const task = catalogOf(options).task(options.task);
  const level = levelsAsked(task, options, complain)[0]!;
  const settings = resolveSettings(task, level, options.settings ?? {}, complain);
  const request = { level, settings, rows: count, origin: `The sample of ${task.id}` };
  for (const { row } of drawProblems(task, request, splitState(seed, split, count))) yield row as ProblemRow;
}
