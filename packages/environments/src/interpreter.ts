import { FailureError, InputError } from "@crosstrain/core";
import { type EnvironmentSpec, OLDEST_MINOR, packageOf } from "./catalog.ts";
import { run } from "./run.ts";

export interface Interpreter {
  /** An absolute path. */
  executable: string;
  /** Such as `3.12.1`. */
  version: string;
  missingModules: string[];
}

// Runs on Python 2 as well, so that an old interpreter is called old and not broken.
// It looks for modules without importing them, since torch takes seconds to load.
const PROBE = `
import json, sys
missing = []
if sys.version_info >= (3, 4):
    from importlib.util import find_spec
    sys.path = [entry for entry in sys.path if entry]
    missing = [name for name in sys.argv[1:] if find_spec(name) is None]
version = "%d.%d.%d" % sys.version_info[:3]
print("\\n" + json.dumps({"executable": sys.executable, "version": version, "missingModules": missing}))
`;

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
        `Run "${found.executable} -m pip install ${packages.join(" ")}", ${otherwise}.`,
    );
  }
  return found;
}

/** A Python from which the lock can be installed: on the PATH, or else one that uv manages. */
export async function findBaseInterpreter(
  { name, newestMinor }: EnvironmentSpec,
  env: NodeJS.ProcessEnv,
): Promise<Interpreter> {
  const candidates = ["python3", "python"];
  for (let minor = OLDEST_MINOR; minor <= newestMinor; minor++) candidates.push(`python3.${minor}`);
  const unfit = new Set<string>();
  for (const candidate of candidates) {
    const found = await probe(candidate, env);
    if (!found) continue;
    if (minorOf(found) >= OLDEST_MINOR && minorOf(found) <= newestMinor) return found;
    unfit.add(found.version);
  }

  const range = `>=3.${OLDEST_MINOR},<3.${newestMinor + 1}`;
  const managed = await run("uv", ["python", "find", "--no-project", range], { env });
  const found = managed.ok ? await probe(managed.stdout.trim(), env) : undefined;
  if (found) return found;
  throw new FailureError(
    `The ${name} environment needs Python 3.${OLDEST_MINOR} to 3.${newestMinor}, and the PATH has ` +
      `${unfit.size > 0 ? `only Python ${[...unfit].join(" and ")}` : "no Python"}. ` +
      `Install one (from python.org, or with "uv python install 3.12"), ` +
      `or set CROSSTRAIN_PYTHON to an interpreter that already has the packages.`,
  );
}
