/** Runs one job, in a worker thread or in the main one. */
import { FailureError, InputError, type Task } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import { verifySplit } from "./verify-split.ts";
import { type JobContext, writeSplit } from "./write-split.ts";

const JOBS = { writeSplit, verifySplit };

export type JobName = keyof typeof JOBS;
export type JobOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface JobMessage {
  name: JobName;
  job: unknown;
  /** Shared by all jobs: the rows done so far. */
  done: BigInt64Array;
  /** Shared by all jobs: 1 once any has failed. */
  stopped: Int32Array;
  tasks?: readonly Task[];
}

/** An error's class does not survive the trip between threads, so ours travel as data. */
export type JobOutcome = { result: unknown } | { failed: "input" | "failure"; message: string };

export default async function runJob({
  name,
  job,
  done,
  stopped,
  tasks = [],
}: JobMessage): Promise<JobOutcome> {
  const advance = (rows: number): void => {
    if (Atomics.load(stopped, 0)) throw new FailureError("Stopped, because another job failed.");
    Atomics.add(done, 0, BigInt(rows));
  };
  try {
    advance(0);
    return {
      result: await (JOBS[name] as (job: unknown, context: JobContext) => Promise<unknown>)(job, {
        tasks,
        advance,
      }),
    };
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof InputError || error instanceof FailureError)) throw error;
    return { failed: error instanceof InputError ? "input" : "failure", message: error.message };
  }
}
