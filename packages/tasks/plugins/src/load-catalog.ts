import { readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, resolve } from "node:path";
import {
  answerProvider,
  type CallHost,
  Catalog,
  type CatalogEntry,
  type CatalogOptions,
  DEFAULT_CATALOG,
  loadPythonPlugin,
  reasoningGymProvider,
  scoredByHost,
  withPlugin,
} from "@crosstrain/catalog";
import { InputError, quote } from "@crosstrain/core";
import { bundleForNode, resolvePackage } from "./bundle.ts";
import { hostBridge } from "./host-bridge.ts";
import { runPlugin } from "./run-plugin.ts";

export const PLUGINS_VARIABLE = "CROSSTRAIN_PLUGINS";

export interface LoadCatalogOptions {
  /** Files of JavaScript, TypeScript or Python, and names of installed npm packages. Loading one runs its code. */
  plugins?: readonly string[];
  /** What the Python ones import, as pip writes it. It is installed on first use. */
  requirements?: readonly string[];
  /** The folder from which `plugins` are found. Default: the working folder. */
  from?: string;
  /** A catalog to add to. Default: the families that ship, and the plug-ins in `CROSSTRAIN_PLUGINS`. */
  base?: Catalog;
}

const MODULE = /\.([cm]?[jt]s|py)$/;
/** The list of dependencies in a script's inline metadata, which Python's packaging standard defines. */
const INLINE_DEPENDENCIES =
  /^# \/\/\/ script\r?\n(?:#.*\r?\n)*?# dependencies\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\]/m;

export const isPythonPlugin = (path: string): boolean => path.endsWith(".py");

/** The real path of a plug-in's file. */
export async function locatePlugin(name: string, from = "."): Promise<string> {
  const path = resolve(from, name.replace(/^~(?=\/)/, homedir()));
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  if (isFile && MODULE.test(path)) return realpath(path);
  if (isFile) throw new InputError(`The plug-in ${quote(name, 200)} must end in .mjs, .js, .ts or .py.`);
  const entry = await resolvePackage(name, resolve(from));
  if (entry) return entry;
  throw new InputError(
    `The plug-in ${quote(name, 200)} is neither a file (${path}) nor an installed package.`,
  );
}

async function inlineRequirements(path: string): Promise<string[]> {
  const list = INLINE_DEPENDENCIES.exec(await readFile(path, "utf8"))?.[1] ?? "";
  return Array.from(list.matchAll(/"([^"]*)"|'([^']*)'/g), (match) => match[1] ?? match[2]!);
}

async function withJavaScript(entries: CatalogEntry[], path: string): Promise<CatalogEntry[]> {
  const { code, name, digest } = await bundleForNode(path);
  const families = scoredByHost(await runPlugin({ name, code }), hostBridge({ name, code }));
  return withPlugin(entries, families, { name, digest });
}

/** For each Python plug-in that was loaded, its files and where their copies go. */
export const pythonPluginFiles = new Map<string, Record<string, string>>();

function withPython(entries: CatalogEntry[], path: string, python: CallHost): CatalogEntry[] {
  const { family, digest, places } = loadPythonPlugin(python, path);
  pythonPluginFiles.set(path, places);
  return withPlugin(entries, [family], { name: basename(path), digest });
}

const answers = answerProvider(
  hostBridge({ needs: { requirements: [], reasoningGym: false, mathVerify: true } }),
);
const reasoningGym = reasoningGymProvider(hostBridge({ needs: { requirements: [], reasoningGym: true } }));

/** The families that ship, reasoning-gym's tasks and the plug-ins named. It takes a catalog's `description` too. */
export async function loadCatalog({
  plugins = [],
  requirements = [],
  from,
  base,
}: LoadCatalogOptions = {}): Promise<Catalog> {
  if (base?.providers.includes(reasoningGym) && plugins.length + requirements.length === 0) return base;
  const { entries: start, description } = base ?? DEFAULT_CATALOG;
  const inherited = base ? [] : (process.env[PLUGINS_VARIABLE] ?? "").split(delimiter).filter(Boolean);
  const located = await Promise.all([
    ...plugins.map((name) => locatePlugin(name, from)),
    ...inherited.map((name) => locatePlugin(name)),
  ]);
  const paths = [...new Set(located)].filter((path) => !description?.plugins.includes(path));
  const inline = await Promise.all(paths.filter(isPythonPlugin).map(inlineRequirements));
  const needed = [...new Set([...(description?.requirements ?? []), ...requirements, ...inline.flat()])];

  const python = hostBridge({ needs: { requirements: needed, reasoningGym: false } });
  let entries = [...start];
  for (const path of paths) {
    entries = isPythonPlugin(path) ? withPython(entries, path, python) : await withJavaScript(entries, path);
  }
  return new Catalog({
    entries,
    providers: [answers, reasoningGym],
    description: description && { plugins: [...description.plugins, ...paths], requirements: needed },
  });
}

/** The catalog of a library call: its `catalog` or else the loaded default, what a file names, and its `tasks`. */
export async function openCatalog(
  { catalog, tasks = [] }: CatalogOptions,
  named: Omit<LoadCatalogOptions, "base"> = {},
): Promise<Catalog> {
  return (await loadCatalog({ ...named, base: catalog })).withTasks(tasks);
}
