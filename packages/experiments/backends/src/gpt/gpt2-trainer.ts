/** Runs a stage of packages/trainer. Its options pass through as they are, and it checks them itself. */
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { productPath, without } from "@crosstrain/files";
import { type PythonModule, runPythonStage } from "../process/python-stage.ts";
import type { StageJob, StageOutcome } from "../stage-kind.ts";
import type { Gpt2Inputs, Options } from "./gpt2-inputs.ts";

export const GPT2_WEIGHTS = "model.safetensors";

export const TRAINER: PythonModule = {
  environment: "trainer",
  name: "crosstrain_trainer",
  preload: ["crosstrain_trainer.gpt.stage"],
};

/** Keys of the trainer's spec that the runner fills in. */
export const RUNNER_KEYS = [
  "formatVersion",
  "stage",
  "out",
  "tokenizer",
  "seed",
  "device",
  "threads",
  "from",
  "train",
  "validation",
  "validationNames",
  "problems",
  "probes",
  "wording",
  "curricula",
  "rewards",
  "rewardFolder",
  "maxContext",
  "fitSolutions",
  "metric",
];

const INCIDENTAL_KEYS_FILE = "packages/trainer/src/crosstrain_trainer/protocol/incidental_keys.json";

export type TrainerStage = "pretrain" | "sft" | "rl" | "evaluate";

/** A stage that ran out of memory must find its checkpoint after such keys as `microBatchTokens` have changed. */
export function withoutIncidentals(settings: { options: Options }): unknown {
  const incidental = JSON.parse(readFileSync(productPath(INCIDENTAL_KEYS_FILE), "utf8")) as string[];
  const { checkpoint, steps } = settings.options;
  if (checkpoint === "last" || steps === 0) incidental.push("checkpoint");
  return { ...settings, options: without(incidental, settings.options) };
}

export async function runTrainer(
  inputs: Gpt2Inputs,
  stage: TrainerStage,
  options: Options,
  job: StageJob<unknown>,
): Promise<StageOutcome> {
  const parent = job.earlier.at(-1);
  const spec = {
    formatVersion: 1,
    stage,
    out: ".",
    ...inputs.keys(job, job.earlier[0]?.settings ?? job.settings),
    seed: job.seed,
    device: job.machine.device,
    threads: job.machine.threads,
    ...(parent && { from: relative(job.folder, join(parent.folder, GPT2_WEIGHTS)) }),
    ...options,
  };
  const outcome = await runPythonStage(TRAINER, spec, job, { distributed: stage !== "evaluate" });
  return { ...outcome, settings: without(RUNNER_KEYS, outcome.settings) };
}
