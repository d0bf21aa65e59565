import { existsSync, readFileSync, realpathSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { FailureError } from "@crosstrain/core";

/** The Hub client needs the internet, and types never run. */
const UNNEEDED_PACKAGE = /^(@huggingface\/hub$|@types\/)/;

/** Nested packages are copied on their own, if something needs them. */
const UNNEEDED_FILE = /(^|\/)node_modules$|\.(map|[cm]?ts)$|(^|\/)(readme|changelog)[^/]*\.md$/i;

/** Other builds of the same megabytes of WebAssembly. */
const BROWSER_BUILDS = ["parquet-wasm/esm", "parquet-wasm/bundler"];

/** Where Node would find a package from a folder. It asks nothing of the package's `exports`. */
function findPackage(name: string, from: string): string {
  for (let folder = from; ; folder = dirname(folder)) {
    const candidate = join(folder, "node_modules", name);
    if (existsSync(join(candidate, "package.json"))) return realpathSync(candidate);
    if (dirname(folder) === folder)
      throw new FailureError(`${from} lacks its dependency ${name}. Install crosstrain again.`);
  }
}

function dependenciesOf(folder: string): string[] {
  const { dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as {
    dependencies?: object;
  };
  return Object.keys(dependencies).filter((name) => !UNNEEDED_PACKAGE.test(name));
}

/**
 * Maps each place in a new tree to the installed package that belongs there. An installed crosstrain shares its
 * `node_modules` with other programs, so the tree is laid out afresh: at the top, or nested where versions clash.
 */
export function layOutDependencies(root: string): Map<string, string> {
  const placed = new Map<string, string>();
  const queue = [{ source: root, scopes: [""] }];
  for (const { source, scopes } of queue) {
    for (const name of dependenciesOf(source)) {
      const wanted = findPackage(name, source);
      const places = scopes.map((scope) => join(scope, "node_modules", name));
      const nearest = places.find((place) => placed.has(place));
      if (nearest && placed.get(nearest) === wanted) continue;
      const place = nearest ? places[0]! : places.at(-1)!;
      placed.set(place, wanted);
      queue.push({ source: wanted, scopes: [place, ...(nearest ? scopes : [""])] });
    }
  }
  return placed;
}

/** Copies what the product in `root` needs at run time into `target`. */
export async function copyDependencies(root: string, target: string): Promise<void> {
  for (const [place, source] of layOutDependencies(root)) {
    const isNeeded = (path: string): boolean =>
      !UNNEEDED_FILE.test(relative(source, path)) && !BROWSER_BUILDS.some((build) => path.endsWith(build));
    await cp(source, join(target, place), { recursive: true, dereference: true, filter: isNeeded });
  }
}
