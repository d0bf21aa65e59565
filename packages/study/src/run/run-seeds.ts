import type { FailureError } from "@crosstrain/core";
import { withFolderLock } from "@crosstrain/files";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { Stage } from "../plan/stage-graph.ts";
import { checkStages } from "./check-jobs.ts";
import type { Executor, ExecutorContext } from "./executor.ts";
import { localExecutor } from "./local-executor.ts";
import { type Job, pendingJobs } from "./pending-jobs.ts";
import { readSeedRecords, seedFolder } from "./run-folder.ts";

export interface RunContext extends ExecutorContext {
  executor?: Executor;
  /** The stages that have passed their checks, so that later seeds need not wait for them. */
  checked: Set<Stage>;
}

export async function checkJobs(
  prepared: PreparedStudy,
  jobs: Job[],
  { executor, machine, options, checked }: RunContext,
): Promise<void> {
  await executor?.check?.(prepared, jobs, options);
  // The machine that submits jobs need not have the GPUs that they will get.
  const checker = executor ? { ...machine, device: "cpu" as const } : machine;
  const stages = [...new Set(jobs.map(({ stage }) => stage))].filter((stage) => !checked.has(stage));
  await checkStages(stages, checker, prepared.data);
  for (const stage of stages) checked.add(stage);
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

/** Runs what these seeds have left, and returns the failures of single stages. */
export function runSeeds(
  prepared: PreparedStudy,
  seeds: number[],
  context: RunContext,
): Promise<FailureError[]> {
  return withSeedLocks(prepared.out, seeds, async () => {
    const jobs = await jobsOfSeeds(prepared, seeds);
    await checkJobs(prepared, jobs, context);
    return jobs.length === 0 ? [] : (context.executor ?? localExecutor).run(prepared, jobs, context);
  });
}
