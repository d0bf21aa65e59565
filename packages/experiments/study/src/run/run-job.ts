import { mkdtemp, readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import type { Machine, StageJob, StageOutcome } from "@crosstrain/backends";
import { hash64 } from "@crosstrain/core";
import { fingerprint, withFolderLock } from "@crosstrain/files";
import { measure, measureLosses } from "./measure.ts";
import type { Job } from "./pending-jobs.ts";
import { probesFor, withProbes } from "./probes.ts";
import type { ProblemSet } from "../data/problem-set.ts";
import { stageFolder } from "./run-folder.ts";
import { ancestorsOf, isTraining, type Stage, type TrainingStage } from "../plan/stage-graph.ts";
import {
  type Measurement,
  readRecord,
  RECORD_VERSION,
  type StageRecord,
  writeRecord,
} from "./stage-record.ts";
import type { StudyData } from "../data/study-data.ts";

/** A job that a cluster has started again may follow one that is still ending. */
const LOCK_WAIT_SECONDS = 60;

export interface JobContext extends Pick<StageJob<unknown>, "slot" | "signal" | "onStep"> {
  out: string;
  data: StudyData;
  machine: Machine;
  sets: Map<string, ProblemSet>;
}

/**
 * The study's own seed, so that paired conditions meet the same problems in the same order.
 * A stage that comes round again in a condition gets another, or it would repeat its batches.
 */
export function seedOf(stage: Stage, seed: number): number {
  if (!isTraining(stage)) return seed;
  const identity = ({ definition: { kind, settings } }: TrainingStage): string =>
    fingerprint(kind.identity(settings));
  // By name too, since only a condition's last stage keeps its best checkpoint.
  const rounds = ancestorsOf(stage).filter(
    (earlier) =>
      identity(earlier) === identity(stage) ||
      (earlier.parent && earlier.definition.name === stage.definition.name),
  ).length;
  return rounds === 0 ? seed : hash64(`${seed}/${rounds}`)[0] >>> 1;
}

async function work(
  { stage, seed }: Job,
  folder: string,
  { out, sets, ...context }: JobContext,
): Promise<StageRecord> {
  const earlier = ancestorsOf(stage).map((ancestor) => ({
    folder: stageFolder(out, seed, ancestor),
    settings: ancestor.definition.settings,
  }));
  const job = { ...context, seed: seedOf(stage, seed), folder, earlier };

  let outcome: StageOutcome;
  let measurements: Measurement[] = [];
  if (isTraining(stage)) {
    outcome = await stage.definition.kind.run({ ...job, settings: stage.definition.settings });
  } else {
    const measured = stage.evaluations.map(({ name }) => sets.get(name)!);
    const probes = measured.map((set) => probesFor(set, context.data.catalog));
    const evaluated = await stage.engine.evaluate({
      ...job,
      settings: stage.settings,
      probes: probes.flat(),
    });
    outcome = evaluated.outcome;
    const counted =
      evaluated.reported?.map((reported) => ({
        rollouts: [],
        solved: [],
        reasons: [],
        examples: [],
        reported,
      })) ??
      (stage.settings.samples === 0
        ? await measureLosses(evaluated.losses ?? [], measured)
        : await measure(evaluated.rollouts, measured, seed, context.data.catalog));
    measurements = withProbes(counted, probes, evaluated.replies);
  }
  const record: StageRecord = { formatVersion: RECORD_VERSION, id: stage.id, seed, ...outcome, measurements };
  await writeRecord(folder, record);
  return record;
}

/** Empties a stage's folder into one inside it, since the user may keep files of their own there. */
async function setAside(folder: string): Promise<void> {
  const names = (await readdir(folder)).filter((name) => !name.startsWith("."));
  const aside = await mkdtemp(join(folder, ".replaced-"));
  for (const name of names) await rename(join(folder, name), join(aside, name));
}

/** Runs or resumes one stage of one seed, and marks it finished. */
export function runJob(job: Job, context: JobContext): Promise<StageRecord> {
  const folder = stageFolder(context.out, job.seed, job.stage);
  const locked = async (): Promise<StageRecord> => {
    if (job.lostModel) await setAside(folder);
    return (await readRecord(folder)) ?? work(job, folder, context);
  };
  return withFolderLock(folder, locked, { waitSeconds: LOCK_WAIT_SECONDS });
}
