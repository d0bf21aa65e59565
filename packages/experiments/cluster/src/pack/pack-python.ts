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
  locksOf,
  runUv,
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

async function install(
  target: string,
  packages: string[],
  ours: PythonEnvironment,
  { pythonVersion: version, signal, onNotice = () => {} }: PackPythonOptions,
): Promise<void> {
  signal?.throwIfAborted();
  // Any Python can fetch wheels for another, but only one of the node's version can compile a package for it.
  const isOther = !ours.version.startsWith(`${version}.`) && (await works(`python${version}`));
  const node = ["--python-version", version, "--python-platform", "x86_64-manylinux_2_28"];
  const python = isOther ? `python${version}` : ours.executable;
  const command = ["pip", "install", "--python", python, ...node, "--target", target, ...packages];
  const { ok, complaint } = await runUv(command, { env: ours.env, onNotice });
  signal?.throwIfAborted();
  if (ok) return;
  throw new FailureError(
    `Could not get the packages for Python ${version}. That takes a package index, and for one with no ` +
      `wheel python${version} on the PATH. If the node has another, give --python-version.\n${complaint}`,
  );
}

/** `python/` gets what our own code imports, and `python-packages/` what the user's tasks do. */
export async function packPython(
  root: string,
  needs: PackageNeeds,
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
    ...Object.values(locksOf(needs)).map((lock) => ["--no-deps", "-r", productPath(lock)]),
    ...(needs.requirements.length > 0 ? [["--", ...needs.requirements]] : []),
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
