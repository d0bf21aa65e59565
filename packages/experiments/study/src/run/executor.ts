import { resolve } from "node:path";
import type { Machine, MachineOptions } from "@crosstrain/backends";
import type { FailureError } from "@crosstrain/core";
import type { PreparedStudy, PrepareOptions } from "../plan/prepare-study.ts";
import type { Job } from "./pending-jobs.ts";
import type { StudyProgress } from "./progress.ts";

/** What a single stage needs to know, wherever it runs. */
export interface RunOptions extends PrepareOptions, MachineOptions {
  /** Stops the stages, which keep their last checkpoints. The call then throws the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: StudyProgress) => void;
}

export interface ExecutorContext extends Pick<RunOptions, "signal" | "onProgress"> {
  options: RunOptions;
  machine: Machine;
  onNotice: (message: string) => void;
}

/** Where stages run. The runner hands it one round of seeds at a time, and writes the results after each. */
export interface Executor {
  /** Refuses what it could not run. A dry run calls it too. */
  check?(prepared: PreparedStudy, jobs: Job[], options: RunOptions): Promise<void>;
  /** Ends when each job has its record or has failed, and gives the failures. */
  run(prepared: PreparedStudy, jobs: Job[], context: ExecutorContext): Promise<FailureError[]>;
}

/** The command's arguments that run one job. Paths among `options` start at this process's folder. */
export function stageArguments({ study, out }: PreparedStudy, job: Job, options: RunOptions): string[] {
  const { data, input, device, threads, ranks, launcher, python, plugins = [], requirements = [] } = options;
  const flags = { out: resolve(out), stage: job.stage.id, seed: job.seed };
  return [
    "study",
    study.file,
    ...Object.entries({ ...flags, data, input, device, threads, ranks, launcher, python })
      .concat(plugins.map((plugin) => ["plugin", plugin]))
      .concat(requirements.map((requirement) => ["requirement", requirement]))
      .flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`])),
  ];
}
