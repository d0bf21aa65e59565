/**
 * Every command stops within a second of Ctrl-C or SIGTERM. Most set no handler, so the system ends them at once,
 * however busy they are: all that they write is safe from a kill. A handler runs only when the main thread is
 * free, so nothing but this file may set one.
 */
import { constants } from "node:os";
import { Worker } from "node:worker_threads";
import { FailureError } from "@crosstrain/core";
import { SMALL_THREAD } from "@crosstrain/files";
import { note } from "./terminal.ts";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const TIDYING_MS = 600;
const LAST_RESORT_MS = 800;

/** Ends a process whose main thread is too busy to hear the signal. Node's only way to a signal in a thread is this binding. */
const WATCHDOG = `
const { workerData: { signals, message } } = require("node:worker_threads");
process.noDeprecation = true;
const end = () => {
  try {
    require("node:fs").writeSync(2, message);
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
};
globalThis.handles = signals.map((signal) => {
  const handle = new (process.binding("signal_wrap").Signal)();
  handle.onsignal = () => setTimeout(end, ${LAST_RESORT_MS});
  handle.start(signal);
  return handle;
});
`;

/** Ctrl-C or SIGTERM gives a job a moment to tidy up and fail with the message. Then the command ends regardless. */
export async function withStopSignal<T>(
  message: string,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stopper = new AbortController();
  const lastWords = `crosstrain: ${message}`;
  const watchdog = new Worker(WATCHDOG, {
    eval: true,
    execArgv: [],
    resourceLimits: SMALL_THREAD,
    workerData: { signals: STOP_SIGNALS.map((name) => constants.signals[name]), message: `${lastWords}\n` },
  });
  // Without it, a job that is not busy still stops.
  watchdog.on("error", () => undefined).unref();

  let deadline: NodeJS.Timeout | undefined;
  const stop = (): void => {
    deadline ??= setTimeout(() => {
      note(lastWords);
      process.exit(1);
    }, TIDYING_MS);
    stopper.abort(new FailureError(message));
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    return await job(stopper.signal);
  } finally {
    clearTimeout(deadline);
    for (const name of STOP_SIGNALS) process.off(name, stop);
    // After a signal it stays, in case something that the job left keeps the process alive.
    if (!stopper.signal.aborted) await watchdog.terminate();
  }
}
