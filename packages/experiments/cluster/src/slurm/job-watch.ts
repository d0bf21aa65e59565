import { existsSync } from "node:fs";
import { FailureError } from "@crosstrain/core";
import {
  type ExecutorContext,
  type Job,
  jobsOfSeeds,
  type PreparedStudy,
  type StudyProgress,
} from "@crosstrain/study";
import { lastWords, stateInLog } from "./job-log.ts";
import { requestOf } from "./resources.ts";
import { type QueueEntry, sbatch, scancel } from "./slurm-commands.ts";
import { jobName, logFile, sbatchArguments } from "./submission.ts";

/** NFS can take a minute to show one machine a file that another wrote. */
const RECORD_DELAY_MS = 90_000;

/** Any other reason to wait, such as a hold or a limit that the job passes, may need the user. */
const USUAL_WAITS = new Set([
  "None",
  "Priority",
  "Resources",
  "Dependency",
  "BeginTime",
  "Prolog",
  "Cleaning",
]);

/** A job in Slurm's hands, as last seen. */
type Held = Pick<QueueEntry, "id" | "state"> & { endedAt?: number };

const titleOf = ({ seed, stage }: Job): string => `seed ${seed}, ${stage.label}`;
const waitsFor = ({ after }: Job, earlier: Job): boolean =>
  after !== undefined && (after === earlier || waitsFor(after, earlier));

/** Keeps one job in the queue for each unfinished stage, whether this command submitted it or an earlier one did. */
export class JobWatch {
  readonly failures: FailureError[] = [];
  /** Each after the one that it waits for. */
  readonly open: Set<Job>;
  readonly held = new Map<Job, Held>();
  private readonly restarts = new Map<Job, number>();
  private readonly told = new Set<string>();
  private done = 0;

  constructor(
    private readonly prepared: PreparedStudy,
    private readonly jobs: Job[],
    private readonly context: ExecutorContext,
  ) {
    this.open = new Set(jobs);
  }

  progress(): StudyProgress {
    const running = [...this.held].filter(([, { state }]) => state === "RUNNING");
    return {
      done: this.done,
      total: this.jobs.length,
      running: running.map(([{ stage, seed }]) => ({ label: stage.label, seed })),
      secondsLeft: 0,
      untimed: this.open.size,
    };
  }

  /** The records are read after the queue, so that a job which has succeeded is never taken for lost. */
  async update(entries: QueueEntry[]): Promise<void> {
    const { prepared, context } = this;
    const queue = new Map(entries.map((entry) => [entry.name, entry]));
    const seeds = new Set([...this.open].map(({ seed }) => seed));
    const left = new Set((await jobsOfSeeds(prepared, [...seeds])).map((job) => jobName(prepared, job)));
    let hasRoom = true;

    for (const job of this.open) {
      context.signal?.throwIfAborted();
      const name = jobName(prepared, job);
      const entry = queue.get(name);
      if (!left.has(name)) {
        this.close(job);
        context.onNotice(`[${++this.done}/${this.jobs.length}] ${titleOf(job)}`);
      } else if (entry && !entry.ended) {
        this.held.set(job, entry);
        if (entry.state !== "RUNNING" && !USUAL_WAITS.has(entry.reason)) {
          const fix = /held|hold/i.test(entry.reason)
            ? ` It stays so until \`scontrol release ${entry.id}\`.`
            : "";
          this.tellOnce(entry.reason, `${titleOf(job)}: job ${entry.id} waits (${entry.reason}).${fix}`);
        }
      } else {
        // Slurm drops a job when the one before it fails, so its fate is judged with that one's.
        if (this.held.has(job) && !this.waitsInTheOpen(job)) this.judge(job, entry);
        if (this.held.has(job)) continue;
        await this.withdrawFollowers(job, queue);
        if (this.open.has(job) && hasRoom) hasRoom = await this.submit(job);
      }
    }
  }

  private tellOnce(topic: string, message: string): void {
    if (!this.told.has(topic)) this.context.onNotice(message);
    this.told.add(topic);
  }

  private waitsInTheOpen({ after }: Job): boolean {
    return after !== undefined && this.open.has(after);
  }

  private close(job: Job): void {
    this.open.delete(job);
    this.held.delete(job);
  }

  private fail(job: Job, message: string): void {
    this.close(job);
    this.context.onNotice(`${titleOf(job)}: failed. ${message}`);
    this.failures.push(new FailureError(`${titleOf(job)}: ${message}`));
  }

  /** A job has ended and left no record. It fails, or is let go so as to be submitted again, or gets more time. */
  private judge(job: Job, entry: QueueEntry | undefined): void {
    const held = this.held.get(job)!;
    const log = logFile(this.prepared, job);
    const isListed = entry?.id === held.id;
    const state = isListed ? entry.state : stateInLog(log, held.id);
    const restarts = this.restarts.get(job) ?? 0;
    if (state === "COMPLETED" || state === "UNSTARTED") {
      held.endedAt ??= Date.now();
      const fate = state === "COMPLETED" ? "left no record" : "was cancelled before it began, or left no log";
      if (Date.now() - held.endedAt > RECORD_DELAY_MS)
        this.fail(job, `Job ${held.id} ${fate}. Every node must share ${this.prepared.out}.`);
    } else if (state === "CANCELLED" || state === "DEADLINE") {
      this.fail(job, `Job ${held.id} was cancelled.`);
    } else if (state === "OUT_OF_MEMORY") {
      this.fail(job, `Job ${held.id} ran out of memory. Raise slurm.memory.`);
    } else if (state === "FAILED" && (!isListed || entry.reason === "NonZeroExitCode" || !existsSync(log))) {
      this.fail(job, lastWords(log, held.id));
    } else if (restarts >= requestOf(this.prepared, job.stage, this.context.options).restarts) {
      this.fail(
        job,
        `Job ${held.id} was cut short (${state}) after ${restarts} restarts. Its log is ${log}.`,
      );
    } else {
      this.restarts.set(job, restarts + 1);
      this.held.delete(job);
      this.context.onNotice(`${titleOf(job)}: job ${held.id} was cut short (${state}), and will resume`);
    }
  }

  /** They depend on a job id that will never succeed. They follow the job's next attempt, if it gets one. */
  private async withdrawFollowers(job: Job, queue: Map<string, QueueEntry>): Promise<void> {
    const waiting: QueueEntry[] = [];
    for (const follower of [...this.open].filter((other) => waitsFor(other, job))) {
      const name = jobName(this.prepared, follower);
      const entry = queue.get(name);
      if (entry && !entry.ended) waiting.push(entry);
      queue.delete(name);
      this.held.delete(follower);
      if (!this.open.has(job)) this.open.delete(follower);
    }
    await scancel(waiting);
  }

  /** False if the queue takes no more for now. */
  private async submit(job: Job): Promise<boolean> {
    const { prepared, context } = this;
    const log = logFile(prepared, job);
    const hasRun = existsSync(log) && !this.restarts.has(job);
    const after = job.after && this.held.get(job.after)?.id;
    const answer = await sbatch(sbatchArguments(prepared, job, context.options, after));
    if ("full" in answer) {
      this.tellOnce("full", `Slurm takes no more jobs until some of yours end. ${answer.full}`);
      return false;
    }
    this.held.set(job, { id: answer.id, state: "PENDING" });
    if (hasRun) context.onNotice(`${titleOf(job)}: an earlier job did not finish it (see ${log})`);
    return true;
  }
}
