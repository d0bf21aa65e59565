/**
 * What Python tasks import is installed into a folder of its own, which `crosstrain_rewards` puts at the end of the
 * import path. One install then serves every environment, and cannot change a version that a trainer's lock pins.
 */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FailureError, InputError, quote } from "@crosstrain/core";
import { cachePath, productPath, withFolderLock } from "@crosstrain/files";
import { pythonIn } from "./install.ts";
import type { PythonEnvironment } from "./python-environment.ts";
import { type Outcome, run } from "./run.ts";

export const PACKAGES_VARIABLE = "CROSSTRAIN_PACKAGES";
export const REASONING_GYM_LOCK = "packages/environments/locks/reasoning-gym.txt";
const WAIT_SECONDS = 60 * 60;

export interface PackageNeeds {
  /** As pip writes them, such as `sympy>=1.13`. */
  requirements: readonly string[];
  reasoningGym: boolean;
}

interface PackageSet {
  title: string;
  /** What tells one install from another. */
  content: string;
  pipArguments: string[];
}

async function pipInstall(
  python: string,
  args: string[],
  options: { env: NodeJS.ProcessEnv },
): Promise<Outcome> {
  if ((await run("uv", ["--version"], options)).ok) {
    return run("uv", ["pip", "install", "--python", python, ...args], options);
  }
  const pip = ["-m", "pip", "install", "--no-compile", "--no-user", ...args];
  if ((await run(python, ["-m", "pip", "--version"], options)).ok) return run(python, pip, options);
  // An environment that uv made has no pip, and may be the user's own, so the pip of a passing one does the work.
  const venv = await mkdtemp(join(tmpdir(), "crosstrain-pip-"));
  try {
    const made = await run(python, ["-m", "venv", venv], options);
    return made.ok ? await run(pythonIn(venv), pip, options) : made;
  } finally {
    await rm(venv, { recursive: true, force: true });
  }
}

async function install(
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
  if (existsSync(folder)) return folder;
  await withFolderLock(
    home,
    async () => {
      if (existsSync(folder)) return;
      onNotice(`Installing ${title} in ${home}. This is done once.`);
      const attempt = await mkdtemp(join(home, "attempt-"));
      const { ok, stdout, complaint } = await pipInstall(
        executable,
        ["--quiet", "--target", attempt, ...pipArguments],
        {
          env: { ...env, PYTHONPATH: undefined },
        },
      );
      if (ok) return rename(attempt, folder);
      await rm(attempt, { recursive: true, force: true });
      throw new FailureError(`Could not install ${title}.\n${complaint || stdout.trim()}`);
    },
    { waitSeconds: WAIT_SECONDS },
  );
  return folder;
}

/** The folders that hold these packages, built for this interpreter. The first call installs them. */
export async function packageFolders(
  { requirements, reasoningGym }: PackageNeeds,
  python: PythonEnvironment,
  onNotice: (message: string) => void = (message) => process.stderr.write(`${message}\n`),
): Promise<string[]> {
  const flag = requirements.find((requirement) => requirement.trimStart().startsWith("-"));
  if (flag)
    throw new InputError(`The requirement ${quote(flag)} is an option. Name a package, as in "sympy>=1.13".`);
  const sets: PackageSet[] = [];
  if (reasoningGym) {
    const lock = productPath(REASONING_GYM_LOCK);
    sets.push({
      title: "reasoning-gym",
      content: await readFile(lock, "utf8"),
      pipArguments: ["--no-deps", "-r", lock],
    });
  }
  if (requirements.length > 0) {
    const names = [...new Set(requirements)].sort();
    sets.push({ title: names.join(", "), content: names.join("\n"), pipArguments: names });
  }
  const folders: string[] = [];
  for (const set of sets) folders.push(await install(set, python, onNotice));
  return folders;
}
