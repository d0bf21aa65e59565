/** `{ kind: grpo, train: [comp-easy, gcd-easy], steps: 100 }` */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Complain } from "@crosstrain/files";
import { signalWarnings } from "./curves.ts";
import { without } from "../plan/fingerprint.ts";
import { grpoSchema, type GrpoSettings } from "./grpo-settings.ts";
import {
  ADAPTER_FOLDER,
  BASE_FILE,
  gradingKeys,
  modelKeys,
  OPEN_MODELS,
  openModelEngine,
} from "./open-model-engine.ts";
import { runPythonStage, specFault } from "./python-stage.ts";
import type { StageKind } from "./stage-kind.ts";
import { trainingRows } from "../data/training-rows.ts";

/** A stage that ran out of memory must find its checkpoint after these have changed. */
const INCIDENTAL_KEYS = ["microBatch", "checkpointSteps", "vllm", "vllmMemoryShare"];

function checkBatch({ prompts, samples, microBatch }: GrpoSettings, ranks: number, complain: Complain): void {
  if ((prompts * samples) % (microBatch * ranks) === 0) return;
  throw complain(
    [],
    `has ${prompts * samples} rollouts a step (prompts × samples), which do not divide into microBatch ${microBatch} ` +
      `on ${ranks} process(es). Make that product a multiple of ${microBatch * ranks}, or change microBatch.`,
  );
}

export function describeGrpo(settings: GrpoSettings): Record<string, unknown> {
  return {
    ...settings,
    train: Object.fromEntries(settings.train.map(({ config, weight }) => [config, weight])),
  };
}

export const grpoStage: StageKind<GrpoSettings> = {
  role: "training",
  engine: openModelEngine,
  revision: 1,
  schema: grpoSchema,
  modelFiles: [join(ADAPTER_FOLDER, "adapter_model.safetensors")],
  identity: (settings) => without(INCIDENTAL_KEYS, settings),
  uses: ({ train }) =>
    train.map(({ config }) => ({ key: ["train"], config, split: "train", holds: "prompts" })),
  conflict: ({ loraRank, loraAlpha }, earlier) =>
    loraRank === earlier.loraRank && loraAlpha === earlier.loraAlpha
      ? undefined
      : "it goes on with that stage's adapter, so give both the same loraRank and loraAlpha.",
  async check(settings, machine, complain, data) {
    checkBatch(settings, machine.ranks, complain);
    const folder = await mkdtemp(join(tmpdir(), "crosstrain-"));
    try {
      const firstOfEach = settings.train.map(({ config }) => ({
        config,
        split: "train" as const,
        problems: 1,
      }));
      const grading = await gradingKeys(folder, await data.select(firstOfEach), data);
      const spec = { stage: "grpo", ...without(["train"], settings), ...grading, base: BASE_FILE, seed: 0 };
      const fault = await specFault(OPEN_MODELS, spec, machine);
      if (fault) throw complain([], `cannot run. ${fault}`);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  },
  async run(job) {
    const { settings, data, folder, seed } = job;
    const grading = await gradingKeys(folder, await trainingRows(settings, data, seed), data);
    const spec = { stage: "grpo", ...without(["train"], settings), ...grading, ...modelKeys(job) };
    const outcome = await runPythonStage(OPEN_MODELS, spec, job, { distributed: true });
    await rm(join(folder, "checkpoints"), { recursive: true, force: true });
    return { ...outcome, settings: describeGrpo(settings), warnings: signalWarnings(outcome.curves) };
  },
};
