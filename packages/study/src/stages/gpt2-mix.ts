/** What the small GPT's stages that train on a mix of problems share: their keys, and the rows that those name. */
import { z } from "zod";
import { configMix } from "../plan/config-mix.ts";
import type { Gpt2Inputs, Options, Place } from "./gpt2-inputs.ts";
import type { DataUse } from "./stage-kind.ts";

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
): Promise<Record<"train" | "validation", object[]>> {
  const [train, validation]: [object[], object[]] = [[], []];
  for (const { config, weight } of settings.train)
    train.push({ files: await inputs.files(place, config, "train"), weight });
  for (const config of settings.validate ?? settings.train.map((each) => each.config)) {
    const files = await inputs.files(place, config, "validation");
    if (files.length > 0) validation.push({ files, limit: settings.validationProblems });
  }
  return { train, validation };
}

/** The runner's own keys, as results show them. */
export function describeMix({ train, validate, validationProblems }: MixSettings): Options {
  const weights = Object.fromEntries(train.map(({ config, weight }) => [config, weight]));
  return { train: weights, validate, validationProblems };
}
