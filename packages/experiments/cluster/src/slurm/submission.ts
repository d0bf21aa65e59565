/** How a stage of a seed becomes a job. A job's name says whose it is, so that the queue is the only state. */
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { productPath } from "@crosstrain/files";
import {
  type Job,
  type PreparedStudy,
  readableName,
  type RunOptions,
  stageArguments,
  stageFolder,
} from "@crosstrain/study";
import { requestOf } from "./resources.ts";

export const LOG_FOLDER = "slurm";

/** It ends the name of every job that writes to this folder. */
export function folderTag(out: string): string {
  return `.${createHash("sha256").update(realpathSync(out)).digest("hex").slice(0, 12)}`;
}

export function jobName({ study, out }: PreparedStudy, { seed, stage }: Job): string {
  return `${readableName(study.name)}.${seed}.${stage.id}${folderTag(out)}`;
}

/** Not in the stage's folder, which a stage that has lost its model empties. */
export function logFile({ out }: PreparedStudy, { seed, stage }: Job): string {
  return join(out, LOG_FOLDER, `seed-${seed}-${basename(stageFolder(out, seed, stage))}.log`);
}

/** `after` is the id of the job that must first succeed. */
export function sbatchArguments(
  prepared: PreparedStudy,
  job: Job,
  options: RunOptions,
  after?: string,
): string[] {
  const { flags, threads, ranks, restarts } = requestOf(prepared, job.stage, options);
  return [
    `--job-name=${jobName(prepared, job)}`,
    `--output=${logFile(prepared, job).replaceAll("%", "%%")}`,
    "--open-mode=append",
    "--export=ALL",
    "--requeue",
    ...(after ? [`--dependency=afterok:${after}`, "--kill-on-invalid-dep=yes"] : []),
    ...flags,
    productPath("packages/experiments/cluster/slurm/job.sh"),
    String(restarts),
    process.execPath,
    productPath("dist/cli.js"),
    ...stageArguments(prepared, job, { ...options, threads, ranks }),
  ];
}
