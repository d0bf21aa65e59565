/**
 * Node reserves 10 GB of addresses for each WebAssembly module, which Parquet and `fetch` are. Under a cluster's
 * `ulimit -v` that fails, and only a flag at start-up prevents it. So the command starts itself again.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { FailureError } from "@crosstrain/core";
import { STOP_SIGNALS } from "./stop-signal.ts";

const FLAG = "--disable-wasm-trap-handler";
const LIMITS = "/proc/self/limits";
/** How Node ends when it cannot get memory. */
const CRASHES = ["SIGABRT", "SIGTRAP", "SIGSEGV", "SIGILL"];

/** The cap on virtual memory in bytes, if there is one and this process was not started for it. */
export function unmetMemoryCap(): number | undefined {
  if (process.execArgv.includes(FLAG) || !existsSync(LIMITS)) return undefined;
  const cap = /^Max address space +(\d+)/m.exec(readFileSync(LIMITS, "utf8"))?.[1];
  return cap === undefined ? undefined : Number(cap);
}

/** Runs the same command in a process that fits the cap, and ends as that one does. */
export async function runUnderCap(cap: number): Promise<void> {
  const child = spawn(process.execPath, [FLAG, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: "inherit",
    // glibc would reserve 64 MB more for each thread.
    env: { MALLOC_ARENA_MAX: "2", ...process.env },
  });
  const forward = (name: NodeJS.Signals): void => void child.kill(name);
  for (const name of STOP_SIGNALS) process.on(name, forward);
  const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals | null];
  for (const name of STOP_SIGNALS) process.off(name, forward);
  if (signal && CRASHES.includes(signal)) {
    throw new FailureError(
      `Node ran out of memory under a cap of ${(cap / 1e9).toFixed(1)} GB on virtual memory (ulimit -v). ` +
        "Raise the cap, or use fewer --workers.",
    );
  }
  if (signal) process.kill(process.pid, signal);
  process.exitCode = status ?? 1;
}
