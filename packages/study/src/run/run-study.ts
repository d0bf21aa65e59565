import { join } from "node:path";
import { FailureError, InputError, quote } from "@crosstrain/core";
import type { StudyResults } from "@crosstrain/results";
import { openMachine } from "./machine.ts";
import { mergeRuns } from "./merge-runs.ts";
import { type PreparedStudy, prepareStudy } from "../plan/prepare-study.ts";
import type { Executor, RunOptions } from "./executor.ts";
import { localExecutor } from "./local-executor.ts";
import { REPORT_FILE, RESULTS_FILE, writeResults } from "./results-files.ts";
import { checkJobs, jobsOfSeeds, type RunContext, runSeeds } from "./run-seeds.ts";
import { MAX_SEEDS } from "../plan/study-schema.ts";

const MAX_SEED = 2 ** 31 - 1;

export interface StudyOptions extends RunOptions {
  /** How many seeds, from 0, or the seeds themselves. Default: as the study file says. An empty list trains nothing. */
  seeds?: number | number[];
  /** Output folders of other runs of this study, whose finished seeds to take. */
  merge?: string[];
  /** Where the stages run. Default: on this machine. */
  executor?: Executor;
}

export interface FinishedStudy {
  /** Of every finished seed in the folder, not only those of this run. */
  results: StudyResults;
  resultsFile: string;
  reportFile: string;
}

export interface PlannedStage {
  id: string;
  kind: string;
  label: string;
  /** The seeds for which it has yet to run. */
  seedsLeft: number[];
}

export function checkOptions(
  { seeds = 1, jobs = 1, threads = 1, ranks = 1 }: StudyOptions,
  otherCounts: Record<string, number> = {},
): void {
  const isWhole = (value: number, max: number): boolean =>
    Number.isInteger(value) && value >= 0 && value <= max;
  if (Array.isArray(seeds) ? !seeds.every((seed) => isWhole(seed, MAX_SEED)) : !isWhole(seeds, MAX_SEEDS)) {
    throw new InputError(`Give at most ${MAX_SEEDS} seeds, each a whole number from 0 to ${MAX_SEED}.`);
  }
  for (const [name, count] of Object.entries({ jobs, threads, ranks, ...otherCounts })) {
    if (!Number.isInteger(count) || count < 1)
      throw new InputError(`${name} is ${count}. Give a whole number of 1 or more.`);
  }
}

export function seedsOf({ study }: PreparedStudy, { seeds = study.seeds }: StudyOptions): number[] {
  return Array.isArray(seeds) ? [...new Set(seeds)].sort((a, b) => a - b) : [...Array(seeds).keys()];
}

async function contextOf({ study, graph }: PreparedStudy, options: StudyOptions): Promise<RunContext> {
  const {
    device = study.device,
    jobs = study.jobs,
    onNotice = () => {},
    executor,
    signal,
    onProgress,
  } = options;
  const smallModels = graph.conditions.every(({ measuring }) => measuring[0]!.engine.name === "gpt2");
  const machine = await openMachine({ ...options, device, jobs }, onNotice, { smallModels });
  return { options, machine, executor, signal, onNotice, onProgress };
}

/** Runs or resumes one stage of one seed, as a cluster's job does. It writes no results. */
export async function runStudyStage({
  stage: id,
  seed,
  ...options
}: RunOptions & { stage: string; seed: number }): Promise<void> {
  checkOptions({ ...options, seeds: [seed] });
  const prepared = await prepareStudy(options);
  if (!prepared.graph.stages.some((stage) => stage.id === id)) {
    throw new InputError(`The study has changed: it has no stage ${quote(id)}. --dry-run lists its stages.`);
  }
  const job = (await jobsOfSeeds(prepared, [seed])).find(({ stage }) => stage.id === id);
  if (job?.after)
    throw new InputError(
      `Stage ${id} of seed ${seed} needs ${job.after.stage.label}, which has not finished.`,
    );
  const [failure] = job
    ? await localExecutor.run(prepared, [job], await contextOf(prepared, { ...options, jobs: 1 }))
    : [];
  if (failure) throw failure;
}

/** Builds the data and checks every stage's options, but trains nothing. */
export async function planStudy(options: StudyOptions): Promise<PlannedStage[]> {
  checkOptions(options);
  const prepared = await prepareStudy(options);
  const jobs = await jobsOfSeeds(prepared, seedsOf(prepared, options));
  await checkJobs(prepared, jobs, await contextOf(prepared, options));
  return prepared.graph.stages.map((stage) => ({
    id: stage.id,
    kind: stage.kindName,
    label: stage.label,
    seedsLeft: jobs.filter((job) => job.stage === stage).map(({ seed }) => seed),
  }));
}

/** Runs or resumes every condition of a study, and writes its results and its report. */
export async function runStudy(options: StudyOptions): Promise<FinishedStudy> {
  const { merge = [], onNotice = () => {} } = options;
  checkOptions(options);
  const prepared = await prepareStudy(options);
  const { out, graph } = prepared;
  const seeds = seedsOf(prepared, options);
  for (const source of merge) await mergeRuns(source, { out, stages: graph.stages, onNotice });

  const failures = await runSeeds(prepared, seeds, await contextOf(prepared, options));
  const results = await writeResults(out, prepared);
  if (failures.length > 0) {
    const kept = results
      ? ` ${RESULTS_FILE} counts only the finished seeds: ${results.seeds.join(", ")}.`
      : "";
    const lines = failures.map(({ message }) => message);
    throw new FailureError(
      [...lines, `Finished stages and checkpoints are kept in ${out}.${kept}`].join("\n"),
    );
  }
  if (!results)
    throw new FailureError(`${out} holds no finished seed of this study, as the file now stands.`);
  return { results, resultsFile: join(out, RESULTS_FILE), reportFile: join(out, REPORT_FILE) };
}
