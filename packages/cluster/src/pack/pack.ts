import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, cp, mkdir, mkdtemp, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { FailureError, InputError } from "@crosstrain/core";
import { pythonEnvironment } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import { runSupervised } from "@crosstrain/study";
import { copyDependencies } from "./pack-dependencies.ts";
import { findPortableNode } from "./portable-node.ts";

const TOP_FOLDER = "crosstrain-pack";

/** In the product's own layout, so that the bundle and the Python sources find each other as they do here. */
const PRODUCT_FILES = [
  "package.json",
  "dist",
  "datasets/recipes",
  "datasets/studies",
  "packages/rewards-python/src",
  "packages/trainer/src",
];
const LEFT_OUT = ["__pycache__", "types"];

const COMPRESSORS = new Map([
  [".tar.xz", "xz"],
  [".tar.gz", "gzip"],
]);

const LIST_QUICKJS = `
from importlib.metadata import files
for file in files("quickjs-ng"):
    if file.suffix != ".pyc":
        print(file, file.locate(), sep="\\t")
`;

export interface PackOptions {
  /** Ends in `.tar.xz` or `.tar.gz`. Default: `crosstrain-pack.tar.xz`. */
  out?: string;
  /** The Node to put in the archive. Default: this one. */
  node?: string;
  /** An interpreter whose quickjs-ng to take. Default: `CROSSTRAIN_PYTHON`, or else a small environment of ours. */
  python?: string;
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

/** The wheel's library keeps to Python's stable ABI, so the one installed for any Python also serves 3.12. */
async function copyQuickJs(target: string, { python, onNotice }: PackOptions): Promise<void> {
  const { executable, env } = await pythonEnvironment("rewards", { python, onNotice });
  const { stdout } = await promisify(execFile)(executable, ["-c", LIST_QUICKJS], { env }).catch(() => ({
    stdout: "",
  }));
  const files = stdout.split("\n").map((line) => line.split("\t"));
  if (!files.some(([name]) => name === "_quickjs.abi3.so")) {
    throw new InputError(
      `${executable} has no quickjs-ng that other Pythons can load. Install its wheel there, or name no interpreter.`,
    );
  }
  for (const [name, source] of files)
    if (source) await cp(source, join(target, name!), { dereference: true });
}

async function copyProduct(root: string): Promise<void> {
  const filter = (path: string): boolean => !LEFT_OUT.includes(basename(path));
  for (const name of PRODUCT_FILES)
    await cp(productPath(name), join(root, name), { recursive: true, filter });
  if (existsSync(productPath("LICENSE"))) await cp(productPath("LICENSE"), join(root, "LICENSE"));
  await cp(productPath("packages/cluster/pack"), root, { recursive: true });
  // npm does not promise to keep a file's mode.
  for (const script of ["crosstrain", "check-gpu.sh"]) await chmod(join(root, script), 0o755);
  await copyDependencies(productPath(), root);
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
  const { out = `${TOP_FOLDER}.tar.xz`, onNotice = () => {} } = options;
  const [, compressor] = [...COMPRESSORS].find(([suffix]) => out.endsWith(suffix)) ?? [];
  if (!compressor) throw new InputError(`${out}: give a file name that ends in .tar.xz or .tar.gz.`);
  const file = resolve(out);
  if (existsSync(file) && (await stat(file)).isDirectory())
    throw new InputError(`${out} is a folder. Name a file.`);
  const node = await findPortableNode(options.node ?? process.execPath);

  await mkdir(dirname(file), { recursive: true });
  // Beside the target, so that the finished archive replaces an older one in one step.
  const staging = await mkdtemp(join(dirname(file), `.${TOP_FOLDER}-`));
  try {
    const root = join(staging, TOP_FOLDER);
    await copyQuickJs(join(root, "python"), { ...options, onNotice });
    await copyProduct(root);
    await cp(node.execPath, join(root, "bin/node"), { dereference: true });
    if (node.licenceFile) await cp(node.licenceFile, join(root, "bin/LICENSE"), { dereference: true });
    onNotice(`Compressing with ${compressor}`);
    const archive = join(staging, "archive");
    await compress(staging, archive, compressor, options.signal);
    await rename(archive, file);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
  return { file, bytes: (await stat(file)).size, nodeVersion: node.version, glibc: node.glibc! };
}
