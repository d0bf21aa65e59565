/** `{ kind: small-gpt, train: [gcd, comp] }` makes a small GPT for any text. `sft` goes on teaching it solutions. */
import { z } from "zod";
import { checkTrainer } from "./gpt2-checks.ts";
import { trainingCost } from "./gpt2-cost.ts";
import { textGptEngine } from "./gpt2-engine.ts";
import { TEXT, TEXT_CONTEXT, type TextBase, textModelSchema, wordingOf } from "./gpt2-inputs.ts";
import {
  describeMix,
  mixReadings,
  mixReads,
  mixSchema,
  mixSets,
  type MixSettings,
  mixUses,
} from "./gpt2-mix.ts";
import { GPT2_WEIGHTS, runTrainer, withoutIncidentals } from "./gpt2-trainer.ts";
import type { DataUse, StageKind } from "../stage-kind.ts";

const BATCH = { batchTokens: z.int().min(1).default(1024) };
const STEPS = 500;

const supervised = {
  engine: textGptEngine,
  revision: 1,
  unscored: true,
  modelFiles: [GPT2_WEIGHTS],
  identity: withoutIncidentals,
  cost: (settings, _, [base = settings]) => trainingCost(settings, base),
  check: (settings, machine, complain, data, [base = settings]) =>
    checkTrainer(
      { inputs: TEXT, data, base, machine },
      { stage: "sft", options: settings.options },
      (place) => mixReads(TEXT, place, settings, "solved"),
      complain,
    ),
  ...mixReadings(TEXT, "sft"),
  async run(job) {
    const { settings, data, earlier } = job;
    const options = {
      ...TEXT.rolloutDefaults(data, mixUses(TEXT, settings), settings.options),
      ...settings.options,
      ...(earlier.length === 0 && (await TEXT.baseKeys(job, settings))),
      ...(await mixSets(TEXT, job, settings)),
    };
    const outcome = await runTrainer(TEXT, "sft", options, job);
    return { ...outcome, settings: { ...describeMix(settings), ...outcome.settings } };
  },
} satisfies Partial<StageKind<MixSettings>>;

export const smallGptStage: StageKind<MixSettings & TextBase> = {
  ...supervised,
  role: "base",
  schema: mixSchema({
    ...BATCH,
    steps: z.int().min(0).default(STEPS),
    model: textModelSchema.prefault({}),
    wording: z.array(z.string()).default([]),
  }).transform(({ options: { wording, ...options }, ...mix }) => {
    const model = options.model as object;
    return {
      ...mix,
      wording: (wording as string[]).toSorted(),
      hasFixedContext: "context" in model,
      options: { ...options, model: { context: TEXT_CONTEXT, ...model } },
    };
  }),
  // A fixed context only refuses rows that a growing one reads.
  identity: (settings) => withoutIncidentals({ ...settings, hasFixedContext: undefined } as MixSettings),
  uses: (settings) => [
    ...mixUses(TEXT, settings),
    ...wordingOf(settings).map((config): DataUse => ({
      key: ["wording"],
      config,
      split: "train",
      holds: "prompts",
    })),
  ],
};

export const textSftStage: StageKind<MixSettings> = {
  ...supervised,
  role: "training",
  schema: mixSchema({
    ...BATCH,
    steps: z.int().min(1).default(STEPS),
    model: z.never({ error: "belongs to the base. Give it there." }).optional(),
  }),
  uses: (settings) => mixUses(TEXT, settings),
};
