/** The command with its npm dependencies built in, so that the archive needs almost no `node_modules`. */
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";

/** Each is loaded by a path at run time, or so loads a part of itself. These are the parts that Node needs. */
const UNBUNDLED = {
  esbuild: ["lib/main.js"],
  "parquet-wasm": ["node"],
  tinypool: ["dist"],
  yaml: ["dist"],
};
const ESBUILD_PROGRAM = "@esbuild/linux-x64";

/** It needs the internet. */
const HUB_CLIENT = "@huggingface/hub";

const SHARED_CHUNK = /-[A-Z\d]{8}\.js$/;
const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;
const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;

/** CommonJS packages expect it. */
const DEFINE_REQUIRE = 'var require = process.getBuiltinModule("module").createRequire(import.meta.url);';

function folderOf(name: string, from: string): string {
  const folders = createRequire(join(from, "package.json")).resolve.paths(name)!;
  return folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder))!;
}

async function copyParts(source: string, target: string, parts: string[]): Promise<void> {
  const licences = readdirSync(source).filter((name) => LICENCE_FILE.test(name));
  for (const part of ["package.json", ...licences, ...parts])
    await cp(join(source, part), join(target, part), { recursive: true, dereference: true });
}

export async function packJavaScript(root: string): Promise<void> {
  const { build } = await import("esbuild");
  const entryPoints: string[] = [];
  for (const name of readdirSync(productPath("dist"))) {
    if (!name.endsWith(".js") || SHARED_CHUNK.test(name)) continue;
    const file = productPath("dist", name);
    // The others are scripts for Python's engine and for a report's page.
    if (/^import /m.test(readFileSync(file, "utf8"))) entryPoints.push(file);
    else await cp(file, join(root, "dist", name));
  }
  const { metafile } = await build({
    entryPoints,
    absWorkingDir: productPath(),
    outdir: join(root, "dist"),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: [...Object.keys(UNBUNDLED), HUB_CLIENT],
    banner: { js: DEFINE_REQUIRE },
    metafile: true,
    logLevel: "error",
  });

  const bundled = Object.keys(metafile.inputs).map((input) => PACKAGE_FOLDER.exec(input) ?? []);
  for (const [folder, name] of new Map(bundled.map(([folder, name]) => [folder, name])))
    if (folder) await copyParts(productPath(folder), join(root, "licences", name!), []);
  for (const [name, parts] of Object.entries(UNBUNDLED))
    await copyParts(folderOf(name, productPath()), join(root, "node_modules", name), parts);
  const program = folderOf(ESBUILD_PROGRAM, realpathSync(folderOf("esbuild", productPath())));
  await copyParts(program, join(root, "node_modules", ESBUILD_PROGRAM), ["bin"]);
}
