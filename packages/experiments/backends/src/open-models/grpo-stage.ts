/** `{ kind: grpo, train: [comp-easy, gcd-easy], steps: 100 }` */
import { type Complain, without } from "@crosstrain/files";
import { trainingRows, trainingTurns } from "../training-rows.ts";
import { adaptiveConfigs, checkAdaptive, curriculaOf } from "../adaptive.ts";
import { signalWarnings } from "../curves.ts";
import { grpoSchema, type GrpoSettings } from "./grpo-settings.ts";
import { unscoredFault } from "./open-model-check.ts";
import { gradingKeys } from "./open-model-spec.ts";
import { ADAPTER_STAGE, adapterIdentity, checkAdapterStage, trainAdapter } from "./open-model-training.ts";
import type { StageData } from "../stage-data.ts";
import type { StageKind } from "../stage-kind.ts";

export { describeAdapterStage as describeGrpo } from "./open-model-training.ts";

/** Every row counts, since each seed draws its own. */
async function checkRewarded({ train }: GrpoSettings, data: StageData, complain: Complain): Promise<void> {
  for (const { config } of train.filter((each) => data.sources(each.config, "train").length === 0)) {
    const fault = unscoredFault(await data.rows(config, "train"));
    if (fault)
      throw complain(["train"], `cannot be used for RL: ${fault}. Give it a scorer, or train it with sft.`);
  }
}

export const grpoStage: StageKind<GrpoSettings> = {
  ...ADAPTER_STAGE,
  revision: 1,
  schema: grpoSchema,
  // vLLM's rollouts are corrected for, which changes the objective. Stored ids have no such key where it is off.
  identity: (settings) => ({
    ...without(["vllmMemoryShare", ...(settings.vllm ? [] : ["vllm"])], adapterIdentity(settings)),
    adaptive: adaptiveConfigs(settings),
  }),
  async check(settings, machine, complain, data, earlier) {
    const { prompts, samples, microBatch, maxNewTokens, vllm } = settings;
    const atOnce = microBatch * machine.ranks;
    if ((prompts * samples) % atOnce !== 0) {
      throw complain(
        [],
        `has ${prompts * samples} rollouts a step (prompts × samples), which do not divide into microBatch ` +
          `${microBatch} on ${machine.ranks} process(es). Make that a multiple of ${atOnce}, or change microBatch.`,
      );
    }
    await checkRewarded(settings, data, complain);
    checkAdaptive(settings, data, complain);
    const rows = await trainingRows(settings, data, 0);
    await checkAdapterStage(settings, { rows, maxNewTokens, vllm }, { machine, data, earlier }, complain);
  },
  async run(job) {
    const { settings, data, folder, seed } = job;
    const rows = (await trainingTurns(settings, data, seed)).map(({ row, config }) => ({ ...row, config }));
    const keys = { ...(await gradingKeys(folder, rows, data)), curricula: await curriculaOf(settings, data) };
    const outcome = await trainAdapter(job, { stage: "grpo", ...keys });
    return { ...outcome, warnings: signalWarnings(outcome.curves) };
  },
};
