/** The Python packages that the archive carries. They must suit the node's Python, which need not be this machine's. */
import { execFile } from "node:child_process";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { FailureError, InputError } from "@crosstrain/core";
import {
  type PackageNeeds,
  pythonEnvironment,
  type PythonEnvironment,
  type PythonOptions,
  REASONING_GYM_LOCK,
} from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";

export const PYTHON_VERSIONS = ["3.11", "3.12", "3.13", "3.14"];

const LIST_QUICKJS = `
from importlib.metadata import files
for file in files("quickjs-ng"):
    if file.suffix != ".pyc":
        print(file, file.locate(), sep="\\t")
`;

export interface PackPythonOptions extends PythonOptions {
  pythonVersion: string;
  signal?: AbortSignal;
}

const run = promisify(execFile);

const works = (program: string): Promise<boolean> =>
  run(program, ["--version"]).then(
    () => true,
    () => false,
  );

/** The wheel's library keeps to Python's stable ABI, so the one installed for any Python serves them all. */
async function copyQuickJs(target: string, { executable, env }: PythonEnvironment): Promise<void> {
  const { stdout } = await run(executable, ["-c", LIST_QUICKJS], { env }).catch(() => ({ stdout: "" }));
  const files = stdout.split("\n").map((line) => line.split("\t"));
  if (!files.some(([name]) => name === "_quickjs.abi3.so")) {
    throw new InputError(
      `${executable} has no quickjs-ng that other Pythons can load. Install its wheel there, or name no interpreter.`,
    );
  }
  for (const [name, source] of files)
    if (source) await cp(source, join(target, name!), { dereference: true });
}

/** Any Python can fetch wheels for another, but only one of the node's version can compile a package for it. */
async function installer(version: string, ours: PythonEnvironment): Promise<string[]> {
  const isOurs = ours.version.startsWith(`${version}.`);
  const native = isOurs ? ours.executable : (await works(`python${version}`)) && `python${version}`;
  if (await works("uv")) {
    const target = ["--python-version", version, "--python-platform", "x86_64-manylinux_2_28"];
    return ["uv", "pip", "install", "--python", native || ours.executable, ...target];
  }
  const platforms = ["manylinux_2_28_x86_64", "manylinux2014_x86_64"].map((name) => `--platform=${name}`);
  const target = native ? [] : ["--python-version", version, ...platforms, "--only-binary=:all:"];
  return [native || ours.executable, "-m", "pip", "install", "--no-compile", "--no-user", ...target];
}

async function install(
  target: string,
  packages: string[],
  ours: PythonEnvironment,
  { pythonVersion, signal }: PackPythonOptions,
): Promise<void> {
  const [program, ...args] = await installer(pythonVersion, ours);
  const env = { ...ours.env, PYTHONPATH: undefined };
  await run(program!, [...args, "--quiet", "--target", target, ...packages], { env, signal }).catch(
    ({ stderr }: { stderr?: string }) => {
      signal?.throwIfAborted();
      throw new FailureError(
        `Could not get the packages for the node's Python ${pythonVersion}. One that has no wheel needs ` +
          `python${pythonVersion} on this machine's PATH. If the node has another, give --python-version.\n${stderr?.trim()}`,
      );
    },
  );
}

/** `python/` gets what our own code imports, and `python-packages/` what the user's tasks do. */
export async function packPython(
  root: string,
  { requirements, reasoningGym }: PackageNeeds,
  options: PackPythonOptions,
): Promise<void> {
  const ours = await pythonEnvironment("rewards", options);
  await copyQuickJs(join(root, "python"), ours);

  const sets = [
    ...(reasoningGym ? [["--no-deps", "-r", productPath(REASONING_GYM_LOCK)]] : []),
    ...(requirements.length > 0 ? [["--", ...requirements]] : []),
  ];
  for (const [index, packages] of sets.entries()) {
    options.onNotice?.(`Getting packages for Python ${options.pythonVersion}`);
    await install(
      join(root, "python-packages", options.pythonVersion, String(index)),
      packages,
      ours,
      options,
    );
  }
}
