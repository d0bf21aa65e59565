import { type Split, SPLITS } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import { z } from "zod";
import { writeDataset } from "./build.ts";
import type { DatasetRow, RowKind } from "./columns.ts";
import { configName, type DatasetFormat, type Manifest } from "./manifest.ts";
import type { ConfigPlan } from "./plan.ts";
import { formatsSchema, recipeSchema } from "./recipe-schema.ts";
import type { WorkOptions } from "./run-jobs.ts";
import { vocabularyOf } from "./tokenizer.ts";

export interface GivenConfig {
  /** Default `problems`. */
  kind?: RowKind;
  credits?: string[];
  /** Some of its rows are cut. */
  hasHorizon?: true;
  /** Rows of the catalog's tasks, or from `fileRow`. They keep their order and their repeats. */
  splits: Partial<Record<Split, Iterable<DatasetRow> | AsyncIterable<DatasetRow>>>;
}

export interface WriteRowsOptions extends WorkOptions {
  /** A dataset already there is replaced. Other files stay. */
  out: string;
  configs: Record<string, GivenConfig>;
  formats?: readonly DatasetFormat[];
  seed?: number;
  /** The tokens that the rows of a corpus are encoded with, in the order of their ids. */
  vocabulary?: string[];
}

const argumentsSchema = z.object({
  configs: z.record(configName, z.unknown()),
  formats: formatsSchema.optional(),
});

function planGiven(
  name: string,
  { kind = "problems", credits = [], splits, hasHorizon }: GivenConfig,
): ConfigPlan {
  const parts = SPLITS.flatMap((split) => {
    const rows = splits[split];
    return rows ? [[split, [{ type: "given", open: () => rows, origin: `${name}/${split}` }]]] : [];
  });
  return { kind, imported: true, hasHorizon, credits, splits: Object.fromEntries(parts) };
}

/** Writes exactly these rows as a dataset folder. Its manifest's recipe copies the folder. */
export function writeRows(options: WriteRowsOptions): Promise<Manifest> {
  checkSchema(argumentsSchema, options, complainAt("options"));
  const configs = Object.entries(options.configs);
  const copies = configs.map(([config]) => [config, { dataset: ".", config }]);
  const recipe = { version: 1, configs: Object.fromEntries(copies) };
  const defaults = recipeSchema.parse(recipe);
  return writeDataset(options.out, options, async () => ({
    recipe,
    seed: options.seed ?? defaults.seed,
    scale: 1,
    formats: [...new Set(options.formats ?? defaults.formats)].sort(),
    shardRows: defaults.shardRows,
    vocabulary: options.vocabulary ?? vocabularyOf([]),
    excluded: new Set(),
    keepsLeaks: true,
    configs: Object.fromEntries(configs.map(([name, config]) => [name, planGiven(name, config)])),
  }));
}
