/** What the small GPT reads: traces in the tokens of the study's dataset, or any task's text. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import type { Split } from "@crosstrain/core";
import { writeArrow } from "@crosstrain/dataset";
import { z } from "zod";
import type { DataUse } from "../data/requests.ts";
import type { StudyData } from "../data/study-data.ts";
import { fingerprint } from "../plan/fingerprint.ts";

export type Options = Record<string, unknown>;

export interface Place {
  data: StudyData;
  /** A stage's own, or a check's scratch folder. */
  folder: string;
  isCheck?: boolean;
}

export interface Gpt2Inputs {
  holds: "problems" | "prompts";
  /** A forecast's guess, spaces included. */
  charactersAToken: number;
  /** Empty for a split that the config lacks. */
  files(place: Place, config: string, split: Split): Promise<string[]>;
  /** The keys that every spec has beside its rows. */
  keys(place: Place): Options;
  /** The keys that tell a check of the model, before it exists. `base` holds its stage's settings. */
  baseKeys(place: Place, base: unknown): Promise<Options>;
  /** The options that a stage which samples these splits has unless it gives its own. */
  rolloutDefaults(data: StudyData, splits: Pick<DataUse, "config" | "split">[]): Options;
}

/** Relative to a stage's folder, so that a study's folder can move between attempts. */
function pathIn({ folder, isCheck }: Place, file: string): string {
  return isCheck ? resolve(file) : relative(folder, file) || ".";
}

export async function inScratch<T>(data: StudyData, check: (place: Place) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "crosstrain-"));
  try {
    return await check({ data, folder, isCheck: true });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export const TRACES: Gpt2Inputs = {
  holds: "problems",
  // In Countdown's and 3-SAT's traces.
  charactersAToken: 4.5,
  files: async (place, config, split) =>
    place.data.dataset.files(config, split, "arrow").map((file) => pathIn(place, file)),
  keys: (place) => ({ tokenizer: pathIn(place, place.data.dataset.tokenizerFile) }),
  baseKeys: async (_, base) => ({ model: (base as { options: Options } | undefined)?.options.model }),
  rolloutDefaults: () => ({}),
};

export interface TextBase {
  train: { config: string }[];
  wording: string[];
  options: Options;
}

/** The configs whose training text the vocabulary is fitted to. */
export function wordingOf({ train, wording }: TextBase): string[] {
  return [...new Set([...train.map(({ config }) => config), ...wording])].sort();
}

/** Over the defaults of the trainer's own, which are those of the paper's model. */
export const textModelSchema = z.looseObject({
  layers: z.unknown().default(3),
  width: z.unknown().default(64),
  heads: z.unknown().default(4),
  context: z.unknown().default(512),
});

/** Room for an end token, and for a reply a little longer than any that was taught. */
const SPARE_TOKENS = 16;

export const TEXT: Gpt2Inputs = {
  holds: "prompts",
  charactersAToken: 2,
  async files(place, config, split) {
    const { data, folder } = place;
    if (data.rowCount(config, split) === 0) return [];
    const built = data.arrowFiles(config, split);
    if (built) return built.map((file) => pathIn(place, file));
    const file = join(folder, `${split}-${fingerprint(config)}.arrow`);
    await writeArrow(file, await data.solvedRows(config, split));
    return [pathIn(place, file)];
  },
  keys: (place) => ({
    rewards: [...place.data.ownTasks].map(([task, { reward }]) => ({ task, function: reward })),
    rewardFolder: place.data.ownTasks.size > 0 ? pathIn(place, place.data.home) : undefined,
  }),
  async baseKeys(place, base) {
    const wording = [];
    for (const config of wordingOf(base as TextBase))
      wording.push({ files: await TEXT.files(place, config, "train") });
    return { model: (base as TextBase).options.model, wording };
  },
  // A model that has not learnt to stop would otherwise fill its whole context, every time.
  rolloutDefaults(data, splits) {
    const longest = Math.max(
      ...splits.map(({ config, split }) => data.lengths(config, split, "solution").max),
    );
    return longest > 0 ? { maxNewTokens: longest + SPARE_TOKENS } : {};
  },
};
