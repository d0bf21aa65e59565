import { basename } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import { InputError, type Split, SPLITS } from "@crosstrain/core";
import { checkSchema, complainAt } from "@crosstrain/files";
import type { ImportOptions } from "@crosstrain/importers";
import { openCatalog } from "@crosstrain/plugins";
import { z } from "zod";
import { writeDataset } from "./build.ts";
import { configName, type DatasetFormat, type Manifest, pluginsOf } from "./manifest.ts";
import { addTaskTokens, planCopy } from "./plan-configs.ts";
import type { ConfigPlan, Part, Plan } from "./plan.ts";
import { formatsSchema, recipeSchema, seedSchema } from "./recipe-schema.ts";
import type { WorkOptions } from "./run-jobs.ts";
import { readVocabulary, vocabularyOf } from "./tokenizer.ts";

export interface ImportDatasetOptions extends WorkOptions {
  task: string;
  files: readonly string[];
  split: Split;
  /** A dataset already there keeps its other configs and splits. */
  out: string;
  /** Default: the task's id, with `-` for `/`. */
  config?: string;
  options?: ImportOptions;
  /** Whose data this is, and under which licence. The dataset card shows it. */
  credit?: string;
  formats?: readonly DatasetFormat[];
  seed?: number;
}

const argumentsSchema = z.object({
  config: configName,
  files: z.array(z.string()).min(1),
  split: z.enum(SPLITS),
  formats: formatsSchema.optional(),
  seed: seedSchema.optional(),
});

async function planImport(
  request: ImportDatasetOptions & { config: string; catalog: Catalog },
  previous?: Manifest,
): Promise<Plan> {
  const { split, out, config, credit, catalog, options = {} } = request;
  const task = catalog.task(request.task);
  if (previous) catalog.requirePlugins(pluginsOf(previous), `The dataset ${out}`);
  const recipe = previous?.recipe ?? { version: 1, configs: {} };
  const checked = checkSchema(recipeSchema, recipe, complainAt(`The recipe in ${out}`));
  const found = Object.hasOwn(checked.configs, config) ? checked.configs[config] : undefined;
  const written = typeof found === "string" ? { file: found } : found;
  if (written && (written.import !== task.id || written.level)) {
    throw new InputError(
      `${out} already has a config ${config} of another kind. Name a new one with --config.`,
    );
  }

  // Only a file's own name is recorded, since a manifest may be published.
  const files = request.files.map((path) => ({ name: basename(path), path }));
  const part: Part = { type: "import", id: task.id, files, options, origin: request.files.join(", ") };
  const kept = new Map(
    Object.entries(previous?.configs ?? {}).map(([name, old]) => [name, planCopy(out, old, name)]),
  );
  const old = kept.get(config);
  const credits = [...new Set([...(old?.credits ?? []), ...(credit ? [credit] : [])])];
  const planned: ConfigPlan = {
    kind: "problems",
    imported: true,
    credits,
    splits: { ...old?.splits, [split]: [part] },
  };
  const entry = {
    import: task.id,
    files: { ...(written?.files as object | undefined), [split]: files.map(({ name }) => name) },
    options,
    credit: credits.join(" ") || undefined,
  };

  const tokens = new Set(previous ? await readVocabulary(out) : []);
  addTaskTokens(task, tokens);
  return {
    recipe: { ...recipe, configs: { ...(recipe.configs as object), [config]: entry } },
    seed: request.seed ?? previous?.seed ?? checked.seed,
    scale: previous?.scale ?? 1,
    formats: [...new Set(request.formats ?? previous?.formats ?? checked.formats)].sort(),
    shardRows: checked.shardRows,
    vocabulary: vocabularyOf(tokens),
    excluded: new Set(),
    configs: Object.fromEntries(kept.set(config, planned)),
  };
}

/** Writes other people's problems as one split of a dataset folder, labelled by our solver. */
export async function importDataset(options: ImportDatasetOptions): Promise<Manifest> {
  const catalog = await openCatalog(options);
  const request = {
    ...options,
    catalog,
    config: options.config ?? catalog.task(options.task).id.replaceAll("/", "-"),
  };
  checkSchema(argumentsSchema, request, complainAt("import"));
  return writeDataset(request.out, request, (previous) => planImport(request, previous));
}
