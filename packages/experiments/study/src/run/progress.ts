import type { StepProgress } from "@crosstrain/backends";
import { meanOf } from "@crosstrain/results";
import type { Job } from "./pending-jobs.ts";
import type { Stage } from "../plan/stage-graph.ts";

export interface StudyProgress {
  /** Of the stages that this run had to do, over all its seeds. */
  done: number;
  total: number;
  running: ({ label: string; seed: number } & Partial<StepProgress>)[];
  /** For the stages whose pace is known: those of a kind that has run here. */
  secondsLeft: number;
  /** The stages that `secondsLeft` leaves out. */
  untimed: number;
}

/** Works out the time left from what the same stage took for other seeds, or else stages of its kind. */
export class ProgressTracker {
  private readonly waiting: Set<Job>;
  private readonly running = new Map<Job, StepProgress | undefined>();
  private done = 0;
  private readonly timings: { stage: Stage; seconds: number }[] = [];

  constructor(
    private readonly jobs: Job[],
    private readonly slots: number,
  ) {
    this.waiting = new Set(jobs);
  }

  learn(stage: Stage, seconds: number): void {
    this.timings.push({ stage, seconds });
  }

  update(job: Job, progress?: StepProgress): void {
    this.waiting.delete(job);
    this.running.set(job, progress);
  }

  end(job: Job, { finished }: { finished: boolean }): void {
    this.running.delete(job);
    if (finished) this.done++;
  }

  private expectedSeconds({ id, kindName }: Stage): number | undefined {
    const projected = [...this.running].flatMap(([{ stage }, progress]) =>
      progress?.secondsLeft === undefined || progress.step >= progress.steps
        ? []
        : [{ stage, seconds: progress.secondsLeft / (1 - progress.step / progress.steps) }],
    );
    const ofKind = [...this.timings, ...projected].filter(({ stage }) => stage.kindName === kindName);
    const same = ofKind.filter(({ stage }) => stage.id === id);
    const best = same.length > 0 ? same : ofKind;
    return best.length > 0 ? meanOf(best.map(({ seconds }) => seconds)) : undefined;
  }

  snapshot(): StudyProgress {
    const expected = new Map<Stage, number | undefined>();
    const left = [...this.running.keys(), ...this.waiting].map((job) => {
      if (!expected.has(job.stage)) expected.set(job.stage, this.expectedSeconds(job.stage));
      return this.running.get(job)?.secondsLeft ?? expected.get(job.stage);
    });
    const known = left.filter((seconds) => seconds !== undefined);
    return {
      done: this.done,
      total: this.jobs.length,
      running: [...this.running].map(([{ stage, seed }, progress]) => ({
        label: stage.label,
        seed,
        ...progress,
      })),
      secondsLeft: Math.max(known.reduce((sum, seconds) => sum + seconds, 0) / this.slots, ...known),
      untimed: left.length - known.length,
    };
  }
}
