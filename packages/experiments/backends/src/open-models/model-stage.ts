/** `{ kind: model, model: Qwen/Qwen2.5-1.5B }` */
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { digestOf } from "@crosstrain/files";
import { z } from "zod";
import { fetchCost } from "./open-model-cost.ts";
import { openModelEngine } from "./open-model-engine.ts";
import { BASE_FILE, OPEN_MODELS } from "./open-model-spec.ts";
import { locateModel, preflight } from "./open-model-check.ts";
import { type PythonJob, runPythonStage } from "../process/python-stage.ts";
import type { StageKind, StageOutcome } from "../stage-kind.ts";

export const HUB_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

const schema = z.strictObject({ model: z.string().min(1), revision: z.string().min(1).optional() });

export type ModelSettings = z.infer<typeof schema>;

export { locateModel };

/** Weights, configuration, tokenizer and chat template. */
const MODEL_FILE =
  /\.(safetensors|json|jinja|model|tiktoken)$|^(pytorch_model.*\.bin|merges\.txt|vocab\.txt)$/;

/** Downloads a model, and pins it in the `model.json` of the job's folder. */
export function fetchModel(settings: ModelSettings, job: PythonJob): Promise<StageOutcome> {
  const { device, threads } = job.machine;
  const spec = { formatVersion: 1, stage: "fetch", out: ".", ...settings, device, threads };
  return runPythonStage(OPEN_MODELS, spec, job, { distributed: false });
}

export const modelStage: StageKind<ModelSettings> = {
  role: "base",
  engine: openModelEngine,
  revision: 1,
  schema,
  modelFiles: [BASE_FILE],
  cost: fetchCost,
  identity: (settings) => settings,
  uses: () => [],
  async digests({ model }, { home }) {
    const folder = resolve(home, model);
    if (!existsSync(join(folder, "config.json"))) return undefined;
    const files = readdirSync(folder).filter((name) => MODEL_FILE.test(name));
    return (await Promise.all(files.map((name) => digestOf(join(folder, name))))).sort();
  },
  async check(settings, machine, complain, data) {
    const folder = resolve(data.home, settings.model);
    if (!HUB_ID.test(settings.model) && !existsSync(join(folder, "config.json")))
      throw complain(["model"], `is no Hugging Face id, and ${folder} holds no config.json.`);
    await preflight({ base: settings, rows: [] }, machine, complain, data);
  },
  async run(job) {
    const { settings, data } = job;
    const outcome = await fetchModel({ ...settings, model: locateModel(settings.model, data.home) }, job);
    return { ...outcome, settings: { ...settings, ...outcome.settings } };
  },
};
