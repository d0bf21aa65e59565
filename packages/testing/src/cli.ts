import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./folders.ts";

/** The built command. The `test` targets build it first. */
export const CLI = join(ROOT, "dist/cli.js");

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

export function runCli(args: string[], options: SpawnSyncOptions = {}): CliResult {
  return spawnSync(process.execPath, [CLI, ...args], { maxBuffer: 2 ** 28, ...options, encoding: "utf8" });
}
