/** `{ kind: model, model: Qwen/Qwen2.5-1.5B }` */
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { openModelEngine } from "./open-model-engine.ts";
import { BASE_FILE, OPEN_MODELS } from "./open-model-spec.ts";
import { locateModel, preflight } from "./open-model-check.ts";
import { runPythonStage } from "./python-stage.ts";
import type { StageKind } from "./stage-kind.ts";

const HUB_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

const schema = z.strictObject({ model: z.string().min(1), revision: z.string().min(1).optional() });

export type ModelSettings = z.infer<typeof schema>;

export { locateModel };

/** Weights, configuration, tokenizer and chat template. */
const MODEL_FILE =
  /\.(safetensors|json|jinja|model|tiktoken)$|^(pytorch_model.*\.bin|merges\.txt|vocab\.txt)$/;

export const modelStage: StageKind<ModelSettings> = {
  role: "base",
  engine: openModelEngine,
  revision: 1,
  schema,
  modelFiles: [BASE_FILE],
  identity: (settings) => settings,
  uses: () => [],
  localFiles({ model }, { home }) {
    const folder = resolve(home, model);
    if (!existsSync(join(folder, "config.json"))) return [];
    const files = readdirSync(folder).filter((name) => MODEL_FILE.test(name));
    return files.sort().map((name) => join(folder, name));
  },
  async check(settings, machine, complain, data) {
    const folder = resolve(data.home, settings.model);
    if (!HUB_ID.test(settings.model) && !existsSync(join(folder, "config.json")))
      throw complain(["model"], `is no Hugging Face id, and ${folder} holds no config.json.`);
    await preflight({ base: settings, rows: [] }, machine, complain, data);
  },
  async run(job) {
    const { settings, data, machine } = job;
    const model = locateModel(settings.model, data.home);
    const spec = { formatVersion: 1, stage: "fetch", out: ".", ...settings, model, device: machine.device };
    const outcome = await runPythonStage(OPEN_MODELS, spec, job, { distributed: false });
    return { ...outcome, settings: { ...settings, ...outcome.settings } };
  },
};
