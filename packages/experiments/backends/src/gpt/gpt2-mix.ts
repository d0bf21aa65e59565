/** What the small GPT's stages that train on a mix of problems share: their keys, and the rows that those name. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ProblemRow, wholeText } from "@crosstrain/core";
import { idOfExample } from "@crosstrain/sources";
import { z } from "zod";
import { configMix } from "../config-mix.ts";
import { reportRows } from "./gpt2-checks.ts";
import { pretrainSchema, rlSchema } from "./gpt2-cost.ts";
import type { Gpt2Inputs, Options, Place } from "./gpt2-inputs.ts";
import type { DataUse, StageKind } from "../stage-kind.ts";

export interface MixSettings {
  train: z.infer<typeof configMix>;
  validate?: string[];
  validationProblems: number;
  options: Options;
}

/** `shape` holds the trainer's options that have another default here. */
export function mixSchema(shape: z.ZodRawShape = {}): z.ZodType<MixSettings> {
  return z
    .looseObject({
      ...shape,
      train: configMix,
      validate: z.array(z.string()).optional(),
      validationProblems: z.int().min(1).default(200),
    })
    .transform(({ train, validate, validationProblems, ...options }) => ({
      train,
      validate,
      validationProblems,
      options,
    }));
}

export function mixUses({ holds }: Gpt2Inputs, { train, validate }: MixSettings): DataUse[] {
  const configs = train.map(({ config }) => config);
  return [
    ...configs.map((config): DataUse => ({ key: ["train"], config, split: "train", holds })),
    ...(validate ?? configs).map((config): DataUse => ({
      key: [validate ? "validate" : "train"],
      config,
      split: "validation",
      holds,
      optional: !validate,
    })),
  ];
}

export async function mixSets(
  inputs: Gpt2Inputs,
  place: Place,
  settings: MixSettings,
): Promise<{ train: object[]; validation: object[]; validationNames: string[] }> {
  const [train, validation]: [object[], object[]] = [[], []];
  const validationNames: string[] = [];
  for (const { config, weight } of settings.train)
    train.push({ files: await inputs.files(place, config, "train"), weight });
  for (const config of settings.validate ?? settings.train.map((each) => each.config)) {
    const files = await inputs.files(place, config, "validation");
    if (files.length === 0) continue;
    validation.push({ files, limit: settings.validationProblems });
    validationNames.push(config);
  }
  return { train, validation, validationNames };
}

/** The keys that have a check read a mix. `trainKey` says what is done with the train rows. */
export async function mixReads(
  inputs: Gpt2Inputs,
  place: Place,
  settings: MixSettings,
  trainKey: "solved" | "problems",
): Promise<Options> {
  const { train, validation } = await mixSets(inputs, place, settings);
  const { checkpoint, stopTokens } = settings.options;
  return {
    [trainKey]: train,
    validation,
    measured: checkpoint === "best-loss" ? validation : [],
    stopTokens,
  };
}

function pieceOf(row: ProblemRow, reply: string): ProblemRow {
  const id = idOfExample({ prompt: row.prompt, reply: wholeText({ ...row, solution: reply }) });
  return { ...row, solution: reply, extra_info: { ...row.extra_info, id } };
}

/** Both come from the mixer that training draws from. */
export function mixReadings(
  inputs: Gpt2Inputs,
  method: "sft" | "rl",
): Required<Pick<StageKind<MixSettings>, "preview" | "trainedRows">> {
  const readsOf = (settings: MixSettings, keys?: Options) => async (place: Place) => {
    const { steps, prompts } = rlSchema.parse(settings.options);
    const size = method === "sft" ? pretrainSchema.parse(settings.options) : { steps, prompts };
    const { train } = await mixSets(inputs, place, { ...settings, validate: [] });
    return { method, train, ...size, ...keys };
  };
  return {
    async preview(settings, machine, data, [base = settings]) {
      const { sources } = await reportRows({ inputs, data, base, machine }, readsOf(settings));
      return sources.map((source, set) => ({ config: settings.train[set]!.config, ...source }));
    },
    async trainedRows({ settings, seed, folder, earlier, data, machine }) {
      const result = await readFile(join(folder, "result.json"), "utf8");
      const { keptStep, steps } = JSON.parse(result) as { keptStep?: number; steps: number };
      const subject = { inputs, data, base: earlier[0]?.settings ?? settings, machine };
      const { rows } = await reportRows(subject, readsOf(settings, { seed, listedSteps: keptStep ?? steps }));
      const sets = await Promise.all(settings.train.map(({ config }) => data.rows(config, "train")));
      return rows.map(([set, place, piece]) => ({
        config: settings.train[set]!.config,
        row: piece === null ? sets[set]![place]! : pieceOf(sets[set]![place]!, piece),
      }));
    },
  };
}

/** The runner's own keys, as results show them. */
export function describeMix({ train, validate, validationProblems }: MixSettings): Options {
  const weights = Object.fromEntries(train.map(({ config, weight }) => [config, weight]));
  return { train: weights, validate, validationProblems };
}
