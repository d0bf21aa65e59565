/** Every install is uv's. It links the files of its cache into place, so environments share one PyTorch. */
import { existsSync } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FailureError } from "@crosstrain/core";
import { cachePath } from "@crosstrain/files";
import { programIn } from "./interpreter.ts";
import { makeOnce } from "./make-once.ts";
import { type Outcome, run } from "./run.ts";

export const UV_VERSION = "0.14.0";
/** uv also lists every package that it installed, which is too much to show. */
const PROGRESS = /^ *(?:Download(?:ing|ed)|Building|Built|Prepared|Installed) /;

export interface InstallOptions {
  env: NodeJS.ProcessEnv;
  onNotice: (message: string) => void;
}

/** The pip of a passing environment fetches it, since pip knows the site's mirror and the Python at hand may have none. */
function fetchUv({ env, onNotice }: InstallOptions): Promise<string> {
  const home = cachePath("tools", `uv-${UV_VERSION}-${process.platform}-${process.arch}`);
  const [uv, python] = process.platform === "win32" ? ["uv.exe", "python"] : ["uv", "python3"];
  const file = join(home, uv);
  const fetch = async (venv: string): Promise<string> => {
    onNotice(`uv is not on the PATH, so it is fetched from PyPI into ${home}. This is done once.`);
    const made = await run(python, ["-m", "venv", venv], { env });
    const pip = ["-m", "pip", "install", "--no-user", "--only-binary=:all:", `uv==${UV_VERSION}`];
    const { ok, stdout, complaint } = made.ok ? await run(programIn(venv, "python"), pip, { env }) : made;
    if (!ok) {
      throw new FailureError(
        `Could not fetch uv, which takes ${python} with its venv module and a package index.\n${complaint || stdout.trim()}\n` +
          "Install uv (https://docs.astral.sh/uv/), or set CROSSTRAIN_PYTHON to an interpreter that already has the packages.",
      );
    }
    await rename(programIn(venv, "uv"), file);
    await rm(venv, { recursive: true });
    return file;
  };
  return makeOnce(home, () => (existsSync(file) ? file : undefined), fetch);
}

/** The uv on the PATH, or else one of our own, which the first call fetches. */
export async function findUv(options: InstallOptions): Promise<string> {
  return (await run("uv", ["--version"], options)).ok ? "uv" : fetchUv(options);
}

async function deviceOf(path: string): Promise<number> {
  return existsSync(path) || dirname(path) === path ? (await stat(path)).dev : deviceOf(dirname(path));
}

/** A link cannot leave its file system, so where uv's cache is on another than ours, it gets one within ours. */
async function cacheWithinReach(uv: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const theirs = (await run(uv, ["cache", "dir"], { env })).stdout.trim();
  const ours = cachePath("uv-cache");
  if (env.UV_CACHE_DIR || (await deviceOf(theirs)) === (await deviceOf(ours))) return {};
  await mkdir(ours, { recursive: true });
  return { UV_CACHE_DIR: ours };
}

/** Runs uv, and passes on its progress. */
export async function runUv(args: string[], { env: given, onNotice }: InstallOptions): Promise<Outcome> {
  // A package on the caller's PYTHONPATH would be taken for an installed one.
  const env = { ...given, PYTHONPATH: undefined, PYTHONHOME: undefined, NO_COLOR: "1" };
  const uv = await findUv({ env, onNotice });
  return run(uv, args, {
    env: { ...env, ...(await cacheWithinReach(uv, env)) },
    onLine: (line) => PROGRESS.test(line) && onNotice(`  ${line.trim()}`),
  });
}
