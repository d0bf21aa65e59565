/**
 * What Python tasks import is installed into a folder of its own, which `crosstrain_rewards` puts at the end of the
 * import path. One install then serves every environment, and cannot change a version that a trainer's lock pins.
 */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { FailureError, InputError, quote } from "@crosstrain/core";
import { cachePath, productPath } from "@crosstrain/files";
import type { PythonEnvironment } from "./interpreter.ts";
import { makeOnce } from "./make-once.ts";
import { runUv } from "./uv.ts";

export const PACKAGES_VARIABLE = "CROSSTRAIN_PACKAGES";

export interface PackageNeeds {
  /** As pip writes them, such as `sympy>=1.13`. */
  requirements: readonly string[];
  reasoningGym: boolean;
  mathVerify?: boolean;
}

/** The locks of the libraries that are needed, by name, as paths for `productPath`. */
export function locksOf({ reasoningGym, mathVerify }: PackageNeeds): Record<string, string> {
  return {
    ...(reasoningGym && { "reasoning-gym": "packages/environments/locks/reasoning-gym.txt" }),
    ...(mathVerify && { "Math-Verify": "packages/environments/locks/math-verify.txt" }),
  };
}

interface PackageSet {
  title: string;
  /** What tells one install from another. */
  content: string;
  pipArguments: string[];
}

export async function installFolder(
  { title, content, pipArguments }: PackageSet,
  { executable, version, env }: PythonEnvironment,
  onNotice: (message: string) => void,
): Promise<string> {
  const minor = version.split(".", 2).join(".");
  const key = createHash("sha256")
    .update(`${process.platform} ${process.arch} ${minor}\n${content}`)
    .digest("hex");
  const home = cachePath("packages", key.slice(0, 16));
  const folder = join(home, "installed");
  return makeOnce(
    home,
    () => (existsSync(folder) ? folder : undefined),
    async (attempt) => {
      onNotice(`Installing ${title} in ${home}. This is done once.`);
      const args = ["pip", "install", "--python", executable, "--target", attempt, ...pipArguments];
      const { ok, complaint } = await runUv(args, { env, onNotice });
      if (!ok) throw new FailureError(`Could not install ${title}.\n${complaint}`);
      await rename(attempt, folder);
      return folder;
    },
  );
}

/** The folders that hold these packages, built for this interpreter. The first call installs them. */
export async function packageFolders(
  needs: PackageNeeds,
  python: PythonEnvironment,
  onNotice: (message: string) => void = (message) => process.stderr.write(`${message}\n`),
): Promise<string[]> {
  const { requirements } = needs;
  const flag = requirements.find((requirement) => requirement.trimStart().startsWith("-"));
  if (flag)
    throw new InputError(`The requirement ${quote(flag)} is an option. Name a package, as in "sympy>=1.13".`);
  const sets: PackageSet[] = [];
  for (const [title, path] of Object.entries(locksOf(needs))) {
    const lock = productPath(path);
    sets.push({ title, content: await readFile(lock, "utf8"), pipArguments: ["--no-deps", "-r", lock] });
  }
  if (requirements.length > 0) {
    const names = [...new Set(requirements)].sort();
    sets.push({ title: names.join(", "), content: names.join("\n"), pipArguments: names });
  }
  const folders: string[] = [];
  for (const set of sets) folders.push(await installFolder(set, python, onNotice));
  return folders;
}
