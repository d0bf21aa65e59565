/** The small GPT-2 of packages/trainer. Its options pass through as they are, and it checks them itself. */
import { join, relative } from "node:path";
import type { Split } from "@crosstrain/core";
import type { Complain } from "@crosstrain/files";
import { without } from "../plan/fingerprint.ts";
import type { Machine } from "../run/machine.ts";
import { type PythonModule, runPythonStage, specFault } from "./python-stage.ts";
import { readOwnLines } from "../run/run-folder.ts";
import type { Decoding, Engine, GradedRollout, StageJob, StageOutcome } from "./stage-kind.ts";

export const GPT2_WEIGHTS = "model.safetensors";

const TRAINER: PythonModule = { environment: "trainer", name: "crosstrain_trainer" };

/** Keys of the trainer's spec that the runner fills in. */
const RUNNER_KEYS = [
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
  "problems",
];

/** A stage that ran out of memory must find its checkpoint after these have changed. */
const INCIDENTAL_KEYS = ["checkpointSeconds", "compile", "microBatchTokens"];

type TrainerStage = "pretrain" | "rl" | "evaluate";
type Options = Record<string, unknown>;

/** Stand-ins for the files, which a check does not open. */
const SOME_INPUTS: Record<TrainerStage, Options> = {
  pretrain: { train: ["rows.arrow"] },
  rl: { from: GPT2_WEIGHTS, train: [{ files: ["rows.arrow"] }] },
  evaluate: { from: GPT2_WEIGHTS, problems: [{ files: ["rows.arrow"] }] },
};

export function withoutIncidentals(settings: { options: Options }): unknown {
  return { ...settings, options: without(INCIDENTAL_KEYS, settings.options) };
}

export async function checkTrainerOptions(
  stage: TrainerStage,
  options: Options,
  machine: Machine,
  complain: Complain,
): Promise<void> {
  const taken = Object.keys(options).find((key) => RUNNER_KEYS.includes(key));
  if (taken) throw complain([taken], "is set by the runner. Remove it.");
  const spec = { formatVersion: 1, stage, out: ".", tokenizer: "tokenizer.json", ...SOME_INPUTS[stage] };
  const fault = await specFault(TRAINER, { ...spec, ...options }, machine);
  if (fault === undefined) return;
  const [, key, rest] = /^([\w.]+) (.*)$/s.exec(fault) ?? [];
  const path = key?.split(".") ?? [];
  throw Object.hasOwn(options, path[0] ?? "")
    ? complain(path, rest!)
    : complain([], `is refused by the trainer: ${fault}`);
}

/** Relative, so that a study's folder can move between attempts. */
export function arrowFiles({ data, folder }: StageJob<unknown>, config: string, split: Split): string[] {
  return data.dataset.files(config, split, "arrow").map((file) => relative(folder, file));
}

export async function runTrainer(
  stage: TrainerStage,
  options: Options,
  job: StageJob<unknown>,
): Promise<StageOutcome> {
  const parent = job.earlier.at(-1);
  const spec = {
    formatVersion: 1,
    stage,
    out: ".",
    tokenizer: relative(job.folder, job.data.dataset.tokenizerFile),
    seed: job.seed,
    device: job.machine.device,
    threads: job.machine.threads,
    ...(parent && { from: relative(job.folder, join(parent.folder, GPT2_WEIGHTS)) }),
    ...options,
  };
  const outcome = await runPythonStage(TRAINER, spec, job, { distributed: stage !== "evaluate" });
  return { ...outcome, settings: without(RUNNER_KEYS, outcome.settings) };
}

/** The trainer always decodes greedily, and samples as well when asked. */
function decodingOptions({ temperature, samples, options }: Decoding): Options {
  return temperature === 0 ? { ...options, samples: 0 } : { ...options, temperature, samples };
}

async function* readRollouts(file: string, mode: string): AsyncGenerator<GradedRollout> {
  for await (const rollout of readOwnLines<GradedRollout & { mode: string }>(file)) {
    if (rollout.mode === mode) yield rollout;
  }
}

export const gpt2Engine: Engine = {
  name: "gpt2",
  holds: "problems",
  fingerprint: (data) => data.dataset.manifest.tokenizer.sha256,
  identity: withoutIncidentals,
  checkDecoding: (decoding, machine, complain) =>
    checkTrainerOptions("evaluate", decodingOptions(decoding), machine, complain),
  async evaluate(job) {
    const { sets, temperature, samples } = job.settings;
    const problems = sets.map(({ config, split, level, problems: limit }) => ({
      files: arrowFiles(job, config, split),
      levels: level && [level],
      limit,
    }));
    const outcome = await runTrainer("evaluate", { ...decodingOptions(job.settings), problems }, job);
    return {
      outcome: { ...outcome, settings: { ...outcome.settings, temperature, samples } },
      rollouts: readRollouts(join(job.folder, "rollouts.jsonl"), temperature === 0 ? "greedy" : "sampled"),
    };
  },
};
