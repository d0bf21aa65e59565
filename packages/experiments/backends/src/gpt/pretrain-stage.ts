/** `{ kind: pretrain, corpus: with-dfs, steps: 4000 }` */
import { z } from "zod";
import { pretrainCost } from "./gpt2-cost.ts";
import { checkTrainer } from "./gpt2-checks.ts";
import { gpt2Engine } from "./gpt2-engine.ts";
import { GPT2_WEIGHTS, runTrainer, withoutIncidentals } from "./gpt2-trainer.ts";
import { type Options, type Place, TRACES } from "./gpt2-inputs.ts";
import { checkPretrainRanks } from "./gpt2-ranks.ts";
import type { StageKind } from "../stage-kind.ts";

const schema = z
  .looseObject({ corpus: z.string() })
  .transform(({ corpus, ...options }) => ({ corpus, options }));

async function corpusFiles(place: Place, corpus: string): Promise<Record<"train" | "validation", string[]>> {
  return {
    train: await TRACES.files(place, corpus, "train"),
    validation: await TRACES.files(place, corpus, "validation"),
  };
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
    if (options.boundaryLoss && data.dataset.manifest.configs[corpus]!.hasHorizon)
      throw complain(["boundaryLoss"], `would teach an end at each horizon of ${corpus}. Turn it off.`);
    const reads = async (place: Place): Promise<Options> => ({
      corpus: Object.values(await corpusFiles(place, corpus)).flat(),
    });
    const subject = { inputs: TRACES, data, base: { options }, machine };
    await checkTrainer(subject, { stage: "pretrain", options }, reads, complain);
    checkPretrainRanks(options, machine, complain);
  },
  async run(job) {
    const { corpus, options } = job.settings;
    const outcome = await runTrainer(
      TRACES,
      "pretrain",
      { ...options, ...(await corpusFiles(job, corpus)) },
      job,
    );
    return { ...outcome, settings: { corpus, ...outcome.settings } };
  },
};
