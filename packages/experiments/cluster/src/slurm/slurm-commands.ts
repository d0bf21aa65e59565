/**
 * Slurm's own commands. No submission library fits: npm has none, and submitit, the maintained one, pickles
 * Python functions, and needs the accounting database (`sacct`) to follow a job.
 */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { FailureError, InputError } from "@crosstrain/core";

export interface QueueEntry {
  id: string;
  name: string;
  /** Such as `PENDING`, `RUNNING` or `TIMEOUT`. */
  state: string;
  reason: string;
  ended: boolean;
}

const ENDINGS = new Set(
  "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT".split(" "),
);

/** A user's defaults for these would hide jobs from us, or ask questions. */
const FILTER_VARIABLE = /^(SQUEUE|SCANCEL)_/;

async function slurm(program: string, args: string[]): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !FILTER_VARIABLE.test(name)));
  try {
    return (await promisify(execFile)(program, args, { env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code === "ENOENT")
      throw new InputError(`${program} is not on the PATH. Run this on a login node of the Slurm cluster.`);
    throw new FailureError(stderr?.trim() || message);
  }
}

/** This user's jobs, oldest first. Slurm goes on listing a job for some minutes after it has ended. */
export async function listQueue(): Promise<QueueEntry[]> {
  const flags = ["--me", "--all", "--noheader", "--states=all", "--sort=i", "--format=%i|%T|%r|%j"];
  const listing = await slurm("squeue", flags);
  return [...listing.matchAll(/^(\d+)\|(\w+)\|(.*)\|(.*)$/gm)].map(([, id, state, reason, name]) => ({
    id: id!,
    name: name!,
    state: state!,
    reason: reason!,
    ended: ENDINGS.has(state!),
  }));
}

const SUBMIT_LIMIT = /MaxSubmit|GrpSubmit/;

/** The job's id, or Slurm's words while this user has as many jobs in the queue as the cluster allows. */
export async function sbatch(args: string[], isRetry = false): Promise<{ id: string } | { full: string }> {
  try {
    return { id: (await slurm("sbatch", ["--parsable", ...args])).trim().split("\n").at(-1)!.split(";")[0]! };
  } catch (error) {
    if (!(error instanceof FailureError) || !SUBMIT_LIMIT.test(error.message)) throw error;
    if ((await listQueue()).some(({ ended }) => !ended)) return { full: error.message };
    // The user's last job may have ended only just now.
    if (!isRetry) return sbatch(args, true);
    throw new FailureError(
      `${error.message}\nYou have no job in the queue, so waiting for yours would not help. Some clusters ` +
        "answer this when a job names no account, or one that may not use the partition: set slurm.account.",
    );
  }
}

export async function scancel(entries: QueueEntry[]): Promise<void> {
  if (entries.length > 0) await slurm("scancel", ["--quiet", ...entries.map(({ id }) => id)]);
}
