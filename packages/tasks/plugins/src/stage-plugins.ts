/** Makes a catalog's plug-ins ready for a Python process, an archive or an export. */
import { createReadStream } from "node:fs";
import { basename, delimiter, dirname, join, parse, resolve, sep } from "node:path";
import { type Catalog, type CatalogDescription, MATH_TASK, REASONING_GYM } from "@crosstrain/catalog";
import { InputError } from "@crosstrain/core";
import type { PackageNeeds, PythonEnvironment, PythonOptions } from "@crosstrain/environments";
import { writeAtomic } from "@crosstrain/files";
import { bundlePlugin } from "./bundle.ts";
import { isPythonPlugin, PLUGINS_VARIABLE, pythonPluginFiles } from "./load-catalog.ts";
import { packageVariables, WATCH_FILES } from "./package-variables.ts";

function descriptionOf({ description }: Catalog): CatalogDescription {
  if (description) return description;
  throw new InputError("Tasks given as objects cannot reach another process. Put them in a plug-in.");
}

async function stageOne(path: string, folder: string): Promise<string> {
  if (isPythonPlugin(path)) {
    const places = Object.entries(pythonPluginFiles.get(path)!);
    // The copy stands as deep as it must for `../words.txt` to stay inside the folder.
    const depth = Math.max(...places.map(([, place]) => place.split(sep).lastIndexOf("..") + 1));
    const home = join(folder, ...(depth > 0 ? dirname(path).split(sep).slice(-depth) : []));
    for (const [file, place] of places) await writeAtomic(join(home, place), createReadStream(file));
    return join(home, basename(path));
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
    mathVerify: taskIds.includes(MATH_TASK),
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
    ...WATCH_FILES,
    [PLUGINS_VARIABLE]: (await stagePlugins(catalog, folder)).join(delimiter),
    ...(await packageVariables(packageNeeds(catalog, taskIds), environment, options)),
  };
}
