/** How the pace of a card changes as more stages share it. Start-up and compiling are left out. */
import { setTimeout } from "node:timers/promises";
import { FailureError } from "@crosstrain/core";

/** Doubling the stages must gain this much to be worth the memory and the cores. */
const WORTHWHILE_GAIN = 1.1;
const WARM_UP_REPORTS = 3;

export interface Pace {
  jobs: number;
  /** Of all the stages together. */
  stepsPerSecond: number;
}

export interface Trial {
  /** Runs the stage for one more seed. It has more steps than it will get through. */
  start(seed: number, onStep: (step: number) => void, signal: AbortSignal): Promise<void>;
  /** How long each pace is measured for, at least. */
  seconds: number;
  most: number;
  /** Without it, the stages double up to `most` whatever they gain. */
  onlyWhileFaster: boolean;
  onPace(pace: Pace): Promise<void>;
  onFailure(jobs: number, error: FailureError): void;
  signal?: AbortSignal;
}

type Reports = { step: number; at: number }[];

async function measure(stages: Reports[], seconds: number, signal: AbortSignal): Promise<number> {
  const untilEachHas = async (count: number): Promise<void> => {
    while (stages.some((reports) => reports.length < count)) await setTimeout(100, undefined, { signal });
  };
  await untilEachHas(WARM_UP_REPORTS);
  for (const reports of stages) reports.length = 0;
  await setTimeout(seconds * 1000, undefined, { signal });
  await untilEachHas(2);
  const paceOf = (reports: Reports): number =>
    (1000 * (reports.at(-1)!.step - reports[0]!.step)) / (reports.at(-1)!.at - reports[0]!.at);
  return stages.reduce((sum, reports) => sum + paceOf(reports), 0);
}

/** Doubles the stages that run, and gives the last number that was worth it and did not fail. */
export async function addStages(trial: Trial): Promise<number> {
  const stopper = new AbortController();
  const signal = trial.signal ? AbortSignal.any([trial.signal, stopper.signal]) : stopper.signal;
  const stages: Reports[] = [];
  const running: Promise<void>[] = [];
  let best: Pace | undefined;
  try {
    for (let jobs = 1; jobs <= trial.most; jobs *= 2) {
      while (stages.length < jobs) {
        const reports: Reports = [];
        const onStep = (step: number): void => void reports.push({ step, at: performance.now() });
        running.push(
          trial.start(stages.push(reports) - 1, onStep, signal).then(
            () => stopper.abort(new Error("A stage ran out of steps while its pace was being measured.")),
            (error: unknown) => stopper.abort(error),
          ),
        );
      }
      const pace = { jobs, stepsPerSecond: await measure(stages, trial.seconds, signal) };
      await trial.onPace(pace);
      if (trial.onlyWhileFaster && best && pace.stepsPerSecond < best.stepsPerSecond * WORTHWHILE_GAIN) break;
      best = pace;
    }
  } catch (thrown) {
    trial.signal?.throwIfAborted();
    const error: unknown = signal.aborted ? signal.reason : thrown;
    // Most likely the card's memory has run out, which is an answer.
    if (!best || !(error instanceof FailureError)) throw error;
    trial.onFailure(stages.length, error);
  } finally {
    stopper.abort();
    await Promise.all(running);
  }
  return best!.jobs;
}
