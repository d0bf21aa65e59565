/** The small GPT-2 of packages/trainer. Its options pass through as they are, and it checks them itself. */
import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type Complain, productPath, writeAtomic } from "@crosstrain/files";
import type { StudyData } from "../data/study-data.ts";
import { without } from "../plan/fingerprint.ts";
import type { Machine } from "../run/machine.ts";
import { gpt2EvaluationCost } from "./gpt2-cost.ts";
import { type Gpt2Inputs, inScratch, type Options, type Place, TEXT, TRACES } from "./gpt2-inputs.ts";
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
  "wording",
  "curricula",
  "rewards",
  "rewardFolder",
];

const INCIDENTAL_KEYS_FILE = "packages/trainer/src/crosstrain_trainer/protocol/incidental_keys.json";
const PROBES_FILE = "probes.jsonl";
const REPLIES_FILE = "probe-replies.jsonl";

type TrainerStage = "pretrain" | "sft" | "rl" | "evaluate";

/** Stand-ins for the files, which a check does not open. */
const SOME_INPUTS: Record<TrainerStage, Options> = {
  pretrain: { tokenizer: "tokenizer.json", train: ["rows.arrow"] },
  sft: { train: [{ files: ["rows.arrow"] }] },
  rl: { from: GPT2_WEIGHTS, train: [{ files: ["rows.arrow"] }] },
  evaluate: { from: GPT2_WEIGHTS, problems: [{ files: ["rows.arrow"] }] },
};

/** A stage that ran out of memory must find its checkpoint after such keys as `microBatchTokens` have changed. */
export function withoutIncidentals(settings: { options: Options }): unknown {
  const incidental = JSON.parse(readFileSync(productPath(INCIDENTAL_KEYS_FILE), "utf8")) as string[];
  return { ...settings, options: without(incidental, settings.options) };
}

/** Has the trainer read what a stage will, against the model of its `base`: a `corpus`, `problems` or `solved` ones. */
export function checkTrainerInputs(
  inputs: Gpt2Inputs,
  reads: (place: Place) => Promise<Options>,
  { data, base, machine }: { data: StudyData; base: unknown; machine: Machine },
  complain: Complain,
): Promise<void> {
  return inScratch(data, async (place) => {
    const keys = { ...inputs.keys(place), ...(await inputs.baseKeys(place, base)), ...(await reads(place)) };
    // A launcher's GPUs may be on other machines.
    const device = machine.launcher ? "auto" : machine.device;
    const fault = await specFault(
      TRAINER,
      { formatVersion: 1, stage: "preflight", device, ...keys },
      machine,
    );
    if (fault !== undefined) throw complain([], `cannot run. ${fault}`);
  });
}

export async function checkTrainerOptions(
  stage: TrainerStage,
  options: Options,
  machine: Machine,
  complain: Complain,
): Promise<void> {
  const taken = Object.keys(options).find((key) => RUNNER_KEYS.includes(key));
  if (taken) throw complain([taken], "is set by the runner. Remove it.");
  const spec = { formatVersion: 1, stage, out: ".", ...SOME_INPUTS[stage] };
  const fault = await specFault(TRAINER, { ...spec, device: machine.device, ...options }, machine);
  if (fault === undefined) return;
  const [, key, rest] = /^([\w.]+) (.*)$/s.exec(fault) ?? [];
  const path = key?.split(".") ?? [];
  throw Object.hasOwn(options, path[0] ?? "")
    ? complain(path, rest!)
    : complain([], `is refused by the trainer: ${fault}`);
}

async function problemSets(inputs: Gpt2Inputs, place: Place, sets: ProblemSelection[]): Promise<Options[]> {
  const found = [];
  for (const { config, split, level, problems: limit } of sets)
    found.push({ files: await inputs.files(place, config, split), levels: level && [level], limit });
  return found;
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
    ...inputs.keys(job),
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

function engineOf(inputs: Gpt2Inputs): Omit<Engine, "name" | "fingerprint"> {
  return {
    holds: inputs.holds,
    cost: (settings, data, [base]) => gpt2EvaluationCost(inputs, settings, data, base),
    identity: withoutIncidentals,
    async checkDecoding(decoding, machine, complain, { data, sets, earlier: [base] }) {
      await checkTrainerOptions("evaluate", decodingOptions(decoding), machine, complain);
      const reads = async (place: Place): Promise<Options> => ({
        problems: await problemSets(inputs, place, sets),
        stopTokens: decoding.options.stopTokens,
      });
      await checkTrainerInputs(inputs, reads, { data, base, machine }, complain);
    },
    async evaluate(job) {
      const { sets, temperature, samples } = job.settings;
      if (job.probes?.length) {
        const lines = job.probes.map(
          ({ text, mode, attempt }) => `${JSON.stringify({ text, mode, attempt })}\n`,
        );
        await writeAtomic(join(job.folder, PROBES_FILE), lines.join(""));
      }
      const options = {
        ...inputs.rolloutDefaults(job.data, sets),
        ...decodingOptions(job.settings),
        problems: await problemSets(inputs, job, sets),
        ...(job.probes?.length && { probes: PROBES_FILE }),
      };
      const outcome = await runTrainer(inputs, "evaluate", options, job);
      return {
        outcome: { ...outcome, settings: { ...outcome.settings, temperature, samples } },
        rollouts: readRollouts(join(job.folder, "rollouts.jsonl"), temperature === 0 ? "greedy" : "sampled"),
        replies: await readReplies(join(job.folder, REPLIES_FILE)),
      };
    },
  };
}

export const gpt2Engine: Engine = {
  ...engineOf(TRACES),
  name: "gpt2",
  fingerprint: (data) => data.dataset.manifest.tokenizer.sha256,
};

/** Its vocabulary follows from the rows that its base reads. */
export const textGptEngine: Engine = { ...engineOf(TEXT), name: "small-gpt", fingerprint: () => null };
