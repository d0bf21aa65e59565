/** The parts of a spec that the stages of `crosstrain_trainer.open_models` share. */
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { writeAtomic } from "@crosstrain/files";
import type { StudyData } from "../data/study-data.ts";
import type { PythonJob, PythonModule } from "./python-stage.ts";
import type { StageJob } from "./stage-kind.ts";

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

/** What sampling and grading need, in a study or outside one. */
export interface SamplingJob extends PythonJob {
  seed: number;
  data: Pick<StudyData, "home" | "ownTasks" | "catalog">;
}

/** Writes a stage's rows into a folder, and gives the keys of its spec that name both. */
export async function rowKeys(folder: string, rows: readonly ProblemRow[]): Promise<object> {
  const file = join(folder, "rows.jsonl");
  await writeAtomic(
    file,
    rows.map((row) => `${JSON.stringify(row)}\n`),
  );
  return { formatVersion: 1, out: folder, rows: file };
}

/** As `rowKeys`, with the keys that say how to grade the rows. */
export async function gradingKeys(
  folder: string,
  rows: readonly ProblemRow[],
  data: Pick<StudyData, "ownTasks" | "home">,
): Promise<object> {
  const rewards = [...data.ownTasks].map(([task, { reward }]) => ({ task, function: reward }));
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
  return { ...model, seed, device: machine.device, threads: machine.threads };
}
