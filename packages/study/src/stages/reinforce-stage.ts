/** `{ kind: reinforce, train: { sat-trace-easy: 1, sat-trace-hard: 1 }, steps: 750 }` */
import { z } from "zod";
import { adaptiveConfigs, adaptiveKey, checkAdaptive, curriculaOf } from "./adaptive.ts";
import { signalWarnings } from "./curves.ts";
import { reinforceCost } from "./gpt2-cost.ts";
import {
  checkTrainerInputs,
  checkTrainerOptions,
  GPT2_WEIGHTS,
  gpt2Engine,
  runTrainer,
  textGptEngine,
  withoutIncidentals,
} from "./gpt2-engine.ts";
import { type Gpt2Inputs, type Options, type Place, TEXT, TRACES } from "./gpt2-inputs.ts";
import { describeMix, mixSchema, mixSets, type MixSettings, mixUses } from "./gpt2-mix.ts";
import { checkRlRanks } from "./gpt2-ranks.ts";
import type { StageKind } from "./stage-kind.ts";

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
  return {
    role: "training",
    revision: 1,
    modelFiles: [GPT2_WEIGHTS],
    cost: (settings, data, [base]) => reinforceCost(inputs, settings, data, base),
    identity: (settings) =>
      withoutIncidentals({ ...settings, adaptive: adaptiveConfigs(settings) } as Settings),
    uses: (settings) => mixUses(inputs, settings),
    async check(settings, machine, complain, data, [base]) {
      await checkTrainerOptions("rl", settings.options, machine, complain);
      checkRlRanks(settings.options, machine, complain);
      checkAdaptive(settings, data, complain);
      const reads = async (place: Place): Promise<Options> => ({
        problems: Object.values(await mixSets(inputs, place, settings)).flat(),
        stopTokens: settings.options.stopTokens,
      });
      await checkTrainerInputs(inputs, reads, { data, base, machine }, complain);
    },
    async run(job) {
      const { settings, data } = job;
      const curricula = (await curriculaOf(settings, data)).map((curriculum) => ({
        ...curriculum,
        trainSet: settings.train.findIndex(({ config }) => config === curriculum.config),
      }));
      const options = {
        // A higher rung's solutions are longer than any that the dataset holds.
        ...(curricula.length > 0 ? { curricula } : inputs.rolloutDefaults(data, mixUses(inputs, settings))),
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
