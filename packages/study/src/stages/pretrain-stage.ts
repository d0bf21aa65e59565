/** `{ kind: pretrain, corpus: with-dfs, steps: 4000 }` */
import { z } from "zod";
import { pretrainCost } from "./gpt2-cost.ts";
import {
  arrowFiles,
  checkTrainerInputs,
  checkTrainerOptions,
  GPT2_WEIGHTS,
  gpt2Engine,
  type Place,
  runTrainer,
  withoutIncidentals,
} from "./gpt2-engine.ts";
import type { StageKind } from "./stage-kind.ts";

const schema = z
  .looseObject({ corpus: z.string() })
  .transform(({ corpus, ...options }) => ({ corpus, options }));

function corpusFiles(place: Place, corpus: string): Record<"train" | "validation", string[]> {
  return { train: arrowFiles(place, corpus, "train"), validation: arrowFiles(place, corpus, "validation") };
}

export const pretrainStage: StageKind<z.infer<typeof schema>> = {
  role: "base",
  engine: gpt2Engine,
  revision: 1,
  schema,
  modelFiles: [GPT2_WEIGHTS],
  cost: pretrainCost,
  identity: withoutIncidentals,
  uses: ({ corpus }) => [
    { key: ["corpus"], config: corpus, split: "train", holds: "corpus" },
    { key: ["corpus"], config: corpus, split: "validation", holds: "corpus", optional: true },
  ],
  async check({ corpus, options }, machine, complain, data) {
    await checkTrainerOptions("pretrain", options, machine, complain);
    const inputs = { model: options.model, corpus: Object.values(corpusFiles({ data }, corpus)).flat() };
    await checkTrainerInputs(inputs, data, machine, complain);
  },
  async run(job) {
    const { corpus, options } = job.settings;
    const outcome = await runTrainer("pretrain", { ...options, ...corpusFiles(job, corpus) }, job);
    return { ...outcome, settings: { corpus, ...outcome.settings } };
  },
};
