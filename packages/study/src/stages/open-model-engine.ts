/** Hugging Face language models, through `crosstrain_trainer.open_models`. */
import { join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { checkSchema, type Complain } from "@crosstrain/files";
import { without } from "../plan/fingerprint.ts";
import { readOwnLines } from "../run/run-folder.ts";
import { localSamplingSchema, samplingSchema } from "./grpo-settings.ts";
import { preflight } from "./open-model-check.ts";
import { samplingCost } from "./open-model-cost.ts";
import {
  type AdaptedModel,
  gradingKeys,
  modelAfter,
  modelKeys,
  OPEN_MODELS,
  ROLLOUTS_FILE,
  type SamplingJob,
} from "./open-model-spec.ts";
import { runPythonStage } from "./python-stage.ts";
import type { Decoding, Engine, GradedRollout, StageOutcome } from "./stage-kind.ts";

export { ADAPTER_FOLDER, BASE_FILE, OPEN_MODELS } from "./open-model-spec.ts";

export function checkSampling(options: Decoding["options"], complain: Complain): void {
  checkSchema(samplingSchema, options, complain);
}

/** Writes graded rollouts into the job's folder, or goes on with those that are there. */
export async function sampleOpenModel(
  model: AdaptedModel,
  rows: readonly ProblemRow[],
  { temperature, samples, options }: Decoding,
  job: SamplingJob,
): Promise<StageOutcome> {
  const settings = { ...localSamplingSchema.parse(options), temperature, samples };
  const grading = await gradingKeys(job.folder, rows, job.data);
  const spec = { stage: "evaluate", ...settings, ...grading, ...modelKeys(model, job) };
  return { ...(await runPythonStage(OPEN_MODELS, spec, job, { distributed: false })), settings };
}

export const openModelEngine: Engine = {
  name: "open-model",
  holds: "prompts",
  cost: samplingCost,
  fingerprint: () => null,
  identity: (settings) => ({ ...settings, options: without(["batch"], settings.options) }),
  async checkDecoding({ options }, machine, complain, { data, sets, earlier }) {
    const { maxNewTokens } = checkSchema(localSamplingSchema, options, complain);
    await preflight(
      { base: earlier[0], rows: await data.select(sets), maxNewTokens },
      machine,
      complain,
      data,
    );
  },
  async evaluate(job) {
    const rows = await job.data.select(job.settings.sets);
    return {
      outcome: await sampleOpenModel(modelAfter(job.earlier), rows, job.settings, job),
      rollouts: readOwnLines<GradedRollout>(join(job.folder, ROLLOUTS_FILE)),
    };
  },
};
