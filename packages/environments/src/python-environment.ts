import { delimiter, dirname } from "node:path";
import { productPath } from "@crosstrain/files";
import { type EnvironmentName, specOf } from "./catalog.ts";
import { hostInterpreter, LENT_MODULE, lockedVersion } from "./host-interpreter.ts";
import { installOnce } from "./install.ts";
import { checkNamedInterpreter, type PythonEnvironment } from "./interpreter.ts";
import { installFolder } from "./package-folders.ts";

const OUR_PACKAGES = ["packages/rewards-python/src", "packages/trainer/src"];

export interface PythonOptions {
  /** An interpreter to check and use as it is. Default: `CROSSTRAIN_PYTHON`, or else the host Python or our locked environment. */
  python?: string;
  /** Told before an install, which can take minutes. Default: a line on standard error. */
  onNotice?: (message: string) => void;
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
  const host = python ? undefined : await hostInterpreter(name, onNotice);
  if (!python && !host) {
    delete env.PYTHONHOME;
    // Our installs compile nothing ahead, so with this set every run would compile torch afresh.
    delete env.PYTHONDONTWRITEBYTECODE;
  }
  const { executable, version } = python
    ? await checkNamedInterpreter(python, specOf(name), env)
    : (host ?? (await installOnce(specOf(name), { env, onNotice })));
  if (host?.missingModules.includes(LENT_MODULE)) {
    const title = `${LENT_MODULE}==${await lockedVersion(LENT_MODULE, specOf(name).lockFile)}`;
    const set = { title, content: `${title} alone`, pipArguments: ["--no-deps", title] };
    env.PYTHONPATH = prepend(
      [await installFolder(set, { executable, version, env }, onNotice)],
      env.PYTHONPATH,
    );
  }
  return { executable, version, env: { ...env, PATH: prepend([dirname(executable)], env.PATH) } };
}
