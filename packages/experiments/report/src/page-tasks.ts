/** Which tasks a page can score: those that ship, and those of the JavaScript plug-ins that it is given to carry. */
import { type Catalog, DEFAULT_CATALOG, type PluginRecord, REASONING_GYM } from "@crosstrain/catalog";
import { InputError, quote, type Task } from "@crosstrain/core";
import { bundlePlugin } from "@crosstrain/plugins";

export interface PageTasks {
  catalog: Catalog;
  /** The ids that the paste box offers: the page's own first, and then the others that it can score. */
  offered: string[];
  /** For each other task on the page, why it cannot be scored there. */
  unscorable: Record<string, string>;
  /** The plug-ins' code, to run before the page's own script. */
  scripts: string[];
  /** For the terminal and the page alike. */
  notes: string[];
}

const IN_PYTHON = "Its scorer is Python, which a page cannot run. Score completions with `crosstrain score`.";

/** Never asks a provider, which would start Python, and perhaps install it, to draw a page. */
export function listedTask(catalog: Catalog, id: string): Task | undefined {
  return catalog.tasks.find((task) => task.id === id);
}

export function baselineMeaning(catalog: Catalog, task: string, rule: string): string | undefined {
  return listedTask(catalog, task)?.baselines?.[rule]?.description;
}

/** By digest. A plug-in that needs Node's own modules cannot be bundled, and is left out. */
async function bundlesOf({ description }: Catalog): Promise<Map<string, string>> {
  const bundles = new Map<string, string>();
  for (const path of description?.plugins.filter((each) => !each.endsWith(".py")) ?? []) {
    try {
      const code = await bundlePlugin(path);
      bundles.set(code.slice(0, code.indexOf("\n")).split(" ").at(-2)!, code);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return bundles;
}

/** A plain script that leaves the plug-in for `viewer-script.ts` to load. */
async function scriptOf({ name, digest }: PluginRecord, bundle: string): Promise<string> {
  const { transform } = await import("esbuild");
  const { code } = await transform(bundle, { format: "cjs", target: "es2022", legalComments: "inline" });
  const record = `name: ${JSON.stringify(name)}, digest: ${JSON.stringify(digest)}`;
  return `(globalThis.crosstrainPlugins ??= []).push({ ${record}, load(module, require) {\n${code}} });`;
}

function askFor({ name, provides }: PluginRecord): string {
  return (
    `The plug-in ${quote(name)} gives ${provides.map((id) => quote(id)).join(", ")}, and was not loaded. A plug-in is code, ` +
    `and runs only when you name it: if you trust it, pass --plugin ${quote(name)} to \`crosstrain report\`, with its path.`
  );
}

/** `recorded` are the plug-ins that the dataset or the results name. Nothing is loaded from them. */
export async function pageTasks(
  ids: readonly string[],
  recorded: readonly PluginRecord[] = [],
  catalog: Catalog = DEFAULT_CATALOG,
): Promise<PageTasks> {
  const given = catalog.pluginsFor(ids);
  const bundles = given.length > 0 ? await bundlesOf(catalog) : new Map<string, string>();
  const carried = given.filter(({ digest }) => bundles.has(digest));
  const scorable = catalog.tasks
    .map(({ id }) => id)
    .filter((id) => listedTask(DEFAULT_CATALOG, id) || carried.some(({ provides }) => provides.includes(id)));
  const giverOf = (id: string, among: readonly PluginRecord[]): PluginRecord | undefined =>
    among.find(({ provides }) => provides.includes(id));

  function whyNot(id: string): string {
    const plugin = giverOf(id, [...given, ...recorded]);
    if (id.startsWith(REASONING_GYM) || plugin?.name.endsWith(".py")) return IN_PYTHON;
    if (!plugin)
      return "It is not one of crosstrain's tasks. For rows from files, choose one such as answer/number, and give the plain answer. For a plug-in's, pass --plugin to `crosstrain report`.";
    return given.includes(plugin)
      ? `The plug-in ${quote(plugin.name)} needs Node's own modules.`
      : askFor(plugin);
  }

  // A plug-in that gives only a corpus, or a task to train on, has nothing on the page.
  const needed = recorded.filter(({ provides }) => provides.some((id) => ids.includes(id)));
  const notes = needed.flatMap((record) => {
    const loaded = record.provides.map((id) => giverOf(id, given)).find(Boolean);
    if (!loaded) return record.name.endsWith(".py") ? [] : [askFor(record)];
    return loaded.digest === record.digest
      ? []
      : [`The plug-in ${quote(loaded.name)} has changed since it was recorded, so its verdicts may differ.`];
  });
  return {
    catalog,
    offered: [...new Set([...ids, ...scorable])],
    unscorable: Object.fromEntries(ids.filter((id) => !scorable.includes(id)).map((id) => [id, whyNot(id)])),
    scripts: await Promise.all(carried.map((plugin) => scriptOf(plugin, bundles.get(plugin.digest)!))),
    notes,
  };
}
