/** The small GPT-2 of packages/trainer. Its options pass through as they are, and it checks them itself. */
import { existsSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Split } from "@crosstrain/core";
import { type Complain, productPath, writeAtomic } from "@crosstrain/files";
import type { StudyData } from "../data/study-data.ts";
import { without } from "../plan/fingerprint.ts";
import type { Machine } from "../run/machine.ts";
import { gpt2EvaluationCost } from "./gpt2-cost.ts";
import { type PythonModule, runPythonStage, specFault } from "./python-stage.ts";
import { readOwnLines } from "../run/run-folder.ts";
import type {
  Decoding,
  Engine,
  GradedRollout,
  ProblemSelection,
  StageJob,
  StageOutcome,
} from "./stage-kind.ts";

export const GPT2_WEIGHTS = "model.safetensors";

export const TRAINER: PythonModule = {
  environment: "trainer",
  name: "crosstrain_trainer",
  preload: ["crosstrain_trainer.gpt.stage"],
};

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
  "probes",
];

const INCIDENTAL_KEYS_FILE = "packages/trainer/src/crosstrain_trainer/protocol/incidental_keys.json";
const PROBES_FILE = "probes.jsonl";
const REPLIES_FILE = "probe-replies.jsonl";

type TrainerStage = "pretrain" | "rl" | "evaluate";
type Options = Record<string, unknown>;

export interface Place {
  data: StudyData;
  folder?: string;
}

/** Stand-ins for the files, which a check does not open. */
const SOME_INPUTS: Record<TrainerStage, Options> = {
  pretrain: { train: ["rows.arrow"] },
  rl: { from: GPT2_WEIGHTS, train: [{ files: ["rows.arrow"] }] },
  evaluate: { from: GPT2_WEIGHTS, problems: [{ files: ["rows.arrow"] }] },
};

/** A stage that ran out of memory must find its checkpoint after such keys as `microBatchTokens` have changed. */
export function withoutIncidentals(settings: { options: Options }): unknown {
  const incidental = JSON.parse(readFileSync(productPath(INCIDENTAL_KEYS_FILE), "utf8")) as string[];
  return { ...settings, options: without(incidental, settings.options) };
}

/** The sizes that a condition's base asks for. `earlier` holds the settings of its stages. */
export function baseModel(earlier: unknown[]): unknown {
  return (earlier[0] as { options: Options } | undefined)?.options.model;
}

/** Has the trainer read what a stage will: its tokenizer, and its `corpus` or `problems`, against its `model`. */
export async function checkTrainerInputs(
  inputs: Options,
  data: StudyData,
  machine: Machine,
  complain: Complain,
): Promise<void> {
  const tokenizer = resolve(data.dataset.tokenizerFile);
  const fault = await specFault(
    TRAINER,
    { formatVersion: 1, stage: "preflight", tokenizer, ...inputs },
    machine,
  );
  if (fault !== undefined) throw complain([], `cannot run. ${fault}`);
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
  const fault = await specFault(TRAINER, { ...spec, device: machine.device, ...options }, machine);
  if (fault === undefined) return;
  const [, key, rest] = /^([\w.]+) (.*)$/s.exec(fault) ?? [];
  const path = key?.split(".") ?? [];
  throw Object.hasOwn(options, path[0] ?? "")
    ? complain(path, rest!)
    : complain([], `is refused by the trainer: ${fault}`);
}

/** Relative to a stage's `folder`, so that a study's folder can move between attempts. A check has none. */
export function arrowFiles({ data, folder }: Place, config: string, split: Split): string[] {
  return data.dataset
    .files(config, split, "arrow")
    .map((file) => (folder ? relative(folder, file) : resolve(file)));
}

function problemSets(place: Place, sets: ProblemSelection[]): Options[] {
  return sets.map(({ config, split, level, problems: limit }) => ({
    files: arrowFiles(place, config, split),
    levels: level && [level],
    limit,
  }));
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

/** An evaluation that finished before there were probes has no replies. */
async function readReplies(file: string): Promise<(string | null)[] | undefined> {
  if (!existsSync(file)) return undefined;
  const replies = [];
  for await (const { reply } of readOwnLines<{ reply: string | null }>(file)) replies.push(reply);
  return replies;
}

export const gpt2Engine: Engine = {
  name: "gpt2",
  holds: "problems",
  fingerprint: (data) => data.dataset.manifest.tokenizer.sha256,
  cost: gpt2EvaluationCost,
  identity: withoutIncidentals,
  async checkDecoding(decoding, machine, complain, { data, sets, earlier }) {
    await checkTrainerOptions("evaluate", decodingOptions(decoding), machine, complain);
    const { stopTokens } = decoding.options;
    const inputs = { model: baseModel(earlier), problems: problemSets({ data }, sets), stopTokens };
    await checkTrainerInputs(inputs, data, machine, complain);
  },
  async evaluate(job) {
    const { sets, temperature, samples } = job.settings;
    const inputs = { problems: problemSets(job, sets), ...(job.probes?.length && { probes: PROBES_FILE }) };
    if (job.probes?.length) {
      const lines = job.probes.map(({ text, mode }) => `${JSON.stringify({ text, mode })}\n`);
      await writeAtomic(join(job.folder, PROBES_FILE), lines.join(""));
    }
    const outcome = await runTrainer("evaluate", { ...decodingOptions(job.settings), ...inputs }, job);
    return {
      outcome: { ...outcome, settings: { ...outcome.settings, temperature, samples } },
      rollouts: readRollouts(join(job.folder, "rollouts.jsonl"), temperature === 0 ? "greedy" : "sampled"),
      replies: await readReplies(join(job.folder, REPLIES_FILE)),
    };
  },
};
