/** Hugging Face language models, through `crosstrain_trainer.open_models`. */
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { checkSchema, type Complain, writeAtomic } from "@crosstrain/files";
import { without } from "../plan/fingerprint.ts";
import { samplingSchema } from "./grpo-settings.ts";
import { type PythonModule, runPythonStage } from "./python-stage.ts";
import { readOwnLines } from "../run/run-folder.ts";
import type { Decoding, Engine, GradedRollout, StageJob } from "./stage-kind.ts";
import type { StudyData } from "../data/study-data.ts";

export const OPEN_MODELS: PythonModule = { environment: "trl", name: "crosstrain_trainer.open_models" };

export const BASE_FILE = "model.json";
export const ADAPTER_FOLDER = "adapter";
export const ROLLOUTS_FILE = "rollouts.jsonl";

/** Writes a stage's rows into a folder, and gives the keys of its spec that say how to grade them. */
export async function gradingKeys(
  folder: string,
  rows: readonly ProblemRow[],
  data: StudyData,
): Promise<object> {
  const file = join(folder, "rows.jsonl");
  await writeAtomic(
    file,
    rows.map((row) => `${JSON.stringify(row)}\n`),
  );
  const rewards = [...data.ownTasks].map(([task, { reward }]) => ({ task, function: reward }));
  return { formatVersion: 1, out: folder, rows: file, rewards, rewardFolder: data.home };
}

/** The keys of a spec that say which model samples, and where. */
export function modelKeys({ earlier, seed, machine }: StageJob<unknown>): object {
  return {
    base: join(earlier[0]!.folder, BASE_FILE),
    adapter: earlier.length > 1 ? join(earlier.at(-1)!.folder, ADAPTER_FOLDER) : null,
    seed,
    device: machine.device,
    threads: machine.threads,
  };
}

export function checkSampling(options: Decoding["options"], complain: Complain): void {
  checkSchema(samplingSchema, options, complain);
}

export const openModelEngine: Engine = {
  name: "open-model",
  holds: "prompts",
  fingerprint: () => null,
  identity: (settings) => ({ ...settings, options: without(["batch"], settings.options) }),
  checkDecoding: async ({ options }, _machine, complain) => checkSampling(options, complain),
  async evaluate(job) {
    const { sets, temperature, samples, options } = job.settings;
    const settings = { ...samplingSchema.parse(options), temperature, samples };
    const grading = await gradingKeys(job.folder, await job.data.select(sets), job.data);
    const spec = { stage: "evaluate", ...settings, ...grading, ...modelKeys(job) };
    return {
      outcome: { ...(await runPythonStage(OPEN_MODELS, spec, job, { distributed: false })), settings },
      rollouts: readOwnLines<GradedRollout>(join(job.folder, ROLLOUTS_FILE)),
    };
  },
};
