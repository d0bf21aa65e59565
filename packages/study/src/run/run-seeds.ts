import { FailureError, InputError } from "@crosstrain/core";
import { explainSystemError, withFolderLock } from "@crosstrain/files";
import type { Machine } from "./machine.ts";
import { type Job, pendingJobs } from "./pending-jobs.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { ProgressTracker, type StudyProgress } from "./progress.ts";
import { writeResults } from "./results-files.ts";
import { readAllRecords, readSeedRecords, seedFolder } from "./run-folder.ts";
import { runJob } from "./run-job.ts";
import { runSchedule } from "./schedule.ts";
import { isTraining } from "../plan/stage-graph.ts";
import type { StepProgress } from "../stages/stage-kind.ts";
import type { StudyData } from "../data/study-data.ts";

export interface RunContext {
  machine: Machine;
  signal?: AbortSignal;
  onNotice: (message: string) => void;
  onProgress?: (progress: StudyProgress) => void;
}

/** A mistake in the last stage should not wait an hour to be found. */
export async function checkJobs(jobs: Job[], machine: Machine, data: StudyData): Promise<void> {
  const checks = new Map<unknown, () => Promise<void>>();
  for (const { stage } of jobs) {
    if (isTraining(stage)) {
      const { kind, settings, complain } = stage.definition;
      checks.set(stage.definition, () => kind.check(settings, machine, complain, data));
    } else {
      const { decoding, complain } = stage.evaluations[0]!;
      const key = `${stage.engine.name} ${JSON.stringify(decoding)}`;
      checks.set(key, () => stage.engine.checkDecoding(decoding, machine, complain));
    }
  }
  for (const check of checks.values()) await check();
}

export async function jobsOfSeeds({ out, graph }: PreparedStudy, seeds: number[]): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const seed of seeds) {
    jobs.push(...pendingJobs(out, seed, graph.stages, await readSeedRecords(out, seed, graph.stages)));
  }
  return jobs;
}

/** Each seed has its own lock, so that runs of different seeds can share a folder. */
function withSeedLocks<T>(out: string, [seed, ...others]: number[], job: () => Promise<T>): Promise<T> {
  return seed === undefined
    ? job()
    : withFolderLock(seedFolder(out, seed), () => withSeedLocks(out, others, job));
}

function named(thrown: unknown, name: string): unknown {
  const error = explainSystemError(thrown);
  if (error instanceof InputError || error instanceof FailureError)
    error.message = `${name}: ${error.message}`;
  return error;
}

async function runJobs(prepared: PreparedStudy, jobs: Job[], context: RunContext): Promise<FailureError[]> {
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
    const onStep = (progress?: StepProgress): void => {
      tracker.update(job, progress);
      onProgress?.(tracker.snapshot());
    };
    if (job.lostModel)
      onNotice(`${name}: its model is not here and a later stage needs it, so it runs again`);
    onStep();
    try {
      const record = await runJob(job, { out, data, sets, machine, slot, signal, onStep });
      unfinished.delete(job);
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

/** Runs what these seeds have left, and returns the failures of single stages. */
export function runSeeds(
  prepared: PreparedStudy,
  seeds: number[],
  context: RunContext,
): Promise<FailureError[]> {
  return withSeedLocks(prepared.out, seeds, async () => {
    const jobs = await jobsOfSeeds(prepared, seeds);
    await checkJobs(jobs, context.machine, prepared.data);
    return runJobs(prepared, jobs, context);
  });
}
