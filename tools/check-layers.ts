/** Fails when a package imports from its own layer or a higher one, or when portable code leans on its host. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { PACKAGES } from "./packages.ts";

/** From the bottom up. */
const LAYERS = [
  ["core"],
  ["dfs", "answers"],
  ["countdown", "sat", "omega", "asynchow", "searches", "y-graph", "leaks"],
  ["catalog"],
  ["rewards", "files"],
  ["importers", "environments", "results"],
  ["plugins", "sources", "mixing", "logs"],
  ["dataset", "theory"],
  ["advisor", "hub"],
  ["report", "backends"],
  ["study"],
  ["cluster", "probe"],
  ["cli"],
];

/** These also run in browsers and inside Python. `tsconfig.portable.json` keeps host globals out of them. */
const PORTABLE = [
  "core",
  "dfs",
  "countdown",
  "sat",
  "omega",
  "asynchow",
  "searches",
  "y-graph",
  "answers",
  "leaks",
  "catalog",
  "rewards",
];

/** Python packages, and what only tests import. */
const OUTSIDE = ["rewards-python", "trainer", "python", "testing"];

const SCOPE = "@crosstrain/";
const layerOf = (name: string): number => LAYERS.findIndex((layer) => layer.includes(name));

function faultOf(name: string, specifier: string, declared: object): string | undefined {
  if (!specifier.startsWith(SCOPE))
    return PORTABLE.includes(name) ? "but must be plain ECMAScript" : undefined;
  const other = specifier.slice(SCOPE.length);
  if (layerOf(other) < 0 || layerOf(other) >= layerOf(name)) return "which is not in a lower layer";
  if (PORTABLE.includes(name) && !PORTABLE.includes(other)) return "which needs Node";
  return specifier in declared ? undefined : "which its package.json does not list";
}

async function faultsOf(name: string): Promise<string[]> {
  if (layerOf(name) < 0) return [`${name} has no layer. Add it to tools/check-layers.ts.`];
  const folder = PACKAGES.get(name)!;
  const { dependencies = {} } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) as {
    dependencies?: object;
  };
  const entryPoints = readdirSync(`${folder}/src`, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !/\.test(-support)?\.ts$/.test(file))
    .map((file) => join(folder, "src", file));
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    packages: "external",
    format: "esm",
    outdir: "dist",
    write: false,
    metafile: true,
  });
  return Object.entries(metafile.inputs).flatMap(([file, { imports }]) => {
    if (!file.startsWith(`${folder}/`)) return [`${folder} reaches ${file} by path. Import its package.`];
    // The bundler drops imports of types, which bind packages together just as much.
    const typeImports = [...readFileSync(file, "utf8").matchAll(/from "(@crosstrain\/[^"]+)"/g)].map(
      (match) => match[1]!,
    );
    const specifiers = new Set([
      ...imports.filter(({ external }) => external).map(({ path }) => path),
      ...typeImports,
    ]);
    return [...specifiers].flatMap((specifier) => {
      const fault = specifier === "<runtime>" ? undefined : faultOf(name, specifier, dependencies);
      return fault ? [`${file} imports ${specifier}, ${fault}.`] : [];
    });
  });
}

const packages = [...PACKAGES.keys()].filter((name) => !OUTSIDE.includes(name));
const faults = (await Promise.all(packages.map(faultsOf))).flat();
console.log(faults.length > 0 ? faults.join("\n") : `${packages.length} packages keep to their layers.`);
process.exitCode = faults.length > 0 ? 1 : 0;
