import type { FailureError } from "@crosstrain/core";
import { withFolderLock } from "@crosstrain/files";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { Stage } from "../plan/stage-graph.ts";
import { checkStages } from "./check-jobs.ts";
import type { Runs } from "./design.ts";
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
  { executor, machine, options, checked, onNotice }: RunContext,
): Promise<void> {
  await executor?.check?.(prepared, jobs, options);
  // The machine that submits jobs need not have the GPUs that they will get.
  const checker = executor ? { ...machine, device: "cpu" as const } : machine;
  const stages = [...new Set(jobs.map(({ stage }) => stage))].filter((stage) => !checked.has(stage));
  await checkStages(stages, checker, prepared.data, onNotice);
  for (const stage of stages) checked.add(stage);
}

export async function jobsOfRuns({ out, graph }: PreparedStudy, runs: Runs[]): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const { seed, conditions } of runs) {
    const wanted = graph.conditions
      .filter(({ condition }) => conditions?.includes(condition.name) ?? true)
      .flatMap(({ training, measuring }): Stage[] => [...training, ...measuring]);
    const stages = graph.stages.filter((stage) => wanted.includes(stage));
    jobs.push(...pendingJobs(out, seed, stages, await readSeedRecords(out, seed, stages)));
  }
  return jobs;
}

export function jobsOfSeeds(prepared: PreparedStudy, seeds: number[]): Promise<Job[]> {
  return jobsOfRuns(
    prepared,
    seeds.map((seed) => ({ seed })),
  );
}

/** Each seed has its own lock, so that runs of different seeds can share a folder. */
function withSeedLocks<T>(out: string, [seed, ...others]: number[], job: () => Promise<T>): Promise<T> {
  return seed === undefined
    ? job()
    : withFolderLock(seedFolder(out, seed), () => withSeedLocks(out, others, job));
}

/** Runs what these runs have left, and returns the failures of single stages. */
export function runSeeds(
  prepared: PreparedStudy,
  runs: Runs[],
  context: RunContext,
): Promise<FailureError[]> {
  const seeds = runs.map(({ seed }) => seed);
  return withSeedLocks(prepared.out, seeds, async () => {
    const jobs = await jobsOfRuns(prepared, runs);
    await checkJobs(prepared, jobs, context);
    return jobs.length === 0 ? [] : (context.executor ?? localExecutor).run(prepared, jobs, context);
  });
}
