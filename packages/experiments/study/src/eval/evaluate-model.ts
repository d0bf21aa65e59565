/** Measures one model on one task, with no study file. */
import { readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import {
  apiKeyOf,
  endpointSchema,
  type Machine,
  openMachine,
  ROLLOUTS_FILE,
  type RowLoss,
} from "@crosstrain/backends";
import { type Catalog, sampleRows } from "@crosstrain/catalog";
import { InputError, type RolloutRow, SPLITS, type Verdict } from "@crosstrain/core";
import {
  checkSchema,
  fingerprint,
  readOwnLines,
  withFolderLock,
  without,
  refuseForeignFile,
  writeAtomic,
  writeOutput,
} from "@crosstrain/files";
import { openCatalog, pluginVariables } from "@crosstrain/plugins";
import { readRollout, RolloutSummarizer, type ScoreSummary } from "@crosstrain/rewards";
import { namesFile } from "@crosstrain/sources";
import { type CheckedOptions, checkedOptions, complain, type EvalOptions, levelsOf } from "./eval-options.ts";
import { type EvalProblems, fileProblems } from "./file-problems.ts";
import { findModel } from "./find-model.ts";
import { type EvalModel, sampleModel } from "./sample-model.ts";

export interface Evaluated {
  /** One for each level. */
  summaries: ScoreSummary[];
  /** In place of summaries. The file then has each row's bits and bytes. */
  loss?: { task: string; rows: number; bitsPerByte: number };
  rolloutsFile: string;
  warnings: string[];
}

async function problemsOf(
  { task, settings, onNotice = () => {} }: EvalOptions,
  checked: CheckedOptions,
  catalog: Catalog,
): Promise<EvalProblems> {
  const { level, difficulty, split, seed, problems: count, metric = "accuracy" } = checked;
  if (typeof task !== "string" || namesFile(task, process.cwd())) {
    const stray = Object.entries({ level, difficulty, settings }).find(([, value]) => value !== undefined);
    if (stray)
      throw complain([stray[0]], "is for a generated task, and these rows come from a file. Remove it.");
    return fileProblems(task, checked, onNotice);
  }
  if (split === "all")
    throw complain(["split"], `is all, which is for a file. Use one of: ${SPLITS.join(", ")}.`);
  const rows = levelsOf(checked).flatMap((each) => [
    ...sampleRows({ task, catalog, ...each, settings, split: split ?? "validation", seed, count }),
  ]);
  return { name: task, rows, scorers: new Map(), metric };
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
  const checked = checkedOptions(options);
  const { samples, temperature, seed, k } = checked;
  const { signal = new AbortController().signal, onNotice = () => {}, onProgress } = options;
  const model = await modelOf(options);
  const catalog = await openCatalog(options);
  const { name: task, rows, scorers, metric } = await problemsOf(options, checked, catalog);
  const taskIds = [...new Set(rows.map(({ data_source }) => data_source))].filter((id) => catalog.has(id));
  const { maxNewTokens, lenient, strict, batch } = checked;
  const keys = { maxNewTokens, lenient, strict, ...(model.kind === "open-model" && { batch }) };
  if (metric === "loss" && model.kind === "endpoint")
    throw new InputError(
      "A served model's loss cannot be measured. Give the rows a scorer, or name the model's weights.",
    );
  const decoding =
    metric === "loss" ? { temperature: 0, samples: 0, options: {} } : { temperature, samples, options: keys };
  const id = fingerprint([
    await identityOf(model),
    [rows, ...taskIds.map((each) => catalog.revisionOf(each))],
    [seed, decoding.temperature, decoding.samples, without(["batch"], keys)],
  ]);
  const name = `${forFileName(task)}_${forFileName(options.model)}_${id}.jsonl`;
  const rolloutsFile = resolve(options.out ?? join("runs", "eval", name));
  if ((await stat(rolloutsFile).catch(() => undefined))?.isDirectory())
    throw complain(["out"], `is the folder ${rolloutsFile}. Name a file, such as rollouts.jsonl.`);
  if (options.out !== undefined) await refuseForeignFile(rolloutsFile);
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
      const staging = { folder: join(folder, "plugins"), taskIds, python, onNotice };
      return {
        ...environment,
        env: { ...environment.env, ...(await pluginVariables(catalog, environment, staging)) },
      };
    },
  };

  const summarizer = new RolloutSummarizer({ catalog });
  // Two levels may hold one problem, in other words.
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
  const totals = { bits: 0, bytes: 0 };
  async function* lossLines(): AsyncGenerator<string> {
    for await (const loss of readOwnLines<RowLoss>(join(folder, "losses.jsonl"))) {
      totals.bits += loss.bits;
      totals.bytes += loss.bytes;
      yield `${JSON.stringify(loss)}\n`;
    }
  }
  const { warnings } = await withFolderLock(folder, async () => {
    const outcome = await sampleModel(model, rows, decoding, {
      folder,
      seed,
      machine,
      slot: 0,
      signal,
      data: { home: process.cwd(), scorers, catalog },
      onStep: ({ step, steps }) => onProgress?.({ label: "rollouts", done: step, total: steps }),
    });
    const write = options.out === undefined ? writeAtomic : writeOutput;
    await write(rolloutsFile, metric === "loss" ? lossLines() : lines());
    return outcome;
  });
  await rm(folder, { recursive: true, force: true });
  const loss =
    metric === "loss" ? { task, rows: rows.length, bitsPerByte: totals.bits / totals.bytes } : undefined;
  return { summaries: summarizer.summarize({ k }), loss, rolloutsFile, warnings };
}
