/** A real Slurm for tests, from Debian's packages, in a network of its own. */
import { type ChildProcessWithoutNullStreams, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { productPath } from "@crosstrain/files";

const TESTS = productPath("packages/experiments/cluster/tests");
const CLIENTS = ["sbatch", "scancel", "scontrol", "sinfo", "squeue", "ss"];

/** Root and others alike become `nobody`, since a Slurm that takes itself for root would change its groups. */
const NAMESPACES =
  "--map-user=65534 --map-group=65534 --keep-caps --net --uts --pid --kill-child --mount-proc";

export interface OneNodeSlurm {
  /** With Slurm's clients, and an `ss` that sees its network. */
  PATH: string;
  run(program: string, ...args: string[]): string;
  /** Starts a program of this machine where the jobs can reach it. */
  start(program: string, ...args: string[]): ChildProcessWithoutNullStreams;
  stop(): Promise<void>;
}

export function whyNoSlurm(): string | undefined {
  if (spawnSync("apt-get", ["--version"]).error) return "this machine has no apt-get";
  const { status, stderr } = spawnSync("unshare", [...NAMESPACES.split(" "), "true"]);
  return status === 0 ? undefined : `this user cannot make namespaces (${String(stderr).trim()})`;
}

export async function startSlurm(folder: string): Promise<OneNodeSlurm> {
  const root = execFileSync("bash", [join(TESTS, "fetch-slurm.sh")], { encoding: "utf8" }).trim();
  const libraries = readdirSync(join(root, "usr/lib"))
    .map((name) => join(root, "usr/lib", name))
    .find((path) => existsSync(join(path, "slurm-wlm")))!;
  const plugins = join(libraries, "slurm-wlm");
  const inside = {
    PATH: [...["usr/bin", "usr/sbin", "bin"].map((path) => join(root, path)), process.env.PATH].join(":"),
    LD_LIBRARY_PATH: `${libraries}:${plugins}`,
    SLURM_CONF: join(folder, "slurm.conf"),
  };
  const logFile = join(folder, "daemons.log");
  const log = openSync(logFile, "a");
  const cluster = spawn(
    "unshare",
    [...NAMESPACES.split(" "), "bash", join(TESTS, "one-node-slurm.sh"), plugins],
    {
      cwd: folder,
      env: inside,
      stdio: ["pipe", log, log],
    },
  );
  const ended = once(cluster, "close");

  const bin = join(folder, "bin");
  mkdirSync(bin);
  const enter = `nsenter --target ${cluster.pid} --user --net --uts --preserve-credentials`;
  const variables = Object.entries(inside).map(([name, value]) => `${name}='${value}'`);
  for (const name of CLIENTS) {
    const script = `#!/bin/sh\nexec ${enter} env ${variables.join(" ")} ${name} "$@"\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }

  const isIdle = (): boolean =>
    existsSync(join(folder, "slurmd.pid")) &&
    String(spawnSync(join(bin, "sinfo"), ["--noheader", "--format=%T"]).stdout) === "idle\n";
  for (let tries = 0; !isIdle(); tries++) {
    if (tries === 200 || cluster.exitCode !== null) {
      cluster.kill("SIGKILL");
      throw new Error(`Slurm did not start.\n${readFileSync(logFile, "utf8")}`);
    }
    await setTimeout(250);
  }
  return {
    PATH: `${bin}:${process.env.PATH}`,
    run: (program, ...args) => execFileSync(join(bin, program), args, { encoding: "utf8" }),
    start: (...command) => spawn("nsenter", [...enter.split(" ").slice(1), ...command]),
    async stop() {
      cluster.stdin!.end();
      await ended;
    },
  };
}
