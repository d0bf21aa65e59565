/** The flags of `study` that choose where its stages run. */
import { InputError } from "@crosstrain/core";
import type { Executor, PrepareOptions } from "@crosstrain/study";
import { type Command, Option } from "commander";
import { oneOf } from "../arguments.ts";
import { note } from "../terminal.ts";

export interface ExecutorFlags {
  executor?: "local" | "slurm";
  wait?: boolean;
  cancel?: boolean;
}

export interface Placement {
  executor?: Executor;
  /** What to say after Ctrl-C. */
  stopped: string;
}

export function addExecutorOptions(command: Command): void {
  command
    .option(
      "--executor <name>",
      "local, or slurm for one job a stage (default: local)",
      oneOf(["local", "slurm"]),
    )
    .addOption(new Option("--no-wait", "with slurm: submit the jobs and leave").conflicts("dryRun"))
    .addOption(
      new Option("--cancel", "with slurm: cancel all the jobs of this output folder").conflicts([
        "dryRun",
        "collect",
        "merge",
      ]),
    );
}

/** Calls `run` with the executor that the flags name, unless they ask to cancel its jobs. */
export async function withExecutor(
  { executor, wait = true, cancel }: ExecutorFlags,
  options: PrepareOptions,
  run: (placement: Placement) => Promise<void>,
): Promise<void> {
  if (executor !== "slurm") {
    if (cancel || !wait) throw new InputError(`${cancel ? "--cancel" : "--no-wait"} needs --executor slurm.`);
    return run({ stopped: "Stopped. Run the same command again to resume." });
  }
  const { cancelSlurmJobs, slurmExecutor, StillQueued } = await import("@crosstrain/cluster");
  if (cancel) {
    const count = await cancelSlurmJobs(options);
    return note(
      count === 0
        ? "Slurm holds no job of this study."
        : `Cancelled ${count} ${count === 1 ? "job" : "jobs"}. Run the study again to resume from the checkpoints.`,
    );
  }
  await run({
    executor: slurmExecutor({ wait }),
    stopped: "The jobs go on. Run the same command again to collect them, or add --cancel to end them.",
  }).catch((error: unknown) => {
    if (!(error instanceof StillQueued)) throw error;
    note(error.message);
  });
}
