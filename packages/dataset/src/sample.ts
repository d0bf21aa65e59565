import { type Level, LEVELS, type ProblemRow, type Split, SPLITS, type Task } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import { findTask } from "@crosstrain/rewards";
import { z } from "zod";
import { drawProblems, splitState } from "./draw.ts";
import { seedSchema } from "./recipe-schema.ts";
import { resolveSettings } from "./settings.ts";

export interface SampleOptions {
  task: string;
  /** Default 1. */
  count?: number;
  /** Default `easy`. */
  level?: Level;
  /** Default `train`. */
  split?: Split;
  /** Default 0. */
  seed?: number;
  /** Changes to the level's settings, as in a recipe. */
  settings?: Record<string, unknown>;
  /** Tasks of your own. */
  tasks?: readonly Task[];
}

const optionsSchema = z.object({
  count: z.int().min(0).default(1),
  level: z.enum(LEVELS).default("easy"),
  split: z.enum(SPLITS).default("train"),
  seed: seedSchema.default(0),
});

/** The rows that a recipe would write for the same task, level, split, seed and count. */
export function* sampleRows(options: SampleOptions): Generator<ProblemRow> {
  const complain = complainAt("sample");
  const { count, level, split, seed } = checkSchema(optionsSchema, options, complain);
  const task = findTask(options.task, options.tasks);
  const settings = resolveSettings(task, level, options.settings ?? {}, complain);
  const request = { level, settings, rows: count, origin: `The sample of ${task.id}` };
  for (const { row } of drawProblems(task, request, splitState(seed, split, count))) yield row as ProblemRow;
}
