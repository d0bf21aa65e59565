/** Builds `dist/`: the command, the library with its types, the build worker and the stand-alone scripts. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { copyParts, UNBUNDLED } from "../packages/experiments/cluster/src/pack/package-parts.ts";
import { PACKAGES } from "./packages.ts";

const NODE_ENTRIES = {
  cli: "packages/cli/src/main.ts",
  library: "packages/cli/src/library.ts",
  rewards: "packages/tasks/rewards/src/index.ts",
  "dataset-worker": "packages/data/dataset/src/worker.ts",
  "scorer-process": "packages/tasks/plugins/src/scorer-process.ts",
  "python-thread": "packages/tasks/plugins/src/python-thread.ts",
};

/** Each runs with no module loader: the first in Python's embedded engine, the second in a report's page. */
const SCRIPT_ENTRIES = {
  "rewards-embedded": "packages/tasks/rewards/src/embedded.ts",
  "report-page": "packages/experiments/report/src/page.ts",
};

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** CommonJS packages expect it. A browser may load the rewards, which need none of them. */
const DEFINE_REQUIRE =
  'var require = globalThis.process?.getBuiltinModule?.("module").createRequire(import.meta.url);';

/** The workspace's packages are not published, so their declarations must find each other by path. */
function emitTypes(): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
  for (const name of readdirSync("dist/types", { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    const file = join("dist/types", name);
    const toTypes = relative(dirname(file), "dist/types").replaceAll("\\", "/");
    const text = readFileSync(file, "utf8")
      .replace(
        /"@crosstrain\/([\w-]+)"/g,
        (_, name: string) => `"${PACKAGES.get(name)!.replace("packages", toTypes)}/src/index.js"`,
      )
      .replace(/("\.[^"]*)\.ts"/g, '$1.js"');
    writeFileSync(file, text);
  }
}

rmSync("dist", { recursive: true, force: true });
// Dependencies are built in, since finding their hundreds of files would double a command's start-up.
const { metafile } = await build({
  entryPoints: NODE_ENTRIES,
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(UNBUNDLED),
  banner: { js: DEFINE_REQUIRE },
  metafile: true,
});
const bundled = Object.keys(metafile.inputs).map((input) => PACKAGE_FOLDER.exec(input) ?? []);
for (const [folder, name] of new Map(bundled.map(([folder, name]) => [folder, name])))
  if (folder) await copyParts(folder, join("dist/licences", name!), []);
await build({
  entryPoints: SCRIPT_ENTRIES,
  outdir: "dist",
  bundle: true,
  format: "iife",
  platform: "browser",
  target: "es2022",
});
if (!process.argv.includes("--no-types")) emitTypes();
