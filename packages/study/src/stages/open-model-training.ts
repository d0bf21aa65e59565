/** What the `grpo` and `sft` stages share: each trains the condition's one LoRA adapter on a mix of tasks. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Complain } from "@crosstrain/files";
import { without } from "../plan/fingerprint.ts";
import type { SftSettings } from "./grpo-settings.ts";
import { adapterCost } from "./open-model-cost.ts";
import { openModelEngine } from "./open-model-engine.ts";
import { ADAPTER_FOLDER, modelAfter, modelKeys, OPEN_MODELS } from "./open-model-spec.ts";
import { runPythonStage } from "./python-stage.ts";
import type { StageJob, StageKind, StageOutcome } from "./stage-kind.ts";

/** GRPO's keys include all of fine-tuning's. */
type AdapterSettings = SftSettings;

/** A stage that ran out of memory must find its checkpoint after these have changed. */
export const INCIDENTAL_KEYS = ["microBatch", "checkpointSteps"];

function adapterConflict(settings: AdapterSettings, earlier: Partial<AdapterSettings>): string | undefined {
  return settings.loraRank === earlier.loraRank && settings.loraAlpha === earlier.loraAlpha
    ? undefined
    : "it goes on with that stage's adapter, so give both the same loraRank and loraAlpha.";
}

export const ADAPTER_STAGE = {
  role: "training",
  engine: openModelEngine,
  modelFiles: [join(ADAPTER_FOLDER, "adapter_model.safetensors")],
  uses: ({ train }: AdapterSettings) =>
    train.map(({ config }) => ({ key: ["train"], config, split: "train", holds: "prompts" })),
  conflict: adapterConflict,
  cost: adapterCost,
} satisfies Partial<StageKind<AdapterSettings>>;

/** `step` is how many sequences a step has, and what they are. `earlier` is as `StageKind.check` has it. */
export function checkAdapterStage(
  settings: AdapterSettings,
  step: { count: number; words: string },
  { ranks, earlier }: { ranks: number; earlier: unknown[] },
  complain: Complain,
): void {
  const conflict = earlier.length > 1 && adapterConflict(settings, earlier.at(-1) as AdapterSettings);
  if (conflict) throw complain([], `cannot follow the stage before it: ${conflict}`);
  const { microBatch } = settings;
  if (step.count % (microBatch * ranks) === 0) return;
  throw complain(
    [],
    `has ${step.count} ${step.words}, which do not divide into microBatch ${microBatch} on ${ranks} ` +
      `process(es). Make that a multiple of ${microBatch * ranks}, or change microBatch.`,
  );
}

/** The settings as results show them. */
export function describeAdapterStage(settings: AdapterSettings): Record<string, unknown> {
  return {
    ...settings,
    train: Object.fromEntries(settings.train.map(({ config, weight }) => [config, weight])),
  };
}

/** `keys` are the spec's beside the settings and the model. */
export async function trainAdapter(job: StageJob<AdapterSettings>, keys: object): Promise<StageOutcome> {
  const spec = {
    ...keys,
    ...without(["train", "adaptive"], job.settings),
    ...modelKeys(modelAfter(job.earlier), job),
  };
  const outcome = await runPythonStage(OPEN_MODELS, spec, job, { distributed: true });
  await rm(join(job.folder, "checkpoints"), { recursive: true, force: true });
  return { ...outcome, settings: describeAdapterStage(job.settings) };
}
