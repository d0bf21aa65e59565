/** `{ kind: small-gpt, train: [gcd, comp] }` makes a small GPT for any text. `sft` goes on teaching it solutions. */
import { z } from "zod";
import { imitationCost } from "./gpt2-cost.ts";
import {
  checkTrainerInputs,
  checkTrainerOptions,
  GPT2_WEIGHTS,
  runTrainer,
  textGptEngine,
  withoutIncidentals,
} from "./gpt2-engine.ts";
import { type Options, type Place, TEXT, textModelSchema, wordingOf } from "./gpt2-inputs.ts";
import { describeMix, mixSchema, mixSets, type MixSettings, mixUses } from "./gpt2-mix.ts";
import type { DataUse, StageKind } from "./stage-kind.ts";

const BATCH = { batchTokens: z.int().min(1).default(1024) };
const STEPS = 500;

const imitation = {
  engine: textGptEngine,
  revision: 1,
  unscored: true,
  modelFiles: [GPT2_WEIGHTS],
  identity: withoutIncidentals,
  cost: (settings, _, [base = settings]) => imitationCost(settings, base),
  async check(settings, machine, complain, data, [base = settings]) {
    await checkTrainerOptions("sft", settings.options, machine, complain);
    const reads = async (place: Place): Promise<Options> => {
      const { train, validation } = await mixSets(TEXT, place, settings);
      return { solved: train, problems: validation };
    };
    await checkTrainerInputs(TEXT, reads, { data, base, machine }, complain);
  },
  async run(job) {
    const { settings, data, earlier } = job;
    const options = {
      ...TEXT.rolloutDefaults(data, mixUses(TEXT, settings)),
      ...settings.options,
      ...(earlier.length === 0 && (await TEXT.baseKeys(job, settings))),
      ...(await mixSets(TEXT, job, settings)),
    };
    const outcome = await runTrainer(TEXT, "sft", options, job);
    return { ...outcome, settings: { ...describeMix(settings), ...outcome.settings } };
  },
} satisfies Partial<StageKind<MixSettings>>;

export const smallGptStage: StageKind<MixSettings & { wording: string[] }> = {
  ...imitation,
  role: "base",
  schema: mixSchema({
    ...BATCH,
    steps: z.int().min(0).default(STEPS),
    model: textModelSchema.prefault({}),
    wording: z.array(z.string()).default([]),
  }).transform(({ options: { wording, ...options }, ...mix }) => ({
    ...mix,
    wording: (wording as string[]).toSorted(),
    options,
  })),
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
  ...imitation,
  role: "training",
  schema: mixSchema({
    ...BATCH,
    steps: z.int().min(1).default(STEPS),
    model: z.never({ error: "belongs to the base. Give it there." }).optional(),
  }),
  uses: (settings) => mixUses(TEXT, settings),
};
