import { existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";

function packagesUnder(folder: string): string[] {
  if (existsSync(`${folder}/package.json`)) return [folder];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => packagesUnder(`${folder}/${name}`));
}

/** The folder of each package of the workspace, by its name after `@crosstrain/`. */
export const PACKAGES: ReadonlyMap<string, string> = new Map(
  packagesUnder("packages").map((folder) => [basename(folder), folder]),
);
