import { createHash } from "node:crypto";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { FailureError } from "@crosstrain/core";
import { cachePath, explainSystemError, withFolderLock, writeAtomic } from "@crosstrain/files";
import type { EnvironmentSpec } from "./catalog.ts";
import { findBaseInterpreter, type Interpreter, probe } from "./interpreter.ts";
import { run } from "./run.ts";

/** Written last. It holds the name of the one attempt that finished. */
const READY_FILE = "ready";
const ATTEMPT_PREFIX = "venv-";
const WAIT_SECONDS = 2 * 60 * 60;

export interface InstallOptions {
  env: NodeJS.ProcessEnv;
  onNotice: (message: string) => void;
}

export function pythonIn(venv: string): string {
  return join(venv, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

/** Also undefined for an environment that has since lost its base Python or its packages. */
async function findFinished(
  home: string,
  spec: EnvironmentSpec,
  env: NodeJS.ProcessEnv,
): Promise<Interpreter | undefined> {
  const attempt = await readFile(join(home, READY_FILE), "utf8").catch(() => undefined);
  const found = attempt ? await probe(pythonIn(join(home, attempt)), env, spec.modules) : undefined;
  return found?.missingModules.length === 0 ? found : undefined;
}

async function fill(
  venv: string,
  base: string,
  spec: EnvironmentSpec,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const python = pythonIn(venv);
  const pinned = ["--no-deps", "-r", spec.lockFile];
  // Asked where it will run: a version manager's shim may find uv in the project's folder alone.
  const hasUv = (await run("uv", ["--version"], { env, cwd: venv })).ok;
  const steps: [program: string, ...args: string[]][] = hasUv
    ? [
        ["uv", "venv", "--quiet", "--no-project", "--python", base, venv],
        ["uv", "pip", "install", "--quiet", "--python", python, ...pinned],
      ]
    : [
        [base, "-m", "venv", venv],
        [python, "-m", "pip", "install", "--quiet", "--no-compile", "--no-user", ...pinned],
      ];
  for (const [program, ...args] of steps) {
    const { ok, stdout, complaint } = await run(program, args, { env, cwd: venv });
    if (ok) continue;
    throw new FailureError(
      `Could not make the ${spec.name} environment: "${program} ${args.join(" ")}" failed.\n` +
        `${complaint || stdout.trim()}\n` +
        `Mend that and run again, or set CROSSTRAIN_PYTHON to an interpreter that already has the packages.`,
    );
  }
}

/** Each attempt has a folder of its own, since the installer of a killed run may still be writing to the last. */
async function attemptInstall(
  home: string,
  base: string,
  spec: EnvironmentSpec,
  env: NodeJS.ProcessEnv,
): Promise<Interpreter> {
  const discard = (folder: string): Promise<void> =>
    rm(folder, { recursive: true, force: true }).catch(() => undefined);
  for (const name of await readdir(home)) {
    if (name.startsWith(ATTEMPT_PREFIX)) await discard(join(home, name));
  }
  const venv = await mkdtemp(join(home, ATTEMPT_PREFIX));
  try {
    await fill(venv, base, spec, env);
    const made = await probe(pythonIn(venv), env, spec.modules);
    if (!made || made.missingModules.length > 0) {
      const lacking = made?.missingModules.join(", ") ?? "a working Python";
      throw new FailureError(`The new ${spec.name} environment lacks ${lacking}.`);
    }
    await writeAtomic(join(home, READY_FILE), basename(venv));
    return made;
  } catch (error) {
    await discard(venv);
    throw error;
  }
}

/** The interpreter of a lock's environment, which this makes unless the cache has it. */
export async function installOnce(spec: EnvironmentSpec, options: InstallOptions): Promise<Interpreter> {
  // pip would take a package on the caller's PYTHONPATH for an installed one.
  const env = { ...options.env, PYTHONPATH: undefined, PYTHONHOME: undefined };
  const key = createHash("sha256")
    .update(`${process.platform} ${process.arch}\n`)
    .update(await readFile(spec.lockFile))
    .digest("hex");
  const home = cachePath("environments", `${spec.name}-${key.slice(0, 12)}`);
  const finished = await findFinished(home, spec, env);
  if (finished) return finished;

  const base = await findBaseInterpreter(spec, env);
  options.onNotice(`Making the ${spec.name} Python environment in ${home}. This is done once.`);
  return withFolderLock(
    home,
    async () => (await findFinished(home, spec, env)) ?? attemptInstall(home, base.executable, spec, env),
    { waitSeconds: WAIT_SECONDS },
  ).catch((error: unknown) => {
    throw explainSystemError(error);
  });
}
