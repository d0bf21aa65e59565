/** Hugging Face language models, through `crosstrain_trainer.open_models`. */
import { join } from "node:path";
import { checkSchema, type Complain } from "@crosstrain/files";
import { without } from "../plan/fingerprint.ts";
import { readOwnLines } from "../run/run-folder.ts";
import { samplingSchema } from "./grpo-settings.ts";
import { preflight } from "./open-model-check.ts";
import { gradingKeys, modelKeys, OPEN_MODELS, ROLLOUTS_FILE } from "./open-model-spec.ts";
import { runPythonStage } from "./python-stage.ts";
import type { Decoding, Engine, GradedRollout } from "./stage-kind.ts";

export { ADAPTER_FOLDER, BASE_FILE, OPEN_MODELS } from "./open-model-spec.ts";

export function checkSampling(options: Decoding["options"], complain: Complain): void {
  checkSchema(samplingSchema, options, complain);
}

export const openModelEngine: Engine = {
  name: "open-model",
  holds: "prompts",
  fingerprint: () => null,
  identity: (settings) => ({ ...settings, options: without(["batch"], settings.options) }),
  async checkDecoding({ options }, machine, complain, { data, sets, earlier }) {
    const { maxNewTokens } = checkSchema(samplingSchema, options, complain);
    await preflight(
      { base: earlier[0], rows: await data.select(sets), maxNewTokens },
      machine,
      complain,
      data,
    );
  },
  async evaluate(job) {
    const { sets, temperature, samples, options } = job.settings;
    const settings = { ...samplingSchema.parse(options), temperature, samples };
    const grading = await gradingKeys(job.folder, await job.data.select(sets), job.data);
    const spec = { stage: "evaluate", ...settings, ...grading, ...modelKeys(job) };
    return {
      outcome: { ...(await runPythonStage(OPEN_MODELS, spec, job, { distributed: false })), settings },
      rollouts: readOwnLines<GradedRollout>(join(job.folder, ROLLOUTS_FILE)),
    };
  },
};
