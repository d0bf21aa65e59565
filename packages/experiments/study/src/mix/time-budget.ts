/** `budget.hours` of a search: the recorded time of every stage in its folder, the confirmation's included. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Machine } from "@crosstrain/backends";
import { FailureError } from "@crosstrain/core";
import { meanOf, sumOf } from "@crosstrain/results";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { isTraining, type Stage } from "../plan/stage-graph.ts";
import type { Executor } from "../run/executor.ts";
import { costsOf } from "../run/forecast.ts";
import { localExecutor } from "../run/local-executor.ts";
import type { StudyProgress } from "../run/progress.ts";
import { readAllRecords, seedFolder, seedsIn } from "../run/run-folder.ts";
import { readRecord } from "../run/stage-record.ts";

const TICK_MS = 250;

export class OutOfTime extends FailureError {}

export async function secondsSpent(out: string): Promise<number> {
  let seconds = 0;
  for (const home of seedsIn(out).map((seed) => seedFolder(out, seed)))
    for (const name of await readdir(home)) seconds += (await readRecord(join(home, name)))?.wallSeconds ?? 0;
  return seconds;
}

/** Undefined while some stage's pace is unknown. */
export type Timer = (stages: Stage[]) => number | undefined;

/** Times stages by those of their kind that these studies have finished, or else by this machine's earlier studies. */
export async function timerOf(studies: PreparedStudy[], machine: Machine): Promise<Timer> {
  const sizeOf = (stage: Stage): number => (isTraining(stage) ? 1 : stage.evaluations.length);
  const [measured, guessed] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const note = (paces: typeof measured, stage: Stage, seconds: number | undefined): void => {
    if (seconds !== undefined)
      paces.set(stage.kindName, [...(paces.get(stage.kindName) ?? []), seconds / sizeOf(stage)]);
  };
  for (const prepared of studies) {
    const { stages } = prepared.graph;
    for (const records of (await readAllRecords(prepared.out, stages)).values())
      for (const stage of stages) note(measured, stage, records.get(stage.id)?.wallSeconds);
    if (stages.every(({ kindName }) => measured.has(kindName))) continue;
    for (const [stage, { seconds }] of await costsOf(prepared, machine)) note(guessed, stage, seconds);
  }
  return (stages) => {
    const paces = stages.map(({ kindName }) => measured.get(kindName) ?? guessed.get(kindName));
    if (paces.includes(undefined)) return undefined;
    return sumOf(stages.map((stage, place) => sizeOf(stage) * meanOf(paces[place]!)));
  };
}

/** Runs stages here, and stops those that a forecast let start but that would now pass the budget. */
export function localWithin(hours: number): Executor {
  return {
    async run(prepared, jobs, context) {
      const stopper = new AbortController();
      let spent = secondsSpent(prepared.out);
      let [done, began] = [0, new Map<string, number>()];
      const onProgress = (progress: StudyProgress): void => {
        if (progress.done > done) [done, spent] = [progress.done, secondsSpent(prepared.out)];
        const names = progress.running.map(({ seed, label }) => `${seed} ${label}`);
        began = new Map(names.map((name) => [name, began.get(name) ?? performance.now()]));
        context.onProgress?.(progress);
      };
      const watch = async (): Promise<void> => {
        const running = sumOf(
          [...began.values()].map((start) => (performance.now() + TICK_MS - start) / 1000),
        );
        if ((await spent) + running > hours * 3600)
          stopper.abort(new OutOfTime(`The budget of ${hours} hours is spent. Raise budget.hours to go on.`));
      };
      const timer = setInterval(() => watch().catch((error: unknown) => stopper.abort(error)), TICK_MS);
      const signal = AbortSignal.any([stopper.signal, ...(context.signal ? [context.signal] : [])]);
      return localExecutor
        .run(prepared, jobs, { ...context, signal, onProgress })
        .finally(() => clearInterval(timer));
    },
  };
}
