/** What the user's `--model` names: a Hugging Face model, something that a study trained, or a served model. */
import { existsSync, statSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { ADAPTER_FOLDER, BASE_FILE, GPT2_WEIGHTS, HUB_ID } from "@crosstrain/backends";
import { InputError, quote } from "@crosstrain/core";
import { z } from "zod";

const ADAPTER_CONFIG = "adapter_config.json";
/** The format's own limit. */
const LONGEST_HEADER = 100_000_000;

export interface SmallGpt {
  kind: "small-gpt";
  weights: string;
}

export interface OpenModel {
  kind: "open-model";
  /** A `model.json` that pins the base, or else an id or a folder. */
  base: { file: string } | { model: string };
  adapter?: string;
}

async function readAs<T>(schema: z.ZodType<T>, read: () => Promise<string>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(await read()));
  } catch {
    return undefined;
  }
}

/** The trainer keeps a record in the metadata of its safetensors files. */
async function trainerRecord(file: string): Promise<string> {
  const handle = await open(file);
  try {
    const length = (await handle.read(Buffer.alloc(8), 0, 8, 0)).buffer.readBigUInt64LE();
    if (length > LONGEST_HEADER) return "";
    const { buffer } = await handle.read(Buffer.alloc(Number(length)), 0, Number(length), 8);
    return JSON.parse(buffer.toString())["__metadata__"].crosstrain;
  } finally {
    await handle.close();
  }
}

async function smallGpt(weights: string): Promise<SmallGpt | undefined> {
  const record = await readAs(z.object({ vocabulary: z.array(z.string()) }), () => trainerRecord(weights));
  return record && { kind: "small-gpt", weights };
}

/** A stage's adapter goes on the very base that it was trained on, which stands beside it in the run's folder. */
async function adapted(adapter: string): Promise<OpenModel> {
  const stage = dirname(adapter);
  const spec = await readAs(z.object({ base: z.string() }), () => readFile(join(stage, "spec.json"), "utf8"));
  const file = spec && join(dirname(stage), basename(dirname(spec.base)), BASE_FILE);
  if (file && existsSync(file)) return { kind: "open-model", base: { file }, adapter };
  const configFile = join(adapter, ADAPTER_CONFIG);
  const named = z.object({ base_model_name_or_path: z.string().min(1) });
  const config = await readAs(named, () => readFile(configFile, "utf8"));
  if (!config) throw new InputError(`${configFile} names no base model as base_model_name_or_path.`);
  return { kind: "open-model", base: { model: config.base_model_name_or_path }, adapter };
}

export async function findModel(name: string): Promise<SmallGpt | OpenModel> {
  const path = resolve(name);
  const has = (...file: string[]): boolean => existsSync(join(path, ...file));
  if (!existsSync(path)) {
    if (HUB_ID.test(name)) return { kind: "open-model", base: { model: name } };
    throw new InputError(
      `The model ${quote(name)} is no Hugging Face id, and ${path} does not exist. For a served model, add --url.`,
    );
  }
  if (has(ADAPTER_CONFIG)) return adapted(path);
  if (has(ADAPTER_FOLDER, ADAPTER_CONFIG)) return adapted(join(path, ADAPTER_FOLDER));
  if (has("config.json")) return { kind: "open-model", base: { model: path } };
  if (has(BASE_FILE)) return { kind: "open-model", base: { file: join(path, BASE_FILE) } };
  const small = await smallGpt(statSync(path).isFile() ? path : join(path, GPT2_WEIGHTS));
  if (small) return small;
  throw new InputError(
    `${path} holds no model. Name a folder with a config.json or an ${ADAPTER_CONFIG}, or the folder of a ` +
      "study's finished training stage, such as runs/<study>/seed-0/<stage>.",
  );
}
