import { existsSync } from "node:fs";
import { join } from "node:path";
import { type SeedRecords, stageFolder } from "./run-folder.ts";
import type { Stage, TrainingStage } from "../plan/stage-graph.ts";

export interface Job {
  stage: Stage;
  seed: number;
  /** The job that must first make its model. */
  after?: Job;
  /** It finished before, but its model has been deleted or stayed on another machine, and a new stage needs it. */
  lostModel: boolean;
}

/** What one seed has left to run, each job after the one it waits for. */
export function pendingJobs(out: string, seed: number, stages: Stage[], records: SeedRecords): Job[] {
  const jobs = new Map<Stage, Job>();
  const hasModel = (stage: TrainingStage): boolean =>
    records.has(stage.id) &&
    stage.definition.kind.modelFiles.every((name) => existsSync(join(stageFolder(out, seed, stage), name)));
  const jobFor = (stage: Stage): Job => {
    if (!jobs.has(stage)) {
      const after = stage.parent && !hasModel(stage.parent) ? jobFor(stage.parent) : undefined;
      jobs.set(stage, { stage, seed, after, lostModel: records.has(stage.id) });
    }
    return jobs.get(stage)!;
  };
  for (const stage of stages) if (!records.has(stage.id)) jobFor(stage);
  return [...jobs.values()];
}
