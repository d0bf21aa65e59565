import { chmod, cp, mkdir, mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { FailureError, InputError } from "@crosstrain/core";
import { productPath, refuseForeignFile, writeOutput } from "@crosstrain/files";
import { loadCatalog, packageNeeds } from "@crosstrain/plugins";
import { runSupervised } from "@crosstrain/study";
import { carryPlugins } from "../carry-plugins.ts";
import { copyProduct } from "./copy-product.ts";
import { packPython, PYTHON_VERSIONS } from "./pack-python.ts";
import { findPortableNode } from "./portable-node.ts";

const TOP_FOLDER = "crosstrain-pack";

const COMPRESSORS = new Map([
  [".tar.xz", "xz"],
  [".tar.gz", "gzip"],
]);

export interface PackOptions {
  /** Ends in `.tar.xz` or `.tar.gz`. Default: `crosstrain-pack.tar.xz`. */
  out?: string;
  /** The Node to put in the archive. Default: this one. */
  node?: string;
  /** The interpreter that fetches the Python packages. Default: `CROSSTRAIN_PYTHON`, or else a small environment of ours. */
  python?: string;
  /** Tasks that the archive's command will know, beside those in `CROSSTRAIN_PLUGINS`. */
  plugins?: string[];
  /** What the Python ones import, as pip writes it. */
  requirements?: string[];
  /** Whether to carry reasoning-gym. */
  reasoningGym?: boolean;
  /** Whether to carry Math-Verify, for `answer/math`. */
  mathVerify?: boolean;
  /** The node's, for which those packages are built. Default `3.12`. */
  pythonVersion?: string;
  onNotice?: (message: string) => void;
  signal?: AbortSignal;
}

export interface Pack {
  file: string;
  bytes: number;
  nodeVersion: string;
  /** The oldest glibc that its Node is sure to run on. */
  glibc: string;
}

async function copyScripts(root: string): Promise<void> {
  await cp(productPath("packages/experiments/cluster/pack"), root, { recursive: true });
  // npm does not promise to keep a file's mode.
  for (const script of ["crosstrain", "check-gpu.sh"]) await chmod(join(root, script), 0o755);
}

async function compress(
  staging: string,
  archive: string,
  compressor: string,
  signal?: AbortSignal,
): Promise<void> {
  const tar = ["tar", "--create", `--${compressor}`, "--owner=0", "--group=0", "--mode=a+rX"];
  const { status, complaint } = await runSupervised([...tar, "--file", archive, "-C", staging, TOP_FOLDER], {
    env: { XZ_OPT: "--threads=0", ...process.env },
    signal,
    onLine: () => {},
  });
  signal?.throwIfAborted();
  if (status !== 0)
    throw new FailureError(
      `Could not make the archive, which takes GNU tar and ${compressor}.\n${complaint}`,
    );
}

/** Makes one archive that runs studies on a Linux GPU node which has Python and PyTorch, but no Node or internet. */
export async function packForGpuNode(options: PackOptions = {}): Promise<Pack> {
  const { out = `${TOP_FOLDER}.tar.xz`, pythonVersion = "3.12", onNotice = () => {} } = options;
  const [, compressor] = [...COMPRESSORS].find(([suffix]) => out.endsWith(suffix)) ?? [];
  if (!compressor) throw new InputError(`${out}: give a file name that ends in .tar.xz or .tar.gz.`);
  const file = resolve(out);
  await refuseForeignFile(file);
  if (!PYTHON_VERSIONS.includes(pythonVersion))
    throw new InputError(
      `The node's Python must be one of ${PYTHON_VERSIONS.join(", ")}, not ${pythonVersion}.`,
    );
  const node = await findPortableNode(options.node ?? process.execPath);
  const catalog = await loadCatalog({ plugins: options.plugins, requirements: options.requirements });
  const needs = {
    ...packageNeeds(catalog),
    reasoningGym: options.reasoningGym ?? false,
    mathVerify: options.mathVerify ?? false,
  };

  await mkdir(dirname(file), { recursive: true });
  // Beside the target, since a login node's temporary folder may be small.
  const staging = await mkdtemp(join(dirname(file), `.${TOP_FOLDER}-`));
  try {
    const root = join(staging, TOP_FOLDER);
    await carryPlugins(catalog, root);
    await packPython(root, needs, { ...options, pythonVersion, onNotice });
    await copyProduct(root);
    await copyScripts(root);
    await cp(node.execPath, join(root, "bin/node"), { dereference: true });
    if (node.licenceFile) await cp(node.licenceFile, join(root, "bin/LICENSE"), { dereference: true });
    onNotice(`Compressing with ${compressor}`);
    const archive = join(staging, "archive");
    await compress(staging, archive, compressor, options.signal);
    await writeOutput(file, await readFile(archive));
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
  return { file, bytes: (await stat(file)).size, nodeVersion: node.version, glibc: node.glibc! };
}
