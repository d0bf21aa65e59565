import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { Catalog } from "@crosstrain/catalog";
import { readYaml } from "@crosstrain/files";
import { loadCatalog } from "@crosstrain/plugins";
import { z } from "zod";
import type { Study } from "./study.ts";

export interface CatalogChoice {
  /** Modules or packages with more tasks, beside those that the file names. */
  plugins?: string[];
  /** What those of them in Python import, as pip writes it. */
  requirements?: string[];
  /** The catalog to add them to. Default: what ships, and the plug-ins in `CROSSTRAIN_PLUGINS`. */
  catalog?: Catalog;
}

const names = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()))
  .catch([]);

/** The build has the last word on a recipe's keys. A manifest keeps its own deeper, and they are never loaded. */
const recipeSchema = z
  .object({ plugins: names, requirements: names })
  .catch({ plugins: [], requirements: [] });

/** The tasks that ship, and the plug-ins that the caller, the study file and its recipe name. */
export async function catalogOfStudy(
  { home, dataPath, ...study }: Study,
  choice: CatalogChoice,
): Promise<Catalog> {
  const isRecipe = dataPath !== undefined && statSync(dataPath).isFile();
  const recipe = recipeSchema.parse(isRecipe ? (await readYaml(dataPath)).value : {});
  const requirements = [
    ...new Set([...(choice.requirements ?? []), ...study.requirements, ...recipe.requirements]),
  ];
  let catalog = await loadCatalog({ plugins: choice.plugins, requirements, base: choice.catalog });
  if (study.plugins.length > 0)
    catalog = await loadCatalog({ plugins: study.plugins, from: home, base: catalog });
  if (recipe.plugins.length > 0)
    catalog = await loadCatalog({ plugins: recipe.plugins, from: dirname(dataPath!), base: catalog });
  return catalog;
}
