import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { FailureError, InputError } from "@crosstrain/core";
import {
  type Executor,
  type ExecutorContext,
  type Job,
  type PreparedStudy,
  prepareStudy,
  type PrepareOptions,
  type RunOptions,
} from "@crosstrain/study";
import { JobWatch } from "./job-watch.ts";
import { requestOf } from "./resources.ts";
import { listQueue, type QueueEntry, sbatch, scancel } from "./slurm-commands.ts";
import { folderTag, LOG_FOLDER } from "./submission.ts";

/** The controller serves a whole cluster, so it is asked less and less often while the study runs. */
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const PAUSE_GROWTH = 1.03;

/** A controller that restarts is back within this. */
const SILENCE_MS = 600_000;

export interface SlurmOptions {
  /** With false, `runStudy` throws `StillQueued` as soon as every unfinished stage has a job. Default true. */
  wait?: boolean;
}

/** No fault: the jobs go on, and running the study again collects them. */
export class StillQueued extends FailureError {}

async function check(prepared: PreparedStudy, jobs: Job[], options: RunOptions): Promise<void> {
  if (prepared.out.includes("\\"))
    throw new InputError(
      `Slurm cannot write logs in ${prepared.out}, which has a backslash. Give another --out.`,
    );
  const tried = new Set<string>();
  for (const stage of new Set(jobs.map((job) => job.stage))) {
    const { flags } = requestOf(prepared, stage, options);
    if (tried.has(String(flags))) continue;
    tried.add(String(flags));
    await sbatch(["--test-only", ...flags, "--wrap=true"]).catch((error: unknown) => {
      if (!(error instanceof FailureError)) throw error;
      throw new InputError(`Slurm refuses the job of ${stage.label} (${flags.join(" ")}).\n${error.message}`);
    });
  }
}

async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

async function listPatiently({ signal, onNotice }: ExecutorContext): Promise<QueueEntry[]> {
  for (let waited = 0; ; waited += LONGEST_PAUSE_MS) {
    try {
      return await listQueue();
    } catch (error) {
      // Ctrl-C reaches squeue too.
      signal?.throwIfAborted();
      if (!(error instanceof FailureError) || waited >= SILENCE_MS) throw error;
      if (waited === 0) onNotice(`Waiting for Slurm to answer. ${error.message}`);
      await pause(LONGEST_PAUSE_MS, signal);
    }
  }
}

function describeQueue({ open, held }: JobWatch): string {
  const rest = open.size - held.size;
  const later = rest > 0 ? `, and will take ${rest} more when the queue has room` : "";
  return `Slurm holds ${held.size} ${held.size === 1 ? "job" : "jobs"} of this study${later}.`;
}

async function run(
  prepared: PreparedStudy,
  jobs: Job[],
  context: ExecutorContext,
  wait: boolean,
): Promise<FailureError[]> {
  const { options, signal, onNotice, onProgress } = context;
  const logs = join(prepared.out, LOG_FOLDER);
  await mkdir(logs, { recursive: true });
  const hasGpu = (flag: string): boolean => /^--(gres|gpus)/.test(flag);
  const wantsCpu = (options.device ?? prepared.study.device) === "cpu";
  if (!wantsCpu && !jobs.some(({ stage }) => requestOf(prepared, stage, options).flags.some(hasGpu)))
    onNotice(
      "These jobs ask for no GPU. To get one, set slurm.gpus in the study file, or pass --device cuda.",
    );

  const watch = new JobWatch(prepared, jobs, context);
  await watch.update(await listPatiently(context));
  if (watch.open.size > 0) {
    const summary = `${describeQueue(watch)} Their logs go to ${logs}.`;
    if (!wait) throw new StillQueued(`${summary} Run the same command again to collect.`);
    onNotice(summary);
  }
  for (let ms = FIRST_PAUSE_MS; watch.open.size > 0; ms = Math.min(ms * PAUSE_GROWTH, LONGEST_PAUSE_MS)) {
    onProgress?.(watch.progress());
    await pause(ms, signal);
    await watch.update(await listPatiently(context));
  }
  return watch.failures;
}

/** Runs each stage of each seed as a Slurm job. Stopping `runStudy` leaves the jobs running. */
export function slurmExecutor({ wait = true }: SlurmOptions = {}): Executor {
  return { check, run: (prepared, jobs, context) => run(prepared, jobs, context, wait) };
}

/** Cancels this user's jobs that write to a study's folder, and counts them. Their checkpoints stay. */
export async function cancelSlurmJobs(options: PrepareOptions): Promise<number> {
  // With `out`, it works even where the study file has since been broken.
  const out = options.out ?? (await prepareStudy(options)).out;
  if (!existsSync(out))
    throw new InputError(`${out} does not exist. Give the --out that the study ran with.`);
  const tag = folderTag(out);
  const ours = (await listQueue()).filter(({ name, ended }) => !ended && name.endsWith(tag));
  await scancel(ours);
  return ours.length;
}
