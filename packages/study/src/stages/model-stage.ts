/** `{ kind: model, model: Qwen/Qwen2.5-1.5B }` */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { BASE_FILE, OPEN_MODELS, openModelEngine } from "./open-model-engine.ts";
import { runPythonStage } from "./python-stage.ts";
import type { StageKind } from "./stage-kind.ts";

const HUB_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

const schema = z.strictObject({ model: z.string().min(1), revision: z.string().min(1).optional() });

export type ModelSettings = z.infer<typeof schema>;

/** The model's folder if there is one of that name beside the study file, or else its name as it is. */
export function locateModel(model: string, home: string): string {
  return existsSync(join(resolve(home, model), "config.json")) ? resolve(home, model) : model;
}

export const modelStage: StageKind<ModelSettings> = {
  role: "base",
  engine: openModelEngine,
  revision: 1,
  schema,
  modelFiles: [BASE_FILE],
  identity: (settings) => settings,
  uses: () => [],
  async check({ model }, _machine, complain, { home }) {
    if (HUB_ID.test(model) || existsSync(join(resolve(home, model), "config.json"))) return;
    throw complain(["model"], `is no Hugging Face id, and ${resolve(home, model)} holds no config.json.`);
  },
  async run(job) {
    const { settings, data, machine } = job;
    const model = locateModel(settings.model, data.home);
    const spec = { formatVersion: 1, stage: "fetch", out: ".", ...settings, model, device: machine.device };
    const outcome = await runPythonStage(OPEN_MODELS, spec, job, { distributed: false });
    return { ...outcome, settings: { ...settings, ...outcome.settings } };
  },
};
