/** `{ kind: reinforce, train: { sat-trace-easy: 1, sat-trace-hard: 1 }, steps: 750 }` */
import { z } from "zod";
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

function reinforcing(inputs: Gpt2Inputs): Omit<StageKind<MixSettings>, "engine" | "schema"> {
  return {
    role: "training",
    revision: 1,
    modelFiles: [GPT2_WEIGHTS],
    cost: (settings, data, [base]) => reinforceCost(inputs, settings, data, base),
    identity: withoutIncidentals,
    uses: (settings) => mixUses(inputs, settings),
    async check(settings, machine, complain, data, [base]) {
      await checkTrainerOptions("rl", settings.options, machine, complain);
      checkRlRanks(settings.options, machine, complain);
      const reads = async (place: Place): Promise<Options> => ({
        problems: Object.values(await mixSets(inputs, place, settings)).flat(),
        stopTokens: settings.options.stopTokens,
      });
      await checkTrainerInputs(inputs, reads, { data, base, machine }, complain);
    },
    async run(job) {
      const { settings, data } = job;
      const options = {
        ...inputs.rolloutDefaults(data, mixUses(inputs, settings)),
        ...settings.options,
        ...(await mixSets(inputs, job, settings)),
      };
      const outcome = await runTrainer(inputs, "rl", options, job);
      return {
        ...outcome,
        settings: { ...describeMix(settings), ...outcome.settings },
        warnings: [...outcome.warnings, ...signalWarnings(outcome.curves)],
      };
    },
  };
}

export const reinforceStage: StageKind<MixSettings> = {
  ...reinforcing(TRACES),
  engine: gpt2Engine,
  schema: mixSchema(),
};

const count = z.int().min(1);

export const textReinforceStage: StageKind<MixSettings> = {
  ...reinforcing(TEXT),
  engine: textGptEngine,
  schema: mixSchema({
    steps: count.default(200),
    samples: count.default(8),
    validateEvery: count.default(25),
  }),
};
