/**
 * Some commands start themselves again, and wait. There are two reasons.
 *
 * A command that tidies up on a signal hears it only when its main thread is free, and Node gives no other thread a
 * signal. So an idle process must stand by, to end one that is too busy.
 *
 * Node reserves 10 GB of addresses for each WebAssembly module, which Parquet and `fetch` are. Under a cluster's
 * `ulimit -v` that fails, and only a flag at start-up prevents it.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { FailureError } from "@crosstrain/core";
import { SMALL_THREAD } from "@crosstrain/files";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** These call `withStopSignal`, as `advise --probe` does. */
const TIDY_COMMANDS = ["study", "mix", "eval", "pack", "measure-sharing"];
const LAST_RESORT_MS = 800;
const SUPERVISED = "CROSSTRAIN_SUPERVISED";
const CHANNEL = 3;
const WASM_FLAG = "--disable-wasm-trap-handler";
const LIMITS = "/proc/self/limits";
/** How Node ends when it cannot get memory. */
const CRASHES = ["SIGABRT", "SIGTRAP", "SIGSEGV", "SIGILL"];

/** However the supervisor dies, the channel closes. */
const LIFELINE = `
const end = () => process.kill(process.pid, "SIGKILL");
new (require("node:net").Socket)({ fd: ${CHANNEL} }).on("error", end).on("end", end).resume();
`;

let isSupervised = false;

/** What the supervisor says if it has to end this process. */
export function leaveLastWords(message: string): void {
  if (isSupervised) writeSync(CHANNEL, `${message}\n`);
}

/** The cap on virtual memory in bytes, if there is one and this process was not started for it. */
function unmetMemoryCap(): number | undefined {
  if (process.execArgv.includes(WASM_FLAG) || !existsSync(LIMITS)) return undefined;
  const cap = /^Max address space +(\d+)/m.exec(readFileSync(LIMITS, "utf8"))?.[1];
  return cap === undefined ? undefined : Number(cap);
}

/** Runs the same command in another process, and ends as that one does. */
async function supervise(cap: number | undefined): Promise<void> {
  const flags = [...(cap ? [WASM_FLAG] : []), ...process.execArgv];
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], {
    stdio: ["inherit", "inherit", "inherit", "pipe"],
    // glibc would reserve 64 MB more for each thread.
    env: { ...(cap && { MALLOC_ARENA_MAX: "2" }), ...process.env, [SUPERVISED]: "1" },
  });
  let lastWords = "Stopped.";
  const channel = child.stdio[CHANNEL]!.on("error", () => undefined);
  channel.on("data", (line: Buffer) => (lastWords = String(line).trim()));

  let wasTooBusy = false;
  const forward = (name: NodeJS.Signals): void => {
    child.kill(name);
    setTimeout(() => (wasTooBusy ||= child.kill("SIGKILL")), LAST_RESORT_MS).unref();
  };
  for (const name of STOP_SIGNALS) process.on(name, forward);
  const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals | null];
  for (const name of STOP_SIGNALS) process.off(name, forward);
  channel.destroy();
  if (wasTooBusy) throw new FailureError(lastWords);
  if (cap && signal && CRASHES.includes(signal)) {
    throw new FailureError(
      `Node ran out of memory under a cap of ${(cap / 1e9).toFixed(1)} GB on virtual memory (ulimit -v). ` +
        "Raise the cap, or use fewer --workers.",
    );
  }
  if (signal) process.kill(process.pid, signal);
  process.exitCode = status ?? 1;
}

/** Runs the command here, or under this process where it needs a supervisor. */
export async function runCommand(run: () => Promise<unknown>): Promise<unknown> {
  isSupervised = SUPERVISED in process.env;
  delete process.env[SUPERVISED];
  if (isSupervised) {
    new Worker(LIFELINE, { eval: true, execArgv: [], resourceLimits: SMALL_THREAD }).unref();
    return run();
  }
  const cap = unmetMemoryCap();
  const tidies = TIDY_COMMANDS.includes(process.argv[2]!) || process.argv.includes("--probe");
  return cap || tidies ? supervise(cap) : run();
}
