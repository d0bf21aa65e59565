import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { InputError } from "@crosstrain/core";

const OLDEST_MAJOR = 20;

/** What every glibc system has, in the places where it has them. */
const SYSTEM_LIBRARY = /^(linux-vdso|ld-linux-x86-64|lib(c|m|dl|rt|pthread|atomic|gcc_s|stdc\+\+))\.so/;
const SYSTEM_FOLDER = /^(\.|(\/usr)?\/lib(64)?(\/.*)?)$/;

const DESCRIBE = `
const { header, sharedObjects } = process.report.getReport();
const { execPath, platform, arch, version } = process;
JSON.stringify({ execPath, platform, arch, version, glibc: header.glibcVersionCompiler, sharedObjects })`;

export interface NodeBuild {
  execPath: string;
  platform: string;
  arch: string;
  version: string;
  /** The oldest glibc that it is sure to run on. Absent with musl. */
  glibc?: string;
  sharedObjects: string[];
}

/** Why a copy of this Node would not run on another Linux x64 machine, if it would not. */
export function portabilityFault({
  platform,
  arch,
  version,
  glibc,
  sharedObjects,
}: NodeBuild): string | undefined {
  if (platform !== "linux" || arch !== "x64") return `it is built for ${platform} ${arch}`;
  if (!glibc) return "it is not built for glibc";
  if (Number.parseInt(version.slice(1), 10) < OLDEST_MAJOR)
    return `it is ${version}, and crosstrain needs ${OLDEST_MAJOR}`;
  const foreign = sharedObjects.filter(
    (path) => !SYSTEM_LIBRARY.test(basename(path)) || !SYSTEM_FOLDER.test(dirname(path)),
  );
  return foreign.length > 0
    ? `it needs libraries of this machine (${foreign.slice(0, 3).join(", ")})`
    : undefined;
}

export async function findPortableNode(program: string): Promise<NodeBuild & { licenceFile?: string }> {
  const env = { ...process.env, LD_PRELOAD: undefined, LD_LIBRARY_PATH: undefined, NODE_OPTIONS: undefined };
  const build = await promisify(execFile)(program, ["-p", DESCRIBE], { env })
    .then(({ stdout }) => JSON.parse(stdout) as NodeBuild)
    .catch(() => undefined);
  const fault = build ? portabilityFault(build) : "it does not run here as Node";
  if (!build || fault) {
    throw new InputError(
      `${program} is not a portable Linux x64 build of Node: ${fault}. On a Linux x64 machine, unpack the ` +
        "linux-x64 download from nodejs.org and pass its bin/node as --node.",
    );
  }
  const prefix = dirname(dirname(build.execPath));
  const licences = ["LICENSE", "share/doc/node/LICENSE", "share/doc/nodejs/copyright"];
  return {
    ...build,
    licenceFile: licences.map((name) => join(prefix, name)).find((file) => existsSync(file)),
  };
}
