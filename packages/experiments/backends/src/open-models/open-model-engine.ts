/** Hugging Face language models, through `crosstrain_trainer.open_models`. */
import { join } from "node:path";
import { InputError, type ProblemRow } from "@crosstrain/core";
import { checkSchema, type Complain, readOwnLines, without } from "@crosstrain/files";
import { localSamplingSchema, samplingSchema } from "./grpo-settings.ts";
import { preflight, unscoredFault, unsolvedFault } from "./open-model-check.ts";
import { samplingCost } from "./open-model-cost.ts";
import {
  type AdaptedModel,
  CHAT_FORMAT,
  gradingKeys,
  modelAfter,
  modelKeys,
  OPEN_MODELS,
  ROLLOUTS_FILE,
  type SamplingJob,
} from "./open-model-spec.ts";
import { runPythonStage } from "../process/python-stage.ts";
import type { Decoding, Engine, GradedRollout, RowLoss, StageOutcome } from "../stage-kind.ts";

export { describeModel, type ModelDescription } from "./open-model-description.ts";
export { ADAPTER_FOLDER, BASE_FILE, OPEN_MODELS } from "./open-model-spec.ts";

const LOSSES_FILE = "losses.jsonl";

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
  return {
    ...(await runPythonStage(OPEN_MODELS, spec, job, { distributed: false })),
    settings: { ...settings, ...CHAT_FORMAT },
  };
}

/** Each row's loss, in the rows' order. It goes on with those that the job's folder holds. */
export async function measureOpenModel(
  model: AdaptedModel,
  rows: readonly ProblemRow[],
  options: Decoding["options"],
  job: SamplingJob,
): Promise<{ outcome: StageOutcome; losses: AsyncIterable<RowLoss> }> {
  const fault = unsolvedFault(rows);
  if (fault) throw new InputError(`${fault}.`);
  return {
    outcome: await sampleOpenModel(model, rows, { samples: 0, temperature: 0, options }, job),
    losses: readOwnLines<RowLoss>(join(job.folder, LOSSES_FILE)),
  };
}

async function* noRollouts(): AsyncIterable<GradedRollout> {}

export const openModelEngine: Engine = {
  name: "open-model",
  holds: "prompts",
  cost: samplingCost,
  fingerprint: () => null,
  identity: (settings) => ({ ...settings, options: without(["batch"], settings.options) }),
  async checkDecoding({ samples, options }, machine, complain, { data, sets, earlier }) {
    const { maxNewTokens } = checkSchema(localSamplingSchema, options, complain);
    const rows = await data.select(sets);
    const fault = samples === 0 ? unsolvedFault(rows) : unscoredFault(rows);
    if (fault)
      throw complain([], `cannot run: ${fault}. Use metric: ${samples === 0 ? "accuracy" : "loss"}.`);
    await preflight(
      { base: earlier[0], rows, ...(samples > 0 && { maxNewTokens }) },
      machine,
      complain,
      data,
    );
  },
  async evaluate(job) {
    const { settings, folder } = job;
    const [model, rows] = [modelAfter(job.earlier), await job.data.select(settings.sets)];
    if (settings.samples === 0)
      return { ...(await measureOpenModel(model, rows, settings.options, job)), rollouts: noRollouts() };
    return {
      outcome: await sampleOpenModel(model, rows, settings, job),
      rollouts: readOwnLines<GradedRollout>(join(folder, ROLLOUTS_FILE)),
    };
  },
};
