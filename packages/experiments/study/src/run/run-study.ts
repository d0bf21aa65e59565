import { join } from "node:path";
import { openMachine } from "@crosstrain/backends";
import { FailureError, InputError, messageOf, quote } from "@crosstrain/core";
import type { StudyResults } from "@crosstrain/results";
import { forecast, type StudyForecast } from "./forecast.ts";
import { setAsideMiswordedStages } from "../open-models-stored.ts";
import { prepareFolder } from "../mix/mix-study.ts";
import { outlineOf } from "../plan/outline.ts";
import { fixedSeeds, untilSettled } from "./design.ts";
import { withPlugins } from "./plugin-machine.ts";
import { rescoreStale } from "./rescore.ts";
import { checkWandb, logToWandb } from "./wandb.ts";
import { mergeRuns } from "./merge-runs.ts";
import { type PreparedStudy, prepareStudy } from "../plan/prepare-study.ts";
import type { StudyText } from "../plan/study-file.ts";
import type { Executor, RunOptions } from "./executor.ts";
import { localExecutor } from "./local-executor.ts";
import { REPORT_FILE, RESULTS_FILE, writeResults } from "./results-files.ts";
import { checkJobs, jobsOfSeeds, type RunContext, runSeeds } from "./run-seeds.ts";
import { MAX_SEEDS } from "../plan/study-schema.ts";

const MAX_SEED = 2 ** 31 - 1;

export interface StudyOptions extends RunOptions {
  /** How many seeds, from 0, or the seeds themselves. Default: as the study file says, which may be to add seeds until it is settled. An empty list trains nothing. */
  seeds?: number | number[];
  /** Output folders or results files of other runs, whose finished seeds to take, in each condition that this study shares. */
  merge?: string[];
  /** A Weights & Biases project to log to, as `PROJECT` or `ENTITY/PROJECT`. Default: the study file's, if any. */
  wandb?: string;
  /** Where the stages run. Default: on this machine. */
  executor?: Executor;
}

export interface FinishedStudy {
  /** Of every finished seed in the folder, not only those of this run. */
  results: StudyResults;
  resultsFile: string;
  reportFile: string;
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
  checkCounts({ jobs, threads, ranks, ...otherCounts });
}

export function checkCounts(counts: Record<string, number>): void {
  for (const [name, count] of Object.entries(counts)) {
    if (!Number.isInteger(count) || count < 1)
      throw new InputError(`${name} is ${count}. Give a whole number of 1 or more.`);
  }
}

export function seedsOf({ study }: PreparedStudy, { seeds = study.seeds }: StudyOptions): number[] {
  return Array.isArray(seeds) ? [...new Set(seeds)].sort((a, b) => a - b) : [...Array(seeds).keys()];
}

export async function contextOf(prepared: PreparedStudy, options: StudyOptions): Promise<RunContext> {
  const { study, graph } = prepared;
  const {
    device = study.device,
    jobs = study.jobs,
    onNotice = () => {},
    executor,
    signal,
    onProgress,
  } = options;
  const engines = graph.conditions.map(({ measuring }) => measuring[0]!.engine.name);
  const machine = await openMachine({ ...options, device, jobs }, onNotice, {
    smallModels: engines.every((name) => ["gpt2", "small-gpt"].includes(name)),
    smallSteps: engines.every((name) => name === "small-gpt"),
  });
  return {
    options,
    machine: withPlugins(machine, prepared, { python: options.python, onNotice }),
    executor,
    signal,
    onNotice,
    onProgress,
    checked: new Set(),
  };
}

/** Runs or resumes one stage of one seed, as a cluster's job does. It writes no results. */
export async function runStudyStage({
  stage: id,
  seed,
  ...options
}: RunOptions & { stage: string; seed: number }): Promise<void> {
  checkOptions({ ...options, seeds: [seed] });
  const prepared = await prepareFolder(options, seed);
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

/** Seeds that the caller names are all that run. */
function addsSeeds({ study }: PreparedStudy, { seeds }: StudyOptions): boolean {
  return study.settle !== undefined && seeds === undefined;
}

/** Builds the data, refuses what a run would, and says what is left to run and what it will take. It trains nothing. */
export async function forecastStudy(options: StudyOptions): Promise<StudyForecast> {
  checkOptions(options);
  const prepared = await prepareStudy(options);
  const context = await contextOf(prepared, options);
  await setAsideMiswordedStages(prepared, context, { dryRun: true });
  const seeds = seedsOf(prepared, options);
  const jobs = await jobsOfSeeds(prepared, seeds);
  const { wandb = prepared.study.wandb } = options;
  await checkJobs(prepared, jobs, context);
  if (wandb) await checkWandb(wandb, context);
  return forecast(prepared, {
    seeds,
    jobs,
    machine: context.machine,
    addsSeeds: addsSeeds(prepared, options),
  });
}

interface Ending {
  results?: StudyResults;
  failures: FailureError[];
}

/** Makes the runs that the design proposes, for as long as it proposes any. */
export async function runRounds(
  prepared: PreparedStudy,
  options: StudyOptions,
  context: RunContext,
): Promise<Ending> {
  const { study, out } = prepared;
  const { wandb = study.wandb } = options;
  if (wandb) await checkWandb(wandb, context);
  const design = addsSeeds(prepared, options)
    ? untilSettled(outlineOf(prepared), context.machine.jobs)
    : fixedSeeds(seedsOf(prepared, options));
  for (let runs = design.first; ;) {
    const failures = await runSeeds(prepared, runs, context);
    const results = await writeResults(out, prepared);
    if (!results) return { failures };
    const next = failures.length === 0 ? design.propose(results) : undefined;
    if (next?.reason) context.onNotice(next.reason);
    runs = next?.runs ?? [];
    if (wandb) {
      // A tracker that is down must not cost the night's training.
      await logToWandb({ out, project: wandb, results, isFinal: runs.length === 0 }, context).catch(
        (error: unknown) => {
          if (!(error instanceof FailureError) || context.signal?.aborted) throw error;
          context.onNotice(`Warning: ${messageOf(error)}`);
        },
      );
    }
    if (runs.length === 0) return { results, failures };
  }
}

export function finished({ out }: PreparedStudy, { results, failures }: Ending): FinishedStudy {
  if (failures.length > 0) {
    const kept = results ? ` ${RESULTS_FILE} counts only the runs that finished.` : "";
    const lines = failures.map(({ message }) => message);
    throw new FailureError(
      [...lines, `Finished stages and checkpoints are kept in ${out}.${kept}`].join("\n"),
    );
  }
  if (!results)
    throw new FailureError(`${out} holds no finished seed of this study, as the file now stands.`);
  return { results, resultsFile: join(out, RESULTS_FILE), reportFile: join(out, REPORT_FILE) };
}

/** Runs or resumes every condition of a study, and writes its results and its report. `text` stands in for its file. */
export async function runStudy(options: StudyOptions, text?: StudyText): Promise<FinishedStudy> {
  checkOptions(options);
  const prepared = await prepareStudy(options, text);
  const context = await contextOf(prepared, options);
  await rescoreStale(prepared, context);
  for (const source of options.merge ?? []) await mergeRuns(source, prepared, context);
  await setAsideMiswordedStages(prepared, context);
  return finished(prepared, await runRounds(prepared, options, context));
}
