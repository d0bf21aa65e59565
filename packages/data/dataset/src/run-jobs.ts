import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import type { Catalog, CatalogOptions } from "@crosstrain/catalog";
import { FailureError, InputError, type OnProgress } from "@crosstrain/core";
import { productPath } from "@crosstrain/files";
import pLimit from "p-limit";
import { Tinypool } from "tinypool";
import runJob, {
  type JobMessage,
  type JobName,
  type JobOf,
  type JobOutcome,
  type ResultOf,
} from "./worker.ts";

export interface WorkOptions extends CatalogOptions {
  /** Default: one for each core, up to 8. The result is the same for any number. */
  workers?: number;
  onProgress?: OnProgress;
}

export type JobOptions = Omit<WorkOptions, "tasks"> & { catalog: Catalog };

const MAX_DEFAULT_WORKERS = 8;
/** Below this, starting the workers costs more than they save. */
const MIN_ROWS_FOR_WORKERS = 10_000;
const PROGRESS_MS = 100;
/** Left to itself, V8 lets each worker's garbage grow to gigabytes. */
const WORKER_HEAP = { maxYoungGenerationSizeMb: 32, maxOldGenerationSizeMb: 1024, codeRangeSizeMb: 64 };

export function threadsFor(rows: number, { workers, catalog }: JobOptions): number {
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 1)) {
    throw new InputError(`workers is ${workers}. Give a whole number of 1 or more.`);
  }
  // Tasks given as objects cannot cross to a worker.
  if (!catalog.description) return 1;
  return workers ?? (rows < MIN_ROWS_FOR_WORKERS ? 1 : Math.min(availableParallelism(), MAX_DEFAULT_WORKERS));
}

/** Runs jobs, the largest first, and gives their results in the order given. The first failure stops the rest. */
export async function runJobs<Name extends JobName>(
  name: Name,
  jobs: { job: JobOf<Name>; rows: number }[],
  { workers, catalog, onProgress, label }: JobOptions & { label: string },
): Promise<ResultOf<Name>[]> {
  const total = jobs.reduce((sum, { rows }) => sum + rows, 0);
  const { description } = catalog;
  const threads = Math.max(1, Math.min(threadsFor(total, { workers, catalog }), jobs.length));
  const filename = pathToFileURL(productPath("dist/dataset-worker.js")).href;
  const pool =
    threads > 1
      ? new Tinypool({
          filename,
          minThreads: threads,
          maxThreads: threads,
          execArgv: [],
          resourceLimits: WORKER_HEAP,
        })
      : undefined;

  const done = new BigInt64Array(new SharedArrayBuffer(8));
  const stopped = new Int32Array(new SharedArrayBuffer(4));
  const showProgress = (): void => {
    const rows = Number(Atomics.load(done, 0));
    onProgress?.({ label, done: rows, total: Math.max(rows, total) });
  };
  const timer = setInterval(showProgress, PROGRESS_MS);
  const results: ResultOf<Name>[] = [];
  const errors: unknown[] = [];

  async function run(index: number): Promise<void> {
    const message: JobMessage = { name, job: jobs[index]!.job, done, stopped };
    try {
      const outcome = (await (pool
        ? pool.run({ ...message, description })
        : runJob({ ...message, catalog }))) as JobOutcome;
      if ("failed" in outcome)
        throw new (outcome.failed === "input" ? InputError : FailureError)(outcome.message);
      results[index] = outcome.result as ResultOf<Name>;
    } catch (error) {
      errors.push(error);
      Atomics.store(stopped, 0, 1);
    }
  }

  await pLimit(threads).map(
    [...jobs.keys()].sort((a, b) => jobs[b]!.rows - jobs[a]!.rows),
    run,
  );
  clearInterval(timer);
  await pool?.destroy();
  if (errors.length > 0) throw errors[0];
  showProgress();
  return results;
}
