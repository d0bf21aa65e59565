import type { StepProgress } from "@crosstrain/backends";
import { FailureError, InputError } from "@crosstrain/core";
import { explainSystemError } from "@crosstrain/files";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { Executor, ExecutorContext } from "./executor.ts";
import type { Job } from "./pending-jobs.ts";
import { ProgressTracker } from "./progress.ts";
import { writeResults } from "./results-files.ts";
import { readAllRecords } from "./run-folder.ts";
import { runJob } from "./run-job.ts";
import { costOf, rememberTiming, Stopwatch } from "./timings.ts";
import { runSchedule } from "./schedule.ts";

function named(thrown: unknown, name: string): unknown {
  const error = explainSystemError(thrown);
  if (error instanceof InputError || error instanceof FailureError)
    error.message = `${name}: ${error.message}`;
  return error;
}

async function runJobs(
  prepared: PreparedStudy,
  jobs: Job[],
  context: ExecutorContext,
): Promise<FailureError[]> {
  const { out, graph, data, sets } = prepared;
  const { machine, onNotice, onProgress } = context;
  const tracker = new ProgressTracker(jobs, machine.jobs);
  for (const records of (await readAllRecords(out, graph.stages)).values()) {
    for (const stage of graph.stages) {
      if (records.has(stage.id)) tracker.learn(stage, records.get(stage.id)!.wallSeconds);
    }
  }
  const unfinished = new Set(jobs);

  const run = async (job: Job, slot: number, signal: AbortSignal): Promise<void> => {
    const name = `seed ${job.seed}, ${job.stage.label}`;
    const stopwatch = new Stopwatch();
    const onStep = (progress?: StepProgress): void => {
      if (progress) stopwatch.mark(progress);
      tracker.update(job, progress);
      onProgress?.(tracker.snapshot());
    };
    if (job.lostModel)
      onNotice(`${name}: its model is not here and a later stage needs it, so it runs again`);
    onStep();
    try {
      const record = await runJob(job, { out, data, sets, machine, slot, signal, onStep });
      unfinished.delete(job);
      await rememberTiming(job.stage, machine, stopwatch.timing((await costOf(job.stage, data))?.work ?? 0));
      tracker.learn(job.stage, record.wallSeconds);
      onNotice(
        `[${jobs.length - unfinished.size}/${jobs.length}] ${name}: ${Math.round(record.wallSeconds)} s`,
      );
    } catch (error) {
      if (!signal.aborted && error instanceof FailureError) onNotice(`${name}: failed. ${error.message}`);
      throw named(error, name);
    } finally {
      tracker.end(job, { finished: !unfinished.has(job) });
    }
    // The caller writes the results at the very end.
    const seedsLeft = new Set([...unfinished].map(({ seed }) => seed));
    if (seedsLeft.size > 0 && !seedsLeft.has(job.seed)) await writeResults(out, prepared);
  };
  return runSchedule({
    jobs,
    slots: machine.jobs,
    waitsFor: ({ after }) => after,
    run,
    signal: context.signal,
  });
}

/** Runs stages on this machine, some side by side. */
export const localExecutor: Executor = { run: runJobs };
