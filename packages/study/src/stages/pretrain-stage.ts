/** `{ kind: pretrain, corpus: with-dfs, steps: 4000 }` */
import { z } from "zod";
import {
  arrowFiles,
  checkTrainerOptions,
  GPT2_WEIGHTS,
  gpt2Engine,
  runTrainer,
  withoutIncidentals,
} from "./gpt2-engine.ts";
import type { StageKind } from "./stage-kind.ts";

const schema = z
  .looseObject({ corpus: z.string() })
  .transform(({ corpus, ...options }) => ({ corpus, options }));

export const pretrainStage: StageKind<z.infer<typeof schema>> = {
  role: "base",
  engine: gpt2Engine,
  revision: 1,
  schema,
  modelFiles: [GPT2_WEIGHTS],
  identity: withoutIncidentals,
  uses: ({ corpus }) => [
    { key: ["corpus"], config: corpus, split: "train", holds: "corpus" },
    { key: ["corpus"], config: corpus, split: "validation", holds: "corpus", optional: true },
  ],
  check: ({ options }, machine, complain) => checkTrainerOptions("pretrain", options, machine, complain),
  async run(job) {
    const { corpus, options } = job.settings;
    const files = {
      train: arrowFiles(job, corpus, "train"),
      validation: arrowFiles(job, corpus, "validation"),
    };
    const outcome = await runTrainer("pretrain", { ...options, ...files }, job);
    return { ...outcome, settings: { corpus, ...outcome.settings } };
  },
};
