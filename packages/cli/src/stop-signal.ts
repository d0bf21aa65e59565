import { FailureError } from "@crosstrain/core";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Ctrl-C or SIGTERM lets a job tidy up and fail with the message. A second one ends the command at once. */
export async function withStopSignal<T>(
  message: string,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stopper = new AbortController();
  const release = (): void => STOP_SIGNALS.forEach((name) => process.off(name, stop));
  const stop = (): void => {
    release();
    stopper.abort(new FailureError(message));
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    return await job(stopper.signal);
  } finally {
    release();
  }
}
