/** The parts of a spec that the stages of `crosstrain_trainer.open_models` share. */
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import type { StageData } from "../stage-data.ts";
import type { PythonJob, PythonModule } from "../process/python-stage.ts";
import type { StageJob } from "../stage-kind.ts";

export const OPEN_MODELS: PythonModule = {
  environment: "trl",
  name: "crosstrain_trainer.open_models",
  preload: [
    "trl.trainer.grpo_trainer",
    "trl.trainer.sft_trainer",
    "transformers.models.llama.modeling_llama",
  ],
};

export const BASE_FILE = "model.json";
export const ADAPTER_FOLDER = "adapter";
export const ROLLOUTS_FILE = "rollouts.jsonl";

/** In a stage's spec and recorded settings. Those without it are from before start tokens and `<think>` were mended. */
export const CHAT_FORMAT = { chatFormat: 2 };

/** What sampling and grading need, in a study or outside one. */
export interface SamplingJob extends PythonJob {
  seed: number;
  data: Pick<StageData, "home" | "scorers" | "catalog">;
}

export async function writeRows(file: string, rows: readonly ProblemRow[]): Promise<string> {
  await writeAtomic(
    file,
    rows.map((row) => `${JSON.stringify(row)}\n`),
  );
  return file;
}

/** Writes a stage's rows into a folder, and gives the keys of its spec that name both. */
export async function rowKeys(folder: string, rows: readonly ProblemRow[]): Promise<object> {
  return { formatVersion: 1, out: folder, rows: await writeRows(join(folder, "rows.jsonl"), rows) };
}

/** As `rowKeys`, with the keys that say how to grade the rows. */
export async function gradingKeys(
  folder: string,
  rows: readonly ProblemRow[],
  data: Pick<StageData, "scorers" | "home">,
): Promise<object> {
  const rewards = [...data.scorers].map(([task, scorer]) => ({ task, function: scorer }));
  return { ...(await rowKeys(folder, rows)), rewards, rewardFolder: data.home };
}

/** A base's `model.json`, and the adapter that goes on it. */
export interface AdaptedModel {
  base: string;
  adapter?: string;
}

export function modelAfter(earlier: StageJob<unknown>["earlier"]): AdaptedModel {
  return {
    base: join(earlier[0]!.folder, BASE_FILE),
    adapter: earlier.length > 1 ? join(earlier.at(-1)!.folder, ADAPTER_FOLDER) : undefined,
  };
}

/** The keys of a spec that say which model runs, and where. */
export function modelKeys(model: AdaptedModel, { seed, machine }: SamplingJob): object {
  return { ...model, ...CHAT_FORMAT, seed, device: machine.device, threads: machine.threads };
}
