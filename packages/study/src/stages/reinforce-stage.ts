/** `{ kind: reinforce, train: { sat-trace-easy: 1, sat-trace-hard: 1 }, steps: 750 }` */
import { z } from "zod";
import { configMix } from "../plan/config-mix.ts";
import { signalWarnings } from "./curves.ts";
import {
  arrowFiles,
  checkTrainerOptions,
  GPT2_WEIGHTS,
  gpt2Engine,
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

export const reinforceStage: StageKind<Settings> = {
  role: "training",
  engine: gpt2Engine,
  revision: 1,
  schema,
  modelFiles: [GPT2_WEIGHTS],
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
  check: ({ options }, machine, complain) => checkTrainerOptions("rl", options, machine, complain),
  async run(job) {
    const { train, validate, validationProblems, options } = job.settings;
    const sets = {
      train: train.map(({ config, weight }) => ({ files: arrowFiles(job, config, "train"), weight })),
      validation: validationUses(job.settings)
        .map(({ config }) => ({ files: arrowFiles(job, config, "validation"), limit: validationProblems }))
        .filter(({ files }) => files.length > 0),
    };
    const outcome = await runTrainer("rl", { ...options, ...sets }, job);
    const weights = Object.fromEntries(train.map(({ config, weight }) => [config, weight]));
    return {
      ...outcome,
      settings: { train: weights, validate, validationProblems, ...outcome.settings },
      warnings: signalWarnings(outcome.curves),
    };
  },
};
