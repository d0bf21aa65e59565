/** `{ kind: reinforce, train: { sat-trace-easy: 1, sat-trace-hard: 1 }, steps: 750 }` */
import { InputError } from "@crosstrain/core";
import { z } from "zod";
import { adaptiveConfigs, adaptiveKey, checkAdaptive, curriculaOf } from "../adaptive.ts";
import { signalWarnings } from "../curves.ts";
import { reinforceCost } from "./gpt2-cost.ts";
import { checkTrainer } from "./gpt2-checks.ts";
import { gpt2Engine, textGptEngine } from "./gpt2-engine.ts";
import { GPT2_WEIGHTS, runTrainer, withoutIncidentals } from "./gpt2-trainer.ts";
import { type Gpt2Inputs, TEXT, TRACES } from "./gpt2-inputs.ts";
import {
  describeMix,
  mixReadings,
  mixReads,
  mixSchema,
  mixSets,
  type MixSettings,
  mixUses,
} from "./gpt2-mix.ts";
import { checkRlRanks } from "./gpt2-ranks.ts";
import type { StageKind } from "../stage-kind.ts";

type Settings = MixSettings & { adaptive?: z.infer<typeof adaptiveKey> };

function schemaOf(defaults: z.ZodRawShape = {}): z.ZodType<Settings> {
  return mixSchema({ ...defaults, adaptive: adaptiveKey }).transform(
    ({ options: { adaptive, ...options }, ...mix }) => ({
      ...mix,
      adaptive: adaptive as Settings["adaptive"],
      options,
    }),
  );
}

function reinforcing(inputs: Gpt2Inputs): Omit<StageKind<Settings>, "engine" | "schema"> {
  const readings = mixReadings(inputs, "rl");
  return {
    role: "training",
    revision: 1,
    modelFiles: [GPT2_WEIGHTS],
    cost: (settings, data, [base]) => reinforceCost(inputs, settings, data, base),
    identity: (settings) =>
      withoutIncidentals({ ...settings, adaptive: adaptiveConfigs(settings) } as Settings),
    uses: (settings) => mixUses(inputs, settings),
    async check(settings, machine, complain, data, [base]) {
      await checkTrainer(
        { inputs, data, base, machine },
        { stage: "rl", options: settings.options },
        (place) => mixReads(inputs, place, settings, "problems"),
        complain,
      );
      checkRlRanks(settings.options, machine, complain);
      checkAdaptive(settings, data, complain);
    },
    preview: readings.preview,
    async trainedRows(job) {
      const adaptive = adaptiveConfigs(job.settings);
      if (adaptive)
        throw new InputError(
          `The rows of ${adaptive.join(", ")} were drawn at a difficulty that followed this model, and were not kept. To train another model so, use a Curriculum.`,
        );
      return readings.trainedRows(job);
    },
    async run(job) {
      const { settings, data } = job;
      const curricula = (await curriculaOf(settings, data)).map((curriculum) => ({
        ...curriculum,
        trainSet: settings.train.findIndex(({ config }) => config === curriculum.config),
      }));
      const options = {
        // A higher difficulty level's solutions are longer than any that the dataset holds.
        ...(curricula.length > 0
          ? { curricula }
          : inputs.rolloutDefaults(data, mixUses(inputs, settings), settings.options)),
        ...settings.options,
        ...(await mixSets(inputs, job, settings)),
      };
      const outcome = await runTrainer(inputs, "rl", options, job);
      return {
        ...outcome,
        settings: { ...describeMix(settings), adaptive: adaptiveConfigs(settings), ...outcome.settings },
        warnings: [...outcome.warnings, ...signalWarnings(outcome.curves)],
      };
    },
  };
}

export const reinforceStage: StageKind<Settings> = {
  ...reinforcing(TRACES),
  engine: gpt2Engine,
  schema: schemaOf(),
};

const count = z.int().min(1);

export const textReinforceStage: StageKind<Settings> = {
  ...reinforcing(TEXT),
  engine: textGptEngine,
  schema: schemaOf({
    steps: count.default(200),
    samples: count.default(8),
    validateEvery: count.default(25),
  }),
};
