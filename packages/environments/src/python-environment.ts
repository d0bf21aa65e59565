import { delimiter, dirname } from "node:path";
import { productPath } from "@crosstrain/files";
import { type EnvironmentName, specOf } from "./catalog.ts";
import { installOnce } from "./install.ts";
import { checkNamedInterpreter } from "./interpreter.ts";

const OUR_PACKAGES = ["packages/rewards-python/src", "packages/trainer/src"];

export interface PythonOptions {
  /** An interpreter to check and use as it is. Default: `CROSSTRAIN_PYTHON`, or else our locked environment. */
  python?: string;
  /** Told before an install, which can take minutes. Default: a line on standard error. */
  onNotice?: (message: string) => void;
}

export interface PythonEnvironment {
  executable: string;
  /** Such as `3.12.1`. */
  version: string;
  /** Pass this to `spawn`: the caller's variables, with our Python packages importable from source. */
  env: NodeJS.ProcessEnv;
}

function prepend(entries: string[], list: string | undefined): string {
  return [...entries, ...(list ? [list] : [])].join(delimiter);
}

/** A Python that can do the named job. The first call for a name may install it. */
export async function pythonEnvironment(
  name: EnvironmentName,
  {
    python = process.env.CROSSTRAIN_PYTHON,
    onNotice = (message) => process.stderr.write(`${message}\n`),
  }: PythonOptions = {},
): Promise<PythonEnvironment> {
  const sources = OUR_PACKAGES.map((folder) => productPath(folder));
  const env: NodeJS.ProcessEnv = { ...process.env, PYTHONPATH: prepend(sources, process.env.PYTHONPATH) };
  if (!python) {
    delete env.PYTHONHOME;
    // Our installs compile nothing ahead, so with this set every run would compile torch afresh.
    delete env.PYTHONDONTWRITEBYTECODE;
  }
  const { executable, version } = python
    ? await checkNamedInterpreter(python, specOf(name), env)
    : await installOnce(specOf(name), { env, onNotice });
  return { executable, version, env: { ...env, PATH: prepend([dirname(executable)], env.PATH) } };
}
