/** The Python packages that the archive carries. They must suit the node's Python, which need not be this machine's. */
import { execFile } from "node:child_process";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { FailureError } from "@crosstrain/core";
import {
  type PackageNeeds,
  pythonEnvironment,
  type PythonEnvironment,
  type PythonOptions,
  REASONING_GYM_LOCK,
} from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";

export const PYTHON_VERSIONS = ["3.11", "3.12", "3.13", "3.14"];

/** What our Python imports beside PyTorch, numpy, pyarrow and safetensors, with all that those depend on. */
const OUR_IMPORTS = [
  "quickjs-ng",
  "pydantic",
  "pydantic-core",
  "annotated-types",
  "typing-extensions",
  "typing-inspection",
  "tensorboardx",
  "packaging",
  "protobuf",
];
/** It has a wheel for each version of Python. Their libraries differ in name, and so can share a folder. */
const BUILT_BY_VERSION = "pydantic-core";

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
        `Could not get the packages for Python ${pythonVersion}. That takes a package index, and for one ` +
          `with no wheel python${pythonVersion} on the PATH. If the node has another, give --python-version.\n${stderr?.trim()}`,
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
  const locked = ["--no-deps", "--constraint", productPath("packages/environments/locks/trainer.txt")];
  options.onNotice?.("Getting the Python packages that crosstrain imports");
  for (const [index, pythonVersion] of PYTHON_VERSIONS.entries()) {
    const fetched = join(root, "fetched");
    const packages = index === 0 ? OUR_IMPORTS : [BUILT_BY_VERSION];
    await install(fetched, [...locked, ...packages], ours, { ...options, pythonVersion });
    await cp(fetched, join(root, "python"), { recursive: true, force: false });
    await rm(fetched, { recursive: true });
  }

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
