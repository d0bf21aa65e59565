import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { writeAtomic } from "@crosstrain/files";
import { ancestorsOf, prepareStudy, runStudyStage, type RunOptions } from "@crosstrain/study";
import { addStages, type Pace } from "./add-stages.ts";

const MOST_JOBS = 16;
const SECONDS_A_PACE = 10;

export interface SharingOptions extends Pick<RunOptions, "study" | "data" | "device" | "signal"> {
  /** It gets `sharing.json`, after each figure. */
  out: string;
  onLine(line: string): void;
}

/**
 * How many stages to run on one card. The study's conditions each end in a stage with steps to spare. The first
 * of those decides, by its pace. The others can only lower the number, if so many do not fit.
 */
export async function measureSharing({ out, onLine, ...options }: SharingOptions): Promise<number> {
  await mkdir(out, { recursive: true });
  const run = { ...options, out: await mkdtemp(join(out, "sharing-")), threads: 1 };
  const paces: (Pace & { stage: string })[] = [];
  const save = (jobs?: number): Promise<void> =>
    writeAtomic(join(out, "sharing.json"), `${JSON.stringify({ formatVersion: 1, paces, jobs }, null, 2)}\n`);
  try {
    let most = Math.min(MOST_JOBS, availableParallelism());
    for (const [index, { condition, training }] of (await prepareStudy(run)).graph.conditions.entries()) {
      const last = training.at(-1)!;
      most = await addStages({
        most,
        seconds: SECONDS_A_PACE,
        onlyWhileFaster: index === 0,
        signal: options.signal,
        async start(seed, onStep, signal) {
          for (const { id } of ancestorsOf(last)) await runStudyStage({ ...run, stage: id, seed, signal });
          const onProgress: RunOptions["onProgress"] = ({ running: [stage] }) =>
            stage?.step && onStep(stage.step);
          await runStudyStage({ ...run, stage: last.id, seed, signal, onProgress });
        },
        onPace(pace) {
          paces.push({ stage: condition.name, ...pace });
          onLine(
            `${condition.name}, ${pace.jobs} at once: ${pace.stepsPerSecond.toFixed(2)} steps a second in all`,
          );
          return save();
        },
        onFailure: (jobs, { message }) => onLine(`${condition.name}, ${jobs} at once: ${message}`),
      });
    }
    await save(most);
    return most;
  } finally {
    await rm(run.out, { recursive: true, force: true });
  }
}
