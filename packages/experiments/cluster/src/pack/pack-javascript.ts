/** A copy of the command with the little that it needs of `node_modules`. */
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { productPath } from "@crosstrain/files";
import { copyParts, UNBUNDLED } from "./package-parts.ts";

const ESBUILD_PROGRAM = `@esbuild/${process.platform}-${process.arch}`;

function folderOf(name: string, from: string): string {
  const folders = createRequire(join(from, "package.json")).resolve.paths(name)!;
  return folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder))!;
}

export async function packJavaScript(root: string): Promise<void> {
  for (const name of readdirSync(productPath("dist")))
    if (name.endsWith(".js")) await cp(productPath("dist", name), join(root, "dist", name));
  for (const [name, parts] of Object.entries(UNBUNDLED))
    await copyParts(folderOf(name, productPath()), join(root, "node_modules", name), parts);
  const program = folderOf(ESBUILD_PROGRAM, realpathSync(folderOf("esbuild", productPath())));
  await copyParts(program, join(root, "node_modules", ESBUILD_PROGRAM), ["bin"]);
}
