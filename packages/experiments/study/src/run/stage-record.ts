/** `record.json` marks a finished stage, and holds all that the results need of it. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@crosstrain/core";
import { checkSchema, complainAt, refuseNewerFormat, writeAtomic } from "@crosstrain/files";
import { studyResultsSchema } from "@crosstrain/results";
import { z } from "zod";

export const RECORD_FILE = "record.json";
export const RECORD_VERSION = 1;

const stageSchema = studyResultsSchema.shape.stages.element;
const scoreSchema = studyResultsSchema.shape.conditions.element.shape.scores.element;

/** A count of rollouts for each problem, in the order of the problem set. */
const byProblem = z.array(z.int().min(0));

const measurementSchema = z.object({
  rollouts: byProblem,
  solved: byProblem,
  /** Absent where it is not known which rollouts met the token limit. */
  cutOff: byProblem.optional(),
  terminated: byProblem.optional(),
  solvedAfterBacktrack: byProblem.optional(),
  /** In place of rollouts, where loss is measured: each problem's surprise, and the length of its solution. */
  bits: z.array(z.number()).optional(),
  bytes: byProblem.optional(),
  /** In place of rollouts, where a user's program did the scoring. */
  reported: z
    .object({
      metric: z.string().optional(),
      minimize: z.boolean().optional(),
      problems: z.array(z.string().nullable()),
      values: z.array(z.number()),
    })
    .optional(),
  probes: z.array(z.object({ name: z.string(), tries: z.int().min(0), right: z.int().min(0) })).optional(),
  reasons: scoreSchema.shape.reasons,
  examples: scoreSchema.shape.examples,
});

export const recordSchema = z.object({
  ...stageSchema.shape.runs.element.shape,
  formatVersion: z.literal(RECORD_VERSION),
  id: z.string(),
  compute: stageSchema.shape.compute,
  settings: stageSchema.shape.settings,
  /** One for each problem set of an evaluation stage. */
  measurements: z.array(measurementSchema),
});

export type Measurement = z.infer<typeof measurementSchema>;
export type StageRecord = z.infer<typeof recordSchema>;

export async function readRecord(folder: string): Promise<StageRecord | undefined> {
  const file = join(folder, RECORD_FILE);
  if (!existsSync(file)) return undefined;
  const text = await readFile(file, "utf8");
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file} is damaged (${messageOf(error)}). Delete it and run again.`);
  }
  refuseNewerFormat(value, RECORD_VERSION, file);
  return checkSchema(recordSchema, value, complainAt(file));
}

export function writeRecord(folder: string, record: StageRecord): Promise<void> {
  return writeAtomic(join(folder, RECORD_FILE), `${JSON.stringify(record)}\n`);
}
