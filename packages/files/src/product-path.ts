import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findRoot(folder: string): string {
  const file = join(folder, "package.json");
  if (
    existsSync(file) &&
    (JSON.parse(readFileSync(file, "utf8")) as { name?: string }).name === "crosstrain"
  ) {
    return folder;
  }
  if (dirname(folder) === folder) throw new Error("The crosstrain package has lost its package.json.");
  return findRoot(dirname(folder));
}

let root: string | undefined;

/** A file that ships with crosstrain, whether this runs from source, from `dist` or from an installed package. */
export function productPath(...parts: string[]): string {
  root ??= findRoot(dirname(fileURLToPath(import.meta.url)));
  return join(root, ...parts);
}
