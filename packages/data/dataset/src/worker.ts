/** Runs one job, in a worker thread or in the main one. */
import { type Catalog, type CatalogDescription, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { FailureError, InputError } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import { loadCatalog } from "@crosstrain/plugins";
import { verifySplit } from "./verify-split.ts";
import { type JobContext, writeSplits } from "./write-split.ts";

const JOBS = { writeSplits, verifySplit };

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
  /** The catalog itself in the main thread, and its description in a worker. */
  catalog?: Catalog;
  description?: CatalogDescription;
}

/** A pool serves one catalog, so each worker loads it once. */
let workerCatalog: Promise<Catalog> | undefined;

/** An error's class does not survive the trip between threads, so ours travel as data. */
export type JobOutcome = { result: unknown } | { failed: "input" | "failure"; message: string };

export default async function runJob({
  name,
  job,
  done,
  stopped,
  catalog,
  description,
}: JobMessage): Promise<JobOutcome> {
  const advance = (rows: number): void => {
    if (Atomics.load(stopped, 0)) throw new FailureError("Stopped, because another job failed.");
    Atomics.add(done, 0, BigInt(rows));
  };
  try {
    advance(0);
    return {
      result: await (JOBS[name] as (job: unknown, context: JobContext) => Promise<unknown>)(job, {
        catalog:
          catalog ?? (await (workerCatalog ??= loadCatalog({ ...description, base: DEFAULT_CATALOG }))),
        advance,
      }),
    };
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof InputError || error instanceof FailureError)) throw error;
    return { failed: error instanceof InputError ? "input" : "failure", message: error.message };
  }
}
