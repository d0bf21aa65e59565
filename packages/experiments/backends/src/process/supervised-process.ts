import { type ChildProcess, spawn, type StdioOptions } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const KEPT_CHARACTERS = 2000;
const DRAIN_MS = 1000;

/**
 * Leaves a watcher in the command's process group. However the runner dies, the watcher's pipe closes. It then
 * asks the group to stop, and kills it after five seconds: before the runner's lock on the folder goes stale.
 */
const WATCHED = `
exec 3<&0
(
  trap '' TERM
  read -r _ <&3
  kill -TERM 0
  sleep 1
  for _ in 1 2 3 4; do kill -0 $$ && sleep 1; done
  kill -KILL 0
) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
`;

export interface SupervisedOptions {
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Standard error is added to this file. */
  logFile?: string;
  /** Asks the command to stop, and waits while it saves its work. */
  signal?: AbortSignal;
  onLine(line: string): void;
  /** Gets the process once it is started. It can be written to through `stdio[4]`. */
  onSpawn?(child: ChildProcess): void;
}

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
  /** The end of its standard error. */
  complaint: string;
}

/** Runs a command that cannot outlive this process, and neither can the processes that it starts. */
export async function runSupervised(
  command: string[],
  { env, cwd, logFile, signal, onLine, onSpawn }: SupervisedOptions,
): Promise<Ending> {
  signal?.throwIfAborted();
  const hasGroups = process.platform !== "win32";
  const stdio: StdioOptions = ["pipe", "pipe", "pipe", "ignore", onSpawn ? "pipe" : "ignore"];
  const child = hasGroups
    ? spawn("/bin/sh", ["-c", WATCHED, "crosstrain-stage", ...command], { env, cwd, stdio, detached: true })
    : spawn(command[0]!, command.slice(1), { env, cwd, stdio });
  onSpawn?.(child);
  const send = (name: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, name);
    } catch {
      // Nothing is left of it.
    }
  };
  const stop = (): void => send("SIGTERM");
  signal?.addEventListener("abort", stop);

  let complaint = "";
  child.stderr!.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-KEPT_CHARACTERS);
    try {
      if (logFile) appendFileSync(logFile, text);
    } catch {
      // On a full disk, the command's own error says more than ours would.
    }
  });
  createInterface({ input: child.stdout! }).on("line", onLine);
  // What the command leaves running would hold its pipes open. After a stop, that may be saving its work.
  child.once("exit", () => {
    if (signal?.aborted) return;
    if (hasGroups) send("SIGKILL");
    // A daemon has left the group. The last output is read before the pipes are let go.
    const letGo = (): void => [child.stdout, child.stderr].forEach((pipe) => pipe!.destroy());
    setTimeout(() => setImmediate(letGo), DRAIN_MS).unref();
  });
  try {
    const [status, killer] = (await once(child, "close")) as [number | null, NodeJS.Signals | null];
    return { status, signal: killer, complaint: complaint.trim() };
  } finally {
    signal?.removeEventListener("abort", stop);
    if (hasGroups) send("SIGKILL");
  }
}
