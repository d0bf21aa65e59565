/** `{ kind: grpo, train: [comp-easy, gcd-easy], steps: 100 }` */
import { trainingRows, trainingTurns } from "../data/training-rows.ts";
import { without } from "../plan/fingerprint.ts";
import { adaptiveConfigs, checkAdaptive, curriculaOf } from "./adaptive.ts";
import { signalWarnings } from "./curves.ts";
import { grpoSchema, type GrpoSettings } from "./grpo-settings.ts";
import { preflight } from "./open-model-check.ts";
import { gradingKeys } from "./open-model-spec.ts";
import { ADAPTER_STAGE, checkAdapterStage, INCIDENTAL_KEYS, trainAdapter } from "./open-model-training.ts";
import type { StageKind } from "./stage-kind.ts";

export { describeAdapterStage as describeGrpo } from "./open-model-training.ts";

export const grpoStage: StageKind<GrpoSettings> = {
  ...ADAPTER_STAGE,
  revision: 1,
  schema: grpoSchema,
  // vLLM's rollouts are corrected for, which changes the objective. Stored ids have no such key where it is off.
  identity: (settings) => ({
    ...without([...INCIDENTAL_KEYS, "vllmMemoryShare", ...(settings.vllm ? [] : ["vllm"])], settings),
    adaptive: adaptiveConfigs(settings),
  }),
  async check(settings, machine, complain, data, earlier) {
    const { prompts, samples, maxNewTokens, vllm } = settings;
    const step = { count: prompts * samples, words: "rollouts a step (prompts × samples)" };
    checkAdapterStage(settings, step, { ranks: machine.ranks, earlier }, complain);
    checkAdaptive(settings, data, complain);
    const rows = await trainingRows(settings, data, 0);
    await preflight({ base: earlier[0], rows, maxNewTokens, vllm }, machine, complain, data);
  },
  async run(job) {
    const { settings, data, folder, seed } = job;
    const rows = (await trainingTurns(settings, data, seed)).map(({ row, config }) => ({ ...row, config }));
    const keys = { ...(await gradingKeys(folder, rows, data)), curricula: await curriculaOf(settings, data) };
    const outcome = await trainAdapter(job, { stage: "grpo", ...keys });
    return { ...outcome, warnings: signalWarnings(outcome.curves) };
  },
};
