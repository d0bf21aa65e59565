import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { type EnvironmentSpec, OLDEST_MINOR, packageOf } from "./catalog.ts";
import { run } from "./run.ts";

export interface Interpreter {
  /** An absolute path. */
  executable: string;
  /** Such as `3.12.1`. */
  version: string;
  missingModules: string[];
  /** Of the modules that it has, where a package of the same name gives them. */
  versions: Record<string, string>;
}

export interface PythonEnvironment {
  executable: string;
  /** Such as `3.12.1`. */
  version: string;
  /** Pass this to `spawn`: the caller's variables, with our Python packages importable from source. */
  env: NodeJS.ProcessEnv;
}

// Runs on Python 2 as well, so that an old interpreter is called old and not broken.
// It looks for modules without importing them, since torch takes seconds to load.
const PROBE = `
import json, sys
missing, versions = [], {}
if sys.version_info >= (3, 8):
    from importlib.metadata import distributions
    from importlib.util import find_spec
    sys.path = [entry for entry in sys.path if entry]
    missing = [name for name in sys.argv[1:] if find_spec(name) is None]
    versions = {name: each.version for name in sys.argv[1:] for each in list(distributions(name=name))[:1]}
version = "%d.%d.%d" % sys.version_info[:3]
print("\\n" + json.dumps({"executable": sys.executable, "version": version, "missingModules": missing, "versions": versions}))
`;

export function programIn(venv: string, name: string): string {
  return join(venv, process.platform === "win32" ? `Scripts/${name}.exe` : `bin/${name}`);
}

/** Undefined unless the program is a working Python. */
export async function probe(
  program: string,
  env: NodeJS.ProcessEnv,
  modules: readonly string[] = [],
): Promise<Interpreter | undefined> {
  const { ok, stdout } = await run(program, ["-c", PROBE, ...modules], { env });
  const report = stdout.split("\n").find((line) => line.startsWith('{"') && line.includes("missingModules"));
  return ok && report ? (JSON.parse(report) as Interpreter) : undefined;
}

function minorOf({ version }: Interpreter): number {
  const [major, minor] = version.split(".").map(Number);
  return major === 3 ? minor! : -1;
}

/** The user's own interpreter may be newer than our locks allow, since nothing is installed into it. */
export async function checkNamedInterpreter(
  program: string,
  spec: EnvironmentSpec,
  env: NodeJS.ProcessEnv,
): Promise<Interpreter> {
  const found = await probe(program, env, spec.modules);
  const otherwise = "or name none (see CROSSTRAIN_PYTHON) and crosstrain makes an environment of its own";
  if (!found) {
    throw new InputError(
      `${program} is not a working Python. Name an interpreter such as .venv/bin/python, ${otherwise}.`,
    );
  }
  if (minorOf(found) < OLDEST_MINOR) {
    throw new InputError(
      `${program} is Python ${found.version}, which is too old. Name 3.${OLDEST_MINOR} or newer, ${otherwise}.`,
    );
  }
  if (found.missingModules.length > 0) {
    const packages = found.missingModules.map(packageOf);
    throw new InputError(
      `${program} lacks ${found.missingModules.join(", ")}. ` +
        `Run "pip install ${packages.join(" ")}" or "uv pip install" in its environment, ${otherwise}.`,
    );
  }
  return found;
}

/**
 * What uv should make an environment from: the PATH's own Python if it fits, since uv passes over one in a virtual or
 * conda environment, or else a range of versions for uv to find or fetch.
 */
export async function basePython({ newestMinor }: EnvironmentSpec, env: NodeJS.ProcessEnv): Promise<string> {
  const found = await probe("python3", env);
  const fits = found && minorOf(found) >= OLDEST_MINOR && minorOf(found) <= newestMinor;
  return fits ? found.executable : `>=3.${OLDEST_MINOR},<3.${newestMinor + 1}`;
}
