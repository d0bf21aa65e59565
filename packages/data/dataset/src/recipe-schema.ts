import { LEVELS, SPLITS } from "@crosstrain/core";
import { importOptionsSchema } from "@crosstrain/importers";
import { fileOriginSchema, type FileSourceInput, horizonSchema } from "@crosstrain/sources";
import { z } from "zod";
import { configName, DATASET_FORMATS } from "./manifest.ts";

export const RECIPE_VERSION = 1;

export const seedSchema = z.int().min(0);
export const formatsSchema = z.array(z.enum(DATASET_FORMATS)).min(1);

const level = z.enum(LEVELS);
export const difficultySchema = z.union([z.int(), z.tuple([z.int(), z.int()]).readonly(), z.literal("all")], {
  error: "is no difficulty. Give a whole number, [lowest, highest] or all.",
});
const bySplit = <T extends z.ZodType>(value: T) =>
  z.strictObject(
    Object.fromEntries(SPLITS.map((split) => [split, value.optional()])) as Record<
      (typeof SPLITS)[number],
      z.ZodOptional<T>
    >,
  );
const rows = bySplit(z.int().min(0));
const files = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string().min(1)).min(1),
);
const names = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(z.string().min(1)),
);
/** Each task says what its own settings are, so these are checked once the task is known. */
const settings = z.record(z.string(), z.unknown()).default({});

const horizon = horizonSchema.optional();

const drawn = { level: level.optional(), difficulty: difficultySchema.optional(), rows, settings, horizon };

/** Each kind of config is told by its leading key. */
export const CONFIG_SCHEMAS = {
  task: z.strictObject({ task: z.string(), ...drawn }),
  corpus: z.strictObject({
    corpus: z.array(z.strictObject({ source: z.string(), ...drawn })).min(1),
  }),
  mix: z.strictObject({
    mix: z.record(z.string(), z.number().positive()),
    rows,
    repeat: z.boolean().optional(),
  }),
  import: z.strictObject({
    import: z.string(),
    files: bySplit(files),
    level: level.optional(),
    options: importOptionsSchema.optional(),
    credit: z.string().optional(),
    horizon,
  }),
  dataset: z.strictObject({ dataset: z.string(), config: z.string().optional(), horizon }),
};

export type ConfigKind = keyof typeof CONFIG_SCHEMAS;
export type ConfigOf<Kind extends ConfigKind> = z.infer<(typeof CONFIG_SCHEMAS)[Kind]>;

export const recipeSchema = z.strictObject({
  version: z
    .literal(RECIPE_VERSION, {
      error: ({ input }) =>
        input === String(RECIPE_VERSION)
          ? "is in quotes. Remove them."
          : `is not ${RECIPE_VERSION}, the version that this release reads. Upgrade crosstrain, or correct it.`,
    })
    .optional(),
  plugins: names.default([]),
  requirements: names.default([]),
  seed: seedSchema.default(0),
  formats: formatsSchema.default(["arrow", "parquet"]),
  shardRows: z.int().min(1).default(250_000),
  inputs: fileOriginSchema.default({}),
  exclude: z
    .array(z.strictObject({ task: z.string(), files, options: importOptionsSchema.optional() }))
    .default([]),
  configs: z.record(
    configName,
    z.union([z.string().min(1), z.record(z.string(), z.unknown())], {
      error: "must be a file's path, or keys with values.",
    }),
  ),
});

export type CheckedRecipe = z.infer<typeof recipeSchema>;

/** A recipe as an object, in the shape of the YAML file. */
export type Recipe = Omit<z.input<typeof recipeSchema>, "configs"> & {
  configs: Record<
    string,
    | z.input<(typeof CONFIG_SCHEMAS)[ConfigKind]>
    | FileSourceInput
    | (Exclude<FileSourceInput, string> & { credit?: string })
  >;
};
