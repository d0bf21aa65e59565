/**
 * Every command stops within a second of Ctrl-C or SIGTERM. Most set no handler, so the system ends them at once,
 * however busy they are: all that they write is safe from a kill. A handler runs only when the main thread is
 * free, so nothing but this file may set one, and only in a command that `stop-supervisor.ts` lists.
 */
import { FailureError } from "@crosstrain/core";
import { leaveLastWords, STOP_SIGNALS } from "./stop-supervisor.ts";
import { note } from "./terminal.ts";

const TIDYING_MS = 600;

/** Ctrl-C or SIGTERM gives a job a moment to tidy up and fail with the message. Then the command ends regardless. */
export async function withStopSignal<T>(
  message: string,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stopper = new AbortController();
  leaveLastWords(message);
  let deadline: NodeJS.Timeout | undefined;
  const stop = (): void => {
    deadline ??= setTimeout(() => {
      note(`crosstrain: ${message}`);
      process.exit(1);
    }, TIDYING_MS);
    stopper.abort(new FailureError(message));
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    return await job(stopper.signal);
  } finally {
    clearTimeout(deadline);
    // Ctrl-C comes twice, from the terminal and from the supervisor, and the second must not cut the message off.
    if (!stopper.signal.aborted) for (const name of STOP_SIGNALS) process.off(name, stop);
  }
}
