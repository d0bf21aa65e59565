/** `{ kind: reinforce, train: { sat-trace-easy: 1, sat-trace-hard: 1 }, steps: 750 }` */
import { z } from "zod";
import { configMix } from "../plan/config-mix.ts";
import { signalWarnings } from "./curves.ts";
import { reinforceCost } from "./gpt2-cost.ts";
import {
  arrowFiles,
  baseModel,
  checkTrainerInputs,
  checkTrainerOptions,
  GPT2_WEIGHTS,
  gpt2Engine,
  type Place,
  runTrainer,
  withoutIncidentals,
} from "./gpt2-engine.ts";
import type { DataUse, StageKind } from "./stage-kind.ts";

const schema = z
  .looseObject({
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

type Settings = z.infer<typeof schema>;

function validationUses({ train, validate }: Settings): DataUse[] {
  return (validate ?? train.map(({ config }) => config)).map((config) => ({
    key: [validate ? "validate" : "train"],
    config,
    split: "validation",
    holds: "problems",
    optional: !validate,
  }));
}

function problemSets(place: Place, settings: Settings): Record<"train" | "validation", object[]> {
  return {
    train: settings.train.map(({ config, weight }) => ({
      files: arrowFiles(place, config, "train"),
      weight,
    })),
    validation: validationUses(settings)
      .map(({ config }) => ({
        files: arrowFiles(place, config, "validation"),
        limit: settings.validationProblems,
      }))
      .filter(({ files }) => files.length > 0),
  };
}

export const reinforceStage: StageKind<Settings> = {
  role: "training",
  engine: gpt2Engine,
  revision: 1,
  schema,
  modelFiles: [GPT2_WEIGHTS],
  cost: reinforceCost,
  identity: withoutIncidentals,
  uses: (settings) => [
    ...settings.train.map(({ config }): DataUse => ({
      key: ["train"],
      config,
      split: "train",
      holds: "problems",
    })),
    ...validationUses(settings),
  ],
  async check(settings, machine, complain, data, earlier) {
    await checkTrainerOptions("rl", settings.options, machine, complain);
    const problems = Object.values(problemSets({ data }, settings)).flat();
    const inputs = { model: baseModel(earlier), problems, stopTokens: settings.options.stopTokens };
    await checkTrainerInputs(inputs, data, machine, complain);
  },
  async run(job) {
    const { train, validate, validationProblems, options } = job.settings;
    const outcome = await runTrainer("rl", { ...options, ...problemSets(job, job.settings) }, job);
    const weights = Object.fromEntries(train.map(({ config, weight }) => [config, weight]));
    return {
      ...outcome,
      settings: { train: weights, validate, validationProblems, ...outcome.settings },
      warnings: [...outcome.warnings, ...signalWarnings(outcome.curves)],
    };
  },
};
