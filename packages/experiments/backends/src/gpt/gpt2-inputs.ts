/** What the small GPT reads: traces in the tokens of the study's dataset, or any task's text. */
import { join, relative, resolve } from "node:path";
import type { Split } from "@crosstrain/core";
import { writeArrow } from "@crosstrain/dataset";
import { fingerprint } from "@crosstrain/files";
import { z } from "zod";
import type { DataUse } from "../requests.ts";
import type { StageData } from "../stage-data.ts";

export type Options = Record<string, unknown>;

export interface Place {
  data: StageData;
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
  /** The keys that every spec has beside its rows. `base` holds the settings of the model's base. */
  keys(place: Place, base: unknown): Options;
  /** The keys that tell a check of the model, before it exists. */
  baseKeys(place: Place, base: unknown): Promise<Options>;
  /** The options that a stage which samples these splits has unless it has `given` its own. */
  rolloutDefaults(data: StageData, splits: Pick<DataUse, "config" | "split">[], given: Options): Options;
}

/** Relative to a stage's folder, so that a study's folder can move between attempts. */
function pathIn({ folder, isCheck }: Place, file: string): string {
  return isCheck ? resolve(file) : relative(folder, file) || ".";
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
  /** The study gave `model.context`, so that no row lengthens it. */
  hasFixedContext?: boolean;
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
});

export const TEXT_CONTEXT = 512;
/** Attention over this many tokens keeps 400 MB for its gradient. Longer chats are read in windows. */
const MAX_CONTEXT = 4096;

/** Room for an end token, and for a reply a little longer than any that was taught. */
const SPARE_TOKENS = 16;

const writtenFiles = new WeakMap<Place, Map<string, Promise<void>>>();

export const TEXT: Gpt2Inputs = {
  holds: "prompts",
  charactersAToken: 2,
  async files(place, config, split) {
    const { data, folder } = place;
    if (data.rowCount(config, split) === 0) return [];
    const built = data.arrowFiles(config, split);
    if (built) return built.map((file) => pathIn(place, file));
    const file = join(folder, `${split}-${fingerprint(config)}.arrow`);
    const written = writtenFiles.get(place) ?? new Map<string, Promise<void>>();
    writtenFiles.set(place, written);
    if (!written.has(file))
      written.set(
        file,
        data.rows(config, split).then((rows) => writeArrow(file, rows)),
      );
    await written.get(file);
    return [pathIn(place, file)];
  },
  keys: (place, base) => ({
    maxContext: (base as TextBase | undefined)?.hasFixedContext ? undefined : MAX_CONTEXT,
    rewards: [...place.data.scorers].map(([task, scorer]) => ({ task, function: scorer })),
    rewardFolder: place.data.scorers.size > 0 ? pathIn(place, place.data.home) : undefined,
  }),
  async baseKeys(place, base) {
    const wording = [];
    for (const config of wordingOf(base as TextBase))
      wording.push({ files: await TEXT.files(place, config, "train") });
    return { model: (base as TextBase).options.model, wording };
  },
  // A model that has not learnt to stop would otherwise fill its whole context, every time.
  rolloutDefaults(data, splits, given) {
    const scored = splits.filter(({ config }) => data.isScored(config));
    const longest = Math.max(
      ...scored.map(({ config, split }) => data.lengths(config, split, "solution").max),
    );
    // Outside ASCII, a character can take several tokens.
    return longest > 0 && !("maxNewTokens" in given)
      ? { maxNewTokens: longest + SPARE_TOKENS, fitSolutions: true }
      : {};
  },
};
