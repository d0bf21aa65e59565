import { FailureError } from "@crosstrain/core";

export interface Schedule<Job> {
  /** In the order in which they should start, each after the job that it waits for. */
  jobs: Job[];
  slots: number;
  /** Undefined, or a job that is not in the list, when it can start at once. */
  waitsFor(job: Job): Job | undefined;
  run(job: Job, slot: number, signal: AbortSignal): Promise<void>;
  signal?: AbortSignal;
}

/**
 * Runs jobs side by side, and returns their failures. A `FailureError` costs only the jobs that wait for that
 * one. Any other error would strike them all, so it stops the rest, and is thrown once they have ended.
 */
export async function runSchedule<Job>({
  jobs,
  slots,
  waitsFor,
  run,
  signal,
}: Schedule<Job>): Promise<FailureError[]> {
  const stopper = new AbortController();
  const stop = signal ? AbortSignal.any([signal, stopper.signal]) : stopper.signal;
  const waiting = new Set(jobs);
  const unfinished = new Set(jobs);
  const running = new Map<number, Promise<void>>();
  const failures: FailureError[] = [];

  const attempt = async (job: Job, slot: number): Promise<void> => {
    try {
      await run(job, slot, stop);
      unfinished.delete(job);
    } catch (error) {
      if (error instanceof FailureError) failures.push(error);
      else stopper.abort(error);
    }
  };
  for (;;) {
    for (const job of waiting) {
      if (running.size === slots || stop.aborted) break;
      const earlier = waitsFor(job);
      if (earlier !== undefined && unfinished.has(earlier)) continue;
      let slot = 0;
      while (running.has(slot)) slot++;
      waiting.delete(job);
      running.set(
        slot,
        attempt(job, slot).then(() => void running.delete(slot)),
      );
    }
    if (running.size === 0) break;
    await Promise.race(running.values());
  }
  stop.throwIfAborted();
  return failures;
}
