/** How long stages took on this machine, kept in the user's cache so that any later study can be timed by them. */
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { cpus } from "node:os";
import { dirname } from "node:path";
import type { Machine, StageCost, StepProgress } from "@crosstrain/backends";
import { cachePath, fingerprint } from "@crosstrain/files";
import { z } from "zod";
import type { StudyData } from "../data/study-data.ts";
import { earlierSettings, isTraining, type Stage } from "../plan/stage-graph.ts";

const RECENT = 200;
const MAX_SCALING = 16;
const NEIGHBOURS = 3;

const timingSchema = z.object({ work: z.number(), startSeconds: z.number(), workSeconds: z.number() });

/** Loading libraries and models takes `startSeconds`, however much work follows. */
export type Timing = z.infer<typeof timingSchema>;

export async function costOf(stage: Stage, data: StudyData): Promise<StageCost | undefined> {
  return isTraining(stage)
    ? stage.definition.kind.cost?.(stage.definition.settings, data, earlierSettings(stage))
    : stage.engine.cost?.(stage.settings, data, earlierSettings(stage));
}

function fileOf(stage: Stage, { device, threads, ranks }: Machine): string {
  const { name } = isTraining(stage) ? stage.definition.kind.engine : stage.engine;
  const hardware = [cpus()[0]?.model, device === "cuda", threads, ranks];
  return cachePath("timings", `${stage.kindName}-${fingerprint([name, hardware])}.jsonl`);
}

/** Tells a stage's start from its work, by when its first steps end. */
export class Stopwatch {
  private readonly began = performance.now();
  private readonly marks: { seconds: number; share: number }[] = [];

  mark({ step, steps }: StepProgress): void {
    if (this.marks.length < 2 && step < steps && !this.marks.at(-1)?.share)
      this.marks.push({ seconds: this.seconds, share: step / steps });
  }

  private get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }

  timing(work: number): Timing {
    const { seconds, share } = this.marks.at(-1) ?? { seconds: this.seconds, share: 0 };
    const workSeconds = (this.seconds - seconds) / (1 - share);
    // A resumed stage did its first steps in another run.
    const before = (this.marks[0]?.share ?? 0) * workSeconds;
    return { work, workSeconds, startSeconds: Math.max(0, this.seconds + before - workSeconds) };
  }
}

export async function rememberTiming(stage: Stage, machine: Machine, timing: Timing): Promise<void> {
  const file = fileOf(stage, machine);
  try {
    await mkdir(dirname(file), { recursive: true });
    await appendFile(file, `${JSON.stringify(timing)}\n`);
  } catch {
    // A cache that cannot be written costs only a forecast.
  }
}

export async function readTimings(stage: Stage, machine: Machine): Promise<Timing[]> {
  const text = await readFile(fileOf(stage, machine), "utf8").catch(() => "");
  return text
    .split("\n")
    .slice(-RECENT)
    .flatMap((line) => {
      try {
        return [timingSchema.parse(JSON.parse(line))];
      } catch {
        return [];
      }
    });
}

/** From the latest timings of the most similar size. */
export function expectedSeconds(work: number, all: Timing[]): number | undefined {
  // A stage that did far less work, or an unknown amount, spent its time on other things.
  const timings = all.filter((timing) => work <= MAX_SCALING * timing.work);
  const ratio = (timing: Timing): number => (work > 0 ? work / timing.work : Number(timing.work === 0));
  const distance = (timing: Timing): number => Math.round(Math.abs(Math.log2(ratio(timing))));
  const least = Math.min(...timings.map(distance));
  const guesses = timings
    .filter((timing) => distance(timing) === least)
    .slice(-NEIGHBOURS)
    .map((timing) => timing.startSeconds + timing.workSeconds * ratio(timing));
  return guesses.length > 0 ? guesses.reduce((sum, guess) => sum + guess) / guesses.length : undefined;
}
