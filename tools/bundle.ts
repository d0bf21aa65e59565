/** Builds `dist/`: the command, the library with its types, the build worker and the stand-alone scripts. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";

const NODE_ENTRIES = {
  cli: "packages/cli/src/main.ts",
  library: "packages/cli/src/library.ts",
  rewards: "packages/rewards/src/index.ts",
  "dataset-worker": "packages/dataset/src/worker.ts",
  "python-thread": "packages/plugins/src/python-thread.ts",
};

/** Each runs with no module loader: the first in Python's embedded engine, the second in a report's page. */
const SCRIPT_ENTRIES = {
  "rewards-embedded": "packages/rewards/src/embedded.ts",
  "report-page": "packages/report/src/page.ts",
};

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
      .replace(/"@crosstrain\/([\w-]+)"/g, `"${toTypes}/$1/src/index.js"`)
      .replace(/("\.[^"]*)\.ts"/g, '$1.js"');
    writeFileSync(file, text);
  }
}

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object };
rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: NODE_ENTRIES,
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies),
});
await build({
  entryPoints: SCRIPT_ENTRIES,
  outdir: "dist",
  bundle: true,
  format: "iife",
  platform: "browser",
  target: "es2022",
});
if (!process.argv.includes("--no-types")) emitTypes();
