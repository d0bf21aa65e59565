import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { FailureError } from "@crosstrain/core";
import { cachePath, writeAtomic } from "@crosstrain/files";
import { type EnvironmentSpec, OLDEST_MINOR } from "./catalog.ts";
import { basePython, type Interpreter, probe, programIn } from "./interpreter.ts";
import { makeOnce } from "./make-once.ts";
import { type InstallOptions, runUv } from "./uv.ts";

/** Written last. It holds the name of the one attempt that finished. */
const READY_FILE = "ready";

async function fill(venv: string, spec: EnvironmentSpec, options: InstallOptions): Promise<void> {
  const steps = [
    ["venv", "--no-project", "--python", await basePython(spec, options.env), venv],
    ["pip", "install", "--python", programIn(venv, "python"), "--no-deps", "-r", spec.lockFile],
  ];
  for (const args of steps) {
    // Away from the settings of the user's project. uv moves there itself, since a version manager's shim may find it here alone.
    const { ok, complaint } = await runUv([...args, "--directory", venv], options);
    if (ok) continue;
    throw new FailureError(
      `Could not make the ${spec.name} environment, which needs Python 3.${OLDEST_MINOR} to 3.${spec.newestMinor} ` +
        `and a package index (UV_DEFAULT_INDEX names a mirror).\n${complaint}\n` +
        `Mend that and run again, or set CROSSTRAIN_PYTHON to an interpreter that already has the packages.`,
    );
  }
}

/** The interpreter of a lock's environment, which this makes unless the cache has it. */
export async function installOnce(spec: EnvironmentSpec, options: InstallOptions): Promise<Interpreter> {
  const env = { ...options.env, PYTHONPATH: undefined, PYTHONHOME: undefined };
  const key = createHash("sha256")
    .update(`${process.platform} ${process.arch}\n`)
    .update(await readFile(spec.lockFile))
    .digest("hex");
  const home = cachePath("environments", `${spec.name}-${key.slice(0, 12)}`);
  const inspect = (venv: string): Promise<Interpreter | undefined> =>
    probe(programIn(venv, "python"), env, spec.modules);

  /** Not one that has since lost its base Python or its packages. */
  async function find(): Promise<Interpreter | undefined> {
    const attempt = await readFile(join(home, READY_FILE), "utf8").catch(() => undefined);
    const found = attempt ? await inspect(join(home, attempt)) : undefined;
    return found?.missingModules.length === 0 ? found : undefined;
  }

  return makeOnce(home, find, async (venv) => {
    options.onNotice(`Making the ${spec.name} Python environment in ${home}. This is done once.`);
    await fill(venv, spec, options);
    const made = await inspect(venv);
    if (!made || made.missingModules.length > 0) {
      const lacking = made?.missingModules.join(", ") ?? "a working Python";
      throw new FailureError(`The new ${spec.name} environment lacks ${lacking}.`);
    }
    await writeAtomic(join(home, READY_FILE), basename(venv));
    return made;
  });
}
