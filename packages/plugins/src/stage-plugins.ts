/** Makes a catalog's plug-ins ready for a Python process, an archive or an export. */
import { readFile } from "node:fs/promises";
import { basename, delimiter, dirname, join, parse, relative, resolve } from "node:path";
import { type Catalog, type CatalogDescription, REASONING_GYM } from "@crosstrain/catalog";
import { InputError } from "@crosstrain/core";
import type { PackageNeeds, PythonEnvironment, PythonOptions } from "@crosstrain/environments";
import { writeAtomic } from "@crosstrain/files";
import { bundlePlugin } from "./bundle.ts";
import { isPythonPlugin, PLUGINS_VARIABLE, pythonPluginFiles } from "./load-catalog.ts";
import { packageVariables } from "./package-variables.ts";

function descriptionOf({ description }: Catalog): CatalogDescription {
  if (description) return description;
  throw new InputError("Tasks given as objects cannot reach another process. Put them in a plug-in.");
}

async function stageOne(path: string, folder: string): Promise<string> {
  if (isPythonPlugin(path)) {
    for (const file of pythonPluginFiles.get(path)!)
      await writeAtomic(join(folder, relative(dirname(path), file)), await readFile(file));
    return join(folder, basename(path));
  }
  const copy = join(folder, `${parse(path).name}.mjs`);
  await writeAtomic(copy, await bundlePlugin(path));
  return copy;
}

/** Writes a self-contained copy of each plug-in under the folder, and gives their paths. A copy keeps its plug-in's digest. */
export function stagePlugins(catalog: Catalog, folder: string): Promise<string[]> {
  const { plugins } = descriptionOf(catalog);
  return Promise.all(plugins.map((path, index) => stageOne(path, resolve(folder, String(index)))));
}

/** What Python must have installed to score these tasks. By default, those that the catalog has been asked for. */
export function packageNeeds(catalog: Catalog, taskIds: readonly string[] = catalog.provided): PackageNeeds {
  return {
    requirements: descriptionOf(catalog).requirements,
    reasoningGym: taskIds.some((id) => id.startsWith(REASONING_GYM)),
  };
}

export interface PluginVariablesOptions extends PythonOptions {
  /** Where the plug-ins' copies go. */
  folder: string;
  taskIds?: readonly string[];
}

/** The variables with which `crosstrain_rewards`, in this environment, knows every task of the catalog. */
export async function pluginVariables(
  catalog: Catalog,
  environment: PythonEnvironment,
  { folder, taskIds, ...options }: PluginVariablesOptions,
): Promise<Record<string, string>> {
  return {
    [PLUGINS_VARIABLE]: (await stagePlugins(catalog, folder)).join(delimiter),
    ...(await packageVariables(packageNeeds(catalog, taskIds), environment, options)),
  };
}
