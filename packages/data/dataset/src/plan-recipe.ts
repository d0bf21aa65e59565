import { dirname, resolve } from "node:path";
import { type Catalog, type CatalogOptions } from "@crosstrain/catalog";
import { idOf, randomStream } from "@crosstrain/core";
import { checkSchema, complainAt, readYaml, shippedOr, type YamlFile } from "@crosstrain/files";
import { readProblems } from "@crosstrain/importers";
import { openCatalog } from "@crosstrain/plugins";
import { z } from "zod";
import { type DatasetFormat, type Manifest, manifestSchema } from "./manifest.ts";
import { planConfigs } from "./plan-configs.ts";
import { atKey, locateInput, type PlanContext, within } from "./plan-context.ts";
import type { Plan } from "./plan.ts";
import { type CheckedRecipe, formatsSchema, type Recipe, recipeSchema, seedSchema } from "./recipe-schema.ts";
import { vocabularyOf } from "./tokenizer.ts";

export interface RecipeOptions extends CatalogOptions {
  /** A YAML file, a dataset's `manifest.json`, the name of a recipe that ships, or an object. Default `paper`. */
  recipe?: string | Recipe;
  /** In place of the recipe's. */
  seed?: number;
  /** In place of the recipe's. */
  formats?: readonly DatasetFormat[];
  /** Multiplies every row count. Imported files are always taken whole. */
  scale?: number;
  /** The folder of the files that the recipe imports, in place of its own folder or its download. */
  input?: string;
  /** Hears of rows of a file that were left out, and the like. */
  onNotice?(message: string): void;
}

const overridesSchema = z.object({
  seed: seedSchema.optional(),
  formats: formatsSchema.optional(),
  scale: z.number().positive().optional(),
});
type Overrides = z.infer<typeof overridesSchema>;

/** A manifest stands for its recipe, with the seed, scale and formats that it was built with. */
async function readRecipe(
  recipe: string | Recipe,
): Promise<YamlFile & { built: Overrides; recorded?: Manifest["plugins"] }> {
  const { value, complain } =
    typeof recipe === "string" ? await readYaml(recipe) : { value: recipe, complain: complainAt("recipe") };
  if (typeof value !== "object" || value === null || !("formatVersion" in value && "recipe" in value)) {
    return { value, complain, built: {} };
  }
  return {
    value: value.recipe,
    complain: within(complain, "recipe"),
    built: checkSchema(overridesSchema, value, complain),
    recorded: checkSchema(manifestSchema.pick({ plugins: true }), value, complain).plugins ?? [],
  };
}

async function readExcluded(
  exclude: CheckedRecipe["exclude"],
  { catalog, inputs, complain }: PlanContext,
): Promise<Pick<Plan, "excluded" | "excludedPrompts">> {
  const excluded = new Set<string>();
  const excludedPrompts: string[] = [];
  const wording = randomStream(0, "excluded");
  for (const [index, { task: id, files, options }] of exclude.entries()) {
    const task = await atKey(complain, ["exclude", index, "task"], () => catalog.task(id));
    await atKey(complain, ["exclude", index, "files"], async () => {
      for (const name of files) {
        const { path } = await locateInput(name, inputs);
        for await (const { problem, prompt } of readProblems(task, path, { ...options, catalog })) {
          excluded.add(idOf(task, problem));
          excludedPrompts.push(prompt ?? task.prompt(problem, wording(0)));
        }
      }
    });
  }
  return { excluded, excludedPrompts };
}

/** A manifest names the commit of each dataset on the Hub, so that it builds the same rows again. */
function withRevisions(
  recipe: Record<string, unknown>,
  revisions: Map<string, string>,
): Record<string, unknown> {
  const configs = { ...(recipe.configs as Record<string, object>) };
  for (const [name, revision] of revisions) configs[name] = { ...configs[name], revision };
  return { ...recipe, configs };
}

/** Checks a whole recipe before any row is made. */
export async function planRecipe(options: RecipeOptions): Promise<Plan & { catalog: Catalog }> {
  const { recipe: asked = "paper", input } = options;
  const source = typeof asked === "string" ? shippedOr("recipes", asked) : asked;
  const given = checkSchema(overridesSchema, options, complainAt("options"));
  const { value, complain, built, recorded } = await readRecipe(source);
  const recipe = checkSchema(recipeSchema, value, complain);
  const recipeFolder = resolve(typeof source === "string" ? dirname(source) : ".");
  const givenFolder = input && resolve(input);
  // A manifest may be a stranger's, so the plug-ins that its recipe names are not loaded.
  const named = recorded
    ? {}
    : { plugins: recipe.plugins, requirements: recipe.requirements, from: recipeFolder };
  const catalog = await atKey(complain, ["plugins"], () => openCatalog(options, named));
  catalog.requirePlugins(recorded, "This manifest");
  const context: PlanContext = {
    scale: given.scale ?? built.scale ?? 1,
    catalog,
    inputs: { ...recipe.inputs, home: recipeFolder, folder: givenFolder ?? recipe.inputs.folder },
    givenFolder,
    revisions: new Map(),
    onNotice: options.onNotice,
    tokens: new Set(),
    complain,
  };
  const configs = await planConfigs(recipe.configs, context);
  return {
    recipe: withRevisions(value as Record<string, unknown>, context.revisions),
    seed: given.seed ?? built.seed ?? recipe.seed,
    scale: context.scale,
    formats: [...new Set(given.formats ?? built.formats ?? recipe.formats)].sort(),
    shardRows: recipe.shardRows,
    vocabulary: await atKey(complain, ["configs"], () => vocabularyOf(context.tokens)),
    ...(await readExcluded(recipe.exclude, context)),
    configs,
    catalog,
  };
}
