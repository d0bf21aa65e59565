import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { cachePath } from "@crosstrain/files";

export const RELEASED_COMMIT = "3a973bd";

/** The folder of a built clone of the first release: `CROSSTRAIN_RELEASED`, or else one that is made once in the cache. */
export function releasedBuild(): string {
  if (process.env.CROSSTRAIN_RELEASED) return resolve(process.env.CROSSTRAIN_RELEASED);
  const folder = cachePath("releases", RELEASED_COMMIT);
  if (existsSync(folder)) return folder;
  console.error(`Building commit ${RELEASED_COMMIT} in ${folder}. This is done once.`);
  const cwd = `${folder}.partial`;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(dirname(cwd), { recursive: true });
  execFileSync("git", ["clone", "--quiet", "--no-checkout", ".", cwd]);
  execFileSync("git", ["checkout", "--quiet", RELEASED_COMMIT], { cwd });
  execFileSync("npm", ["install", "--ignore-scripts", "--no-save", "--loglevel=error"], { cwd });
  execFileSync("npm", ["run", "prepare"], { cwd });
  renameSync(cwd, folder);
  return folder;
}
