import { isRowLevel, type RowLevel, SPLITS, type Split } from "@crosstrain/core";
import { z } from "zod";
import { isFileSource } from "./file-rows.ts";

export const MANIFEST_FILE = "manifest.json";
export const TOKENIZER_FILE = "tokenizer.json";
export const DATASET_FORMAT_VERSION = 1;

export const DATASET_FORMATS = ["arrow", "parquet", "jsonl", "csv"] as const;
export type DatasetFormat = (typeof DATASET_FORMATS)[number];

/** A config is a folder, here and on the Hub. */
export const configName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w+-]{0,99}$/,
    "is not a valid name. Use letters, digits, -, _ and +, beginning with a letter or digit.",
  );

export const rowLevelSchema = z.custom<RowLevel>(isRowLevel, "is not easy, hard or difficulty-N.");

const count = z.int().min(0);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

/** The pattern keeps a manifest from pointing outside its folder. */
export const shardPath = z.string().regex(/^[A-Za-z0-9][\w+-]*\/[a-z]+-\d{5,}-of-\d{5,}\.[a-z]+$/);

const shard = z.object({
  path: shardPath,
  format: z.enum(DATASET_FORMATS),
  rows: count,
  bytes: count,
  sha256,
});

const lengths = z.object({
  unit: z.enum(["characters", "tokens"]),
  min: count,
  median: count,
  mean: z.number(),
  p95: count,
  max: count,
  total: count,
});

/** The rows of a split that share a task, or a corpus source, and a level. */
const part = z.object({
  source: z.string(),
  /** Absent in a corpus, and where a file names none. */
  level: rowLevelSchema.optional(),
  rows: count,
  /** The share of traces in which the teacher skipped dead branches. Absent where it is not known. */
  shortenedShare: z.number().optional(),
  /** The accuracy of each baseline, on the first `baselineRows` rows: all of them, outside `train`. */
  baselines: z.record(z.string(), z.number()),
  baselineRows: count,
});

export const MAX_LISTED = 100;

/** The first `MAX_LISTED` cases, and how many there are in all. */
const listOf = <T extends z.ZodType>(item: T) => z.object({ count, first: z.array(item) });

const note = z.object({ file: z.string(), line: count, reason: z.string(), message: z.string() });

/** Rows count from 0, as `extra_info.index` does. */
const repeat = z.object({ row: count, id: z.string(), firstRow: count });

const overlap = z.object({
  row: count,
  id: z.string(),
  samePrompt: z.boolean(),
  other: z.object({ config: z.string(), split: z.enum(SPLITS), row: count }),
});

const split = z.object({
  rows: count,
  /** Of the rows' values, so it is the same for every format and shard size. */
  sha256,
  files: z.array(shard),
  /** `prompt` and the whole `solution` for problems; `text` for a corpus. */
  lengths: z.record(z.string(), lengths),
  parts: z.array(part),
  /** Only imported rows can repeat. */
  repeats: listOf(repeat),
  /** Rows whose problem also stands in an earlier split. Only imported rows cause them. */
  overlaps: listOf(overlap).extend({ samePrompt: count }),
  /** Problems that yielded no row, and train rows that matched a held-out one. */
  skipped: listOf(note).extend({ reasons: z.record(z.string(), count) }),
  /** Imported labels that our solver corrected. */
  correctedLabels: listOf(note),
});

const config = z.object({
  kind: z.enum(["problems", "corpus"]),
  /** Some rows are other people's: they keep their split and their licence. */
  imported: z.boolean(),
  /** Its rows have the column `horizon`. */
  hasHorizon: z.literal(true).optional(),
  credits: z.array(z.string()),
  splits: z.partialRecord(z.enum(SPLITS), split),
});

export const manifestSchema = z.object({
  formatVersion: z.literal(DATASET_FORMAT_VERSION),
  /** The release that wrote the folder, such as `crosstrain 0.1.0`. */
  generator: z.string(),
  seed: count,
  scale: z.number(),
  formats: z.array(z.enum(DATASET_FORMATS)).min(1),
  /** The recipe as written. `build` takes a manifest in place of a recipe file. */
  recipe: z.record(z.string(), z.unknown()),
  /** The plug-ins that its rows need. Absent when there are none. */
  plugins: z
    .array(z.object({ name: z.string(), digest: z.string(), provides: z.array(z.string()) }))
    .optional(),
  tokenizer: z.object({ size: count, sha256 }),
  configs: z.record(configName, config),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestConfig = z.infer<typeof config>;
export type ManifestSplit = z.infer<typeof split>;
export type ManifestPart = z.infer<typeof part>;
export type ManifestShard = z.infer<typeof shard>;
export type LengthStatistics = z.infer<typeof lengths>;

export function addCase<T>(list: { count: number; first: T[] }, item: T): void {
  if (list.count++ < MAX_LISTED) list.first.push(item);
}

export interface ManifestEntry {
  name: string;
  config: ManifestConfig;
  split: Split;
  entry: ManifestSplit;
}

/** Every split of every config, in order. */
export function manifestEntries({ configs }: Pick<Manifest, "configs">): ManifestEntry[] {
  return Object.entries(configs).flatMap(([name, config]) =>
    SPLITS.flatMap((split) => {
      const entry = config.splits[split];
      return entry ? [{ name, config, split, entry }] : [];
    }),
  );
}

/** The ids of the tasks and corpus sources that have rows in these configs. Rows from files have none. */
export function sourcesOf(configs: readonly ManifestConfig[]): string[] {
  return configs.flatMap(({ splits }) =>
    Object.values(splits).flatMap(({ parts }) =>
      parts.map(({ source }) => source).filter((id) => !isFileSource(id)),
    ),
  );
}

/** The recorded plug-ins, each cut down to what these configs use of it. */
export function pluginsOf(
  manifest: Manifest,
  configs = Object.values(manifest.configs),
): NonNullable<Manifest["plugins"]> {
  const used = new Set(sourcesOf(configs));
  return (manifest.plugins ?? [])
    .map((plugin) => ({ ...plugin, provides: plugin.provides.filter((id) => used.has(id)) }))
    .filter(({ provides }) => provides.length > 0);
}
