/** What the `grpo` and `sft` stages share: each trains the condition's one LoRA adapter on a mix of tasks. */
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { type Complain, readOwnLines, without } from "@crosstrain/files";
import { adaptiveConfigs } from "../adaptive.ts";
import type { Machine } from "../process/machine.ts";
import { runPythonStage } from "../process/python-stage.ts";
import type { StageData } from "../stage-data.ts";
import type { DataUse, StageJob, StageKind, StageOutcome } from "../stage-kind.ts";
import { trainingTurns } from "../training-rows.ts";
import type { SftSettings } from "./grpo-settings.ts";
import { isScoredRow, type Preflight, preflight, unsolvedFault } from "./open-model-check.ts";
import { adapterCost } from "./open-model-cost.ts";
import { previewSources } from "./open-model-description.ts";
import { openModelEngine } from "./open-model-engine.ts";
import {
  ADAPTER_FOLDER,
  CHAT_FORMAT,
  modelAfter,
  modelKeys,
  OPEN_MODELS,
  writeRows,
} from "./open-model-spec.ts";

/** GRPO's keys include all of fine-tuning's. */
type AdapterSettings = SftSettings;

const VALIDATION_PROBLEMS = 200;
const VALIDATIONS = 10;
const VALIDATION_KEYS = ["validate", "validationProblems", "validateEvery", "checkpoint"];

/** A stage that ran out of memory must find its checkpoint after these have changed. */
const INCIDENTAL_KEYS = ["microBatch", "checkpointSteps"];

/** With their defaults. Undefined for a stage that validates nothing, so that it has the id that it has without them. */
function validationOf({ validate = [], steps, ...settings }: AdapterSettings) {
  const { validationProblems = VALIDATION_PROBLEMS, validateEvery = Math.ceil(steps / VALIDATIONS) } =
    settings;
  if (validate.length === 0) return undefined;
  const checkpoint = settings.checkpoint === "last" ? undefined : settings.checkpoint;
  return { validate: [...new Set(validate)].sort(), validationProblems, validateEvery, checkpoint };
}

export function adapterIdentity(settings: AdapterSettings): Record<string, unknown> {
  return { ...without([...INCIDENTAL_KEYS, ...VALIDATION_KEYS], settings), ...validationOf(settings) };
}

/** Rows name their config where several hold their task, so that each config gets curves of its own. */
export async function validationRows(settings: AdapterSettings, data: StageData): Promise<ProblemRow[]> {
  const { validate = [], validationProblems: problems } = validationOf(settings) ?? {};
  const sets = await Promise.all(
    validate.map((config) => data.select([{ config, split: "validation", problems }])),
  );
  const tasks = sets.map((rows) => new Set(rows.map((row) => row.data_source)));
  const isShared = (task: string): boolean => tasks.filter((held) => held.has(task)).length > 1;
  return sets.flatMap((rows, i) =>
    rows.map((row) => (isShared(row.data_source) ? { ...row, config: validate[i] } : row)),
  );
}

const trainedRows: NonNullable<StageKind<AdapterSettings>["trainedRows"]> = async (job) => {
  const { settings, data, seed, folder } = job;
  const { keptStep } = validationOf(settings)?.checkpoint
    ? (JSON.parse(await readFile(join(folder, "result.json"), "utf8")) as { keptStep: number })
    : { keptStep: settings.steps };
  if (!adaptiveConfigs(settings))
    return (await trainingTurns(settings, data, seed)).slice(0, keptStep * settings.prompts);
  const drawn = [];
  for (let step = 0; step < keptStep; step++) {
    const lines = readOwnLines<ProblemRow & { config: string }>(join(folder, "drawn", `${step}.jsonl`));
    for await (const line of lines)
      drawn.push({
        config: line.config,
        row: without(["config", "formatVersion"], line) as unknown as ProblemRow,
      });
  }
  return drawn;
};

function adapterConflict(settings: AdapterSettings, earlier: Partial<AdapterSettings>): string | undefined {
  return settings.loraRank === earlier.loraRank && settings.loraAlpha === earlier.loraAlpha
    ? undefined
    : "it goes on with that stage's adapter, so give both the same loraRank and loraAlpha.";
}

export const ADAPTER_STAGE = {
  role: "training",
  engine: openModelEngine,
  modelFiles: [join(ADAPTER_FOLDER, "adapter_model.safetensors")],
  uses: (settings) => [
    ...settings.train.map(({ config }): DataUse => ({
      key: ["train"],
      config,
      split: "train",
      holds: "prompts",
    })),
    ...(validationOf(settings)?.validate ?? []).map((config): DataUse => ({
      key: ["validate"],
      config,
      split: "validation",
      holds: "prompts",
    })),
  ],
  conflict: adapterConflict,
  cost: adapterCost,
  preview: previewSources,
  trainedRows,
} satisfies Partial<StageKind<AdapterSettings>>;

/** `training` is what Python is to try of the stage's own rows. `earlier` is as `StageKind.check` has it. */
export async function checkAdapterStage(
  settings: AdapterSettings,
  training: Omit<Preflight, "base">,
  { machine, data, earlier }: { machine: Machine; data: StageData; earlier: unknown[] },
  complain: Complain,
): Promise<void> {
  const conflict = earlier.length > 1 && adapterConflict(settings, earlier.at(-1) as AdapterSettings);
  if (conflict) throw complain([], `cannot follow the stage before it: ${conflict}`);
  const { checkpoint = "last", maxNewTokens = 1 } = settings;
  const rows = await validationRows(settings, data);
  if (rows.length === 0 && checkpoint !== "last") {
    throw complain(
      ["checkpoint"],
      `is ${checkpoint}, which is chosen on validation rows. Name their tasks in validate.`,
    );
  }
  const fault = checkpoint === "best-loss" && unsolvedFault(rows);
  if (fault) throw complain(["checkpoint"], `is best-loss, but ${fault}. Use best.`);
  const solved = rows.filter(({ solution }) => solution !== "");
  const asked = checkpoint === "best-loss" ? [] : rows.filter(isScoredRow);
  const wanted = [{ ...training, trains: true }, { rows: solved }, { rows: asked, maxNewTokens }];
  await Promise.all(
    wanted
      .filter((each) => each.rows.length > 0)
      .map((each) => preflight({ ...each, base: earlier[0] }, machine, complain, data)),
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
  const { settings, data, folder } = job;
  const validation = validationOf(settings);
  const spec = {
    ...keys,
    ...without(["train", "adaptive", ...VALIDATION_KEYS], settings),
    ...(validation && {
      validation: await writeRows(join(folder, "validation.jsonl"), await validationRows(settings, data)),
      validateEvery: validation.validateEvery,
      checkpoint: validation.checkpoint,
    }),
    ...modelKeys(modelAfter(job.earlier), job),
  };
  const outcome = await runPythonStage(OPEN_MODELS, spec, job, { distributed: true });
  await rm(join(folder, "checkpoints"), { recursive: true, force: true });
  return { ...outcome, settings: { ...describeAdapterStage(settings), ...validation, ...CHAT_FORMAT } };
}
