/** Grades completions that were written elsewhere. Only a user's own reward needs Python. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import { score } from "@crosstrain/rewards";
import type { SamplingSettings } from "../open-models/grpo-settings.ts";
import { gradingKeys, OPEN_MODELS, ROLLOUTS_FILE, type SamplingJob } from "../open-models/open-model-spec.ts";
import { type PythonModule, runPythonStage } from "../process/python-stage.ts";

export const COMPLETIONS_FILE = "completions.jsonl";

/** Grading loads no PyTorch. */
export const GRADER: PythonModule = { name: OPEN_MODELS.name, environment: "grader" };

export interface Completion {
  /** Its problem's place among the rows. */
  row: number;
  sample: number;
  completion: string;
  tokens?: number;
  finish_reason?: string;
}

export const asLine = (value: object): string => `${JSON.stringify({ formatVersion: 1, ...value })}\n`;

/** As opposed to a task or a scorer of the catalog. */
export function hasOwnReward(source: string, { scorers, catalog }: SamplingJob["data"]): boolean {
  return scorers.has(source) && !catalog.has(scorers.get(source)!);
}

/** Writes `rollouts.jsonl` in the job's folder. */
export async function gradeCompletions(
  job: SamplingJob,
  rows: ProblemRow[],
  completions: Completion[],
  { lenient, strict, terminationBonus }: Pick<SamplingSettings, "lenient" | "strict" | "terminationBonus">,
): Promise<void> {
  const options = { lenient, strict, terminationBonus };
  const scorerOf = (source: string): string => job.data.scorers.get(source) ?? source;
  if (rows.some(({ data_source }) => hasOwnReward(data_source, job.data))) {
    await writeAtomic(join(job.folder, COMPLETIONS_FILE), completions.map(asLine));
    // Python takes a folder with a result for finished, though another reward may have made it.
    await rm(join(job.folder, "result.json"), { force: true });
    const grading = await gradingKeys(job.folder, rows, job.data);
    const spec = { stage: "grade", ...options, ...grading, completions: COMPLETIONS_FILE };
    await runPythonStage(GRADER, spec, job, { distributed: false });
    return;
  }
  const lines = completions.map(({ row, sample, completion, tokens, finish_reason }) => {
    const { data_source, reward_model, extra_info } = rows[row]!;
    const { ground_truth } = reward_model;
    const verdict = score(scorerOf(data_source), ground_truth, completion, {
      ...options,
      catalog: job.data.catalog,
    });
    const { id, level } = extra_info;
    return asLine({
      data_source,
      ground_truth,
      completion,
      sample,
      ...verdict,
      id,
      level,
      tokens,
      finish_reason,
    });
  });
  await writeAtomic(join(job.folder, ROLLOUTS_FILE), lines);
}
