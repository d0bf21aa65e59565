/** What a language model's stages are expected to take. Each rollout is taken to run to its token limit. */
import { readFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import type { ProblemRow } from "@crosstrain/core";
import { z } from "zod";
import type { StageData } from "../stage-data.ts";
import { ROLLOUT_BYTES } from "../gpt/gpt2-cost.ts";
import { type GrpoSettings, localSamplingSchema, type SftSettings } from "./grpo-settings.ts";
import { locateModel } from "./open-model-check.ts";
import type { EvaluateSettings, StageCost } from "../stage-kind.ts";

const CHARACTERS_A_TOKEN = 3.5;
/** Of each task and level, to tell their length. */
const SAMPLED_ROWS = 100;
/** A transformer's layer has about this many parameters for each width squared, and LoRA this many for each width × rank. */
const LAYER_SQUARES = 12;
const ADAPTER_ROWS = 18;
const LOSS_BYTES = 120;

const configSchema = z.object({ hidden_size: z.int(), num_hidden_layers: z.int(), vocab_size: z.int() });

interface ModelSize {
  parameters: number;
  width: number;
  layers: number;
  isOnDisk: boolean;
}

async function readConfig(model: string, home: string): Promise<z.infer<typeof configSchema>> {
  const cached = async (): Promise<string> => {
    const { getHFHubCachePath, getRepoFolderName } = await import("@huggingface/hub");
    const repository = join(getHFHubCachePath(), getRepoFolderName({ name: model, type: "model" }));
    return join(repository, "snapshots", await readFile(join(repository, "refs/main"), "utf8"));
  };
  const local = locateModel(model, home);
  const folder = isAbsolute(local) ? local : await cached();
  return configSchema.parse(JSON.parse(await readFile(join(folder, "config.json"), "utf8")));
}

/** From its configuration where that is on this machine, or else from a name such as `Qwen2.5-1.5B`. */
async function sizeOf(base: unknown, { home }: StageData): Promise<ModelSize | undefined> {
  const { model } = base as { model: string };
  const config = await readConfig(model, home).catch(() => undefined);
  if (config) {
    const { hidden_size: width, num_hidden_layers: layers, vocab_size: vocabulary } = config;
    return {
      parameters: LAYER_SQUARES * layers * width ** 2 + vocabulary * width,
      width,
      layers,
      isOnDisk: true,
    };
  }
  const [, count, unit] = /[-_](\d+(?:\.\d+)?)([mb])(?![a-z])/i.exec(model) ?? [];
  if (!count) return undefined;
  const parameters = Number(count) * (unit!.toLowerCase() === "b" ? 1e9 : 1e6);
  const layers = 28;
  return { parameters, width: Math.sqrt(parameters / LAYER_SQUARES / layers), layers, isOnDisk: false };
}

function meanTokens(rows: ProblemRow[], text: (row: ProblemRow) => string): number {
  return rows.reduce((sum, row) => sum + text(row).length, 0) / rows.length / CHARACTERS_A_TOKEN;
}

const promptOf = ({ prompt }: ProblemRow): string => prompt.map(({ content }) => content).join("");

const solutionOf = ({ solution }: ProblemRow): string => solution;

/** The download, in 16-bit weights, goes to Hugging Face's cache once for all seeds. */
export async function fetchCost(settings: unknown, data: StageData): Promise<StageCost> {
  const size = await sizeOf(settings, data);
  return { tokens: 0, bytes: 0, sharedBytes: size && !size.isOnDisk ? 2 * size.parameters : 0, work: 0 };
}

export async function adapterCost(
  settings: SftSettings | GrpoSettings,
  data: StageData,
  [base]: unknown[],
): Promise<StageCost> {
  const { train, steps, prompts, loraRank } = settings;
  const rows = await data.select(
    train.map(({ config }) => ({ config, split: "train", problems: SAMPLED_ROWS })),
  );
  const isRl = "samples" in settings;
  const sequences = steps * prompts * (isRl ? settings.samples : 1);
  const written = isRl ? settings.maxNewTokens : meanTokens(rows, solutionOf);
  const size = await sizeOf(base, data);
  return {
    tokens: Math.round(sequences * written),
    bytes: size ? 4 * ADAPTER_ROWS * loraRank * size.width * size.layers : 0,
    work: size && size.parameters * sequences * (written + meanTokens(rows, promptOf)),
  };
}

export async function samplingCost(
  { sets, samples, options }: EvaluateSettings,
  data: StageData,
  [base]: unknown[],
): Promise<StageCost> {
  const rows = await data.select(sets);
  const size = await sizeOf(base, data);
  if (samples === 0) {
    const [asked, tokens] = [promptOf, solutionOf].map((text) => rows.length * meanTokens(rows, text));
    const work = size && size.parameters * (asked! + tokens!);
    return { tokens: Math.round(tokens!), bytes: rows.length * LOSS_BYTES, work };
  }
  const rollouts = rows.length * samples;
  const tokens = rollouts * localSamplingSchema.parse(options).maxNewTokens;
  return {
    tokens,
    bytes: tokens * CHARACTERS_A_TOKEN + rollouts * ROLLOUT_BYTES,
    work: size && size.parameters * (tokens + rollouts * meanTokens(rows, promptOf)),
  };
}
