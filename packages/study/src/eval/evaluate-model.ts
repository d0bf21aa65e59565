/** Measures one model on one task, with no study file. */
import { readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type CatalogOptions, sampleRows } from "@crosstrain/catalog";
import {
  InputError,
  type Level,
  LEVELS,
  type OnProgress,
  type RolloutRow,
  type Split,
  SPLITS,
  type Verdict,
} from "@crosstrain/core";
import { checkSchema, type Complain, withFolderLock, writeAtomic } from "@crosstrain/files";
import { openCatalog, pluginVariables } from "@crosstrain/plugins";
import { readRollout, RolloutSummarizer, type ScoreSummary } from "@crosstrain/rewards";
import { z } from "zod";
import { fingerprint, without } from "../plan/fingerprint.ts";
import { type Machine, type MachineOptions, openMachine } from "../run/machine.ts";
import { readOwnLines } from "../run/run-folder.ts";
import { apiKeyOf, endpointSchema } from "../stages/endpoint-client.ts";
import { ROLLOUTS_FILE } from "../stages/open-model-spec.ts";
import { findModel } from "./find-model.ts";
import { type EvalModel, sampleModel } from "./sample-model.ts";

/** Rows and completions are held in memory. */
const MAX_ROLLOUTS = 1_000_000;

export interface EvalOptions extends CatalogOptions, Pick<MachineOptions, "device" | "threads" | "python"> {
  task: string;
  /** A Hugging Face id or folder, a PEFT adapter, a study's training stage, or with `endpoint` the served name. */
  model: string;
  /** An OpenAI-compatible server, with the keys of a study's `endpoint` base. */
  endpoint?: Omit<z.input<typeof endpointSchema>, "model">;
  /** Default: both. */
  level?: Level;
  /** Rungs of the task's ladder, in place of levels. */
  difficulty?: number[];
  /** Changes to each level's settings, as in a recipe. */
  settings?: Record<string, unknown>;
  /** Default `validation`. */
  split?: Split;
  /** Of each level. Default 50. */
  problems?: number;
  /** For each problem. Default 8, or 1 at temperature 0. */
  samples?: number;
  /** Default 1. 0 is greedy. */
  temperature?: number;
  /** Draws the problems and the samples. Default 0. */
  seed?: number;
  /** Default 1024, or the small GPT's own limit. */
  maxNewTokens?: number;
  /** Rollouts that a Hugging Face model writes at once. Default 64. */
  batch?: number;
  lenient?: boolean;
  strict?: boolean;
  /** The k of pass@k. Default: the samples. */
  k?: number[];
  /** The rollouts' file. Default: one under `runs/eval`, named after what was measured. */
  out?: string;
  /** Stops the work, which the same call resumes. */
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  onProgress?: OnProgress;
}

export interface Evaluated {
  /** One for each level. */
  summaries: ScoreSummary[];
  rolloutsFile: string;
  warnings: string[];
}

const count = z.int().min(1);

const optionsSchema = z.object({
  task: z.string(),
  model: z.string().min(1),
  level: z.enum(LEVELS).optional(),
  difficulty: z.array(z.int().min(0)).min(1).optional(),
  split: z.enum(SPLITS).default("validation"),
  problems: count.default(50),
  samples: count.optional(),
  temperature: z.number().min(0).default(1),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0),
  maxNewTokens: count.optional(),
  batch: count.optional(),
  lenient: z.boolean().optional(),
  strict: z.boolean().optional(),
  k: z.array(count).optional(),
});

const complain: Complain = (path, message) => new InputError(`eval: ${path.join(".")} ${message}`);

function levelsOf({
  level,
  difficulty,
}: Pick<EvalOptions, "level" | "difficulty">): { level?: Level; difficulty?: number }[] {
  if (!difficulty) return (level ? [level] : LEVELS).map((each) => ({ level: each }));
  if (level) throw complain(["difficulty"], "cannot stand beside a level. Give one of the two.");
  return [...new Set(difficulty)].map((each) => ({ difficulty: each }));
}

function checkedOptions(options: EvalOptions): z.infer<typeof optionsSchema> & { samples: number } {
  const checked = checkSchema(optionsSchema, options, complain);
  const { temperature, samples = temperature === 0 ? 1 : 8, problems, k = [] } = checked;
  if (temperature === 0 && samples > 1)
    throw complain(
      ["samples"],
      `is ${samples}, and at temperature 0 all would be alike. Raise the temperature.`,
    );
  if (Math.max(...k) > samples) throw complain(["k"], `is at most the samples, ${samples}. Raise those.`);
  if (problems * samples * levelsOf(checked).length > MAX_ROLLOUTS)
    throw complain(["problems"], `× samples gives over ${MAX_ROLLOUTS} rollouts, which is the limit.`);
  return { ...checked, samples };
}

async function modelOf({ model, endpoint: keys }: EvalOptions): Promise<EvalModel> {
  if (!keys) return findModel(model);
  const endpoint = checkSchema(endpointSchema, { ...keys, model }, complain);
  if (endpoint.apiKeyVariable && !apiKeyOf(endpoint))
    throw new InputError(
      "The variable that should hold the endpoint's key is not set. Export the key under that name.",
    );
  return { kind: "endpoint", endpoint };
}

/** Stopped work is resumed only for the same model: a local one counts by when its files last changed. */
async function identityOf(model: EvalModel): Promise<unknown> {
  if (model.kind === "endpoint") return [model.endpoint.url, model.endpoint.model, model.endpoint.request];
  if (model.kind === "small-gpt") return [model.weights, (await stat(model.weights)).mtimeMs];
  const changes: number[] = [];
  for (const folder of [model.adapter, "model" in model.base && model.base.model]) {
    if (!folder) continue;
    for (const name of await readdir(folder).catch(() => []))
      if (/\.(safetensors|bin)$/.test(name)) changes.push((await stat(join(folder, name))).mtimeMs);
  }
  return [model, changes];
}

const forFileName = (text: string): string =>
  text
    .replace(/[^\w.]+/g, "-")
    .replace(/^[-.]+|-$/g, "")
    .slice(-48);

export async function evaluateModel(options: EvalOptions): Promise<Evaluated> {
  const { task, level, difficulty, split, problems, samples, temperature, seed, k, ...others } =
    checkedOptions(options);
  const { settings, signal = new AbortController().signal, onNotice = () => {}, onProgress } = options;
  const model = await modelOf(options);
  const catalog = await openCatalog(options);
  const rows = levelsOf({ level, difficulty }).flatMap((each) => [
    ...sampleRows({ task, catalog, ...each, settings, split, seed, count: problems }),
  ]);
  const keys = without(model.kind === "open-model" ? ["model"] : ["model", "batch"], others);
  const decoding = { temperature, samples, options: keys };
  const id = fingerprint([
    await identityOf(model),
    [rows, catalog.revisionOf(task)],
    [seed, temperature, samples, without(["batch"], keys)],
  ]);
  const name = `${forFileName(task)}_${forFileName(options.model)}_${id}.jsonl`;
  const rolloutsFile = resolve(options.out ?? join("runs", "eval", name));
  if ((await stat(rolloutsFile).catch(() => undefined))?.isDirectory())
    throw complain(["out"], `is the folder ${rolloutsFile}. Name a file, such as rollouts.jsonl.`);
  const folder = `${rolloutsFile}.unfinished-${id}`;

  const { device, threads, python } = options;
  const bare = await openMachine(
    { device: model.kind === "endpoint" ? "cpu" : device, threads, python, jobs: 1 },
    onNotice,
  );
  const machine: Machine = {
    ...bare,
    async python(environmentName) {
      const environment = await bare.python(environmentName);
      const staging = { folder: join(folder, "plugins"), taskIds: [task], python, onNotice };
      return {
        ...environment,
        env: { ...environment.env, ...(await pluginVariables(catalog, environment, staging)) },
      };
    },
  };

  const summarizer = new RolloutSummarizer({ catalog });
  // Two rungs may hold one problem, in other words.
  const promptKey = ({ level, id }: { level?: string; id?: string }): string => `${level} ${id}`;
  const prompts = new Map(rows.map(({ extra_info, prompt }) => [promptKey(extra_info), prompt]));
  async function* lines(): AsyncGenerator<string> {
    for await (const rollout of readOwnLines<RolloutRow & Verdict & { mode?: string }>(
      join(folder, ROLLOUTS_FILE),
    )) {
      if (rollout.mode === "greedy" && temperature > 0) continue;
      const row = { ...rollout, temperature, model: options.model, prompt: prompts.get(promptKey(rollout)) };
      const read = readRollout(row);
      summarizer.add(read, read.cutOff && rollout.acc !== 1 ? { ...rollout, reason: "cut_off" } : rollout);
      yield `${JSON.stringify(row)}\n`;
    }
  }
  const { warnings } = await withFolderLock(folder, async () => {
    const outcome = await sampleModel(model, rows, decoding, {
      folder,
      seed,
      machine,
      slot: 0,
      signal,
      data: { home: process.cwd(), ownTasks: new Map(), catalog },
      onStep: ({ step, steps }) => onProgress?.({ label: "rollouts", done: step, total: steps }),
    });
    await writeAtomic(rolloutsFile, lines());
    return outcome;
  });
  await rm(folder, { recursive: true, force: true });
  return { summaries: summarizer.summarize({ k }), rolloutsFile, warnings };
}
