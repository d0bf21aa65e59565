import { existsSync, readFileSync, statSync } from "node:fs";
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

export function productVersion(): string {
  return (JSON.parse(readFileSync(productPath("package.json"), "utf8")) as { version: string }).version;
}

/** A bare name such as `paper` stands for the recipe or study that ships, unless a file here has that name. */
export function shippedOr(kind: "recipes" | "studies", name: string): string {
  if (!/^[\w-]+(\.yaml)?$/.test(name) || statSync(name, { throwIfNoEntry: false })?.isFile()) return name;
  const shipped = productPath("datasets", kind, name.replace(/(\.yaml)?$/, ".yaml"));
  return existsSync(shipped) ? shipped : name;
}
