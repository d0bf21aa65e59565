import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { withFolderLock } from "@crosstrain/files";
import { readResults } from "@crosstrain/results";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { type ConditionPlan, isTraining, type Stage } from "../plan/stage-graph.ts";
import type { ExecutorContext } from "./executor.ts";
import { beganEarlier } from "./migrate-folder.ts";
import { rescore } from "./rescore.ts";
import { recordsIn } from "./results.ts";
import {
  folderWithId,
  readAllRecords,
  readSeedRecords,
  ROLLOUTS_FILE,
  seedFolder,
  type SeedRecords,
  stageFolder,
  staleEvaluation,
  takenRecord,
} from "./run-folder.ts";
import { readRecord, writeRecord } from "./stage-record.ts";

async function recordsInFile(file: string, stages: Stage[]): Promise<Map<number, SeedRecords>> {
  const results = await readResults(file);
  if (!results.stages.some(({ runs }) => runs.some(({ measurements }) => measurements))) {
    throw new InputError(
      `${file} keeps no counts by problem to pair other seeds with, as version 1 of the format did not. ` +
        "Merge the output folder that it came from, or give both results files to `crosstrain report`.",
    );
  }
  const bySeed = [...recordsIn(results)].map(([seed, stored]): [number, SeedRecords] => {
    const found = stages.flatMap((stage) => {
      const record = stored.get(stage.id) ?? stored.get(stage.formerId);
      return record ? [[stage.id, takenRecord(stage, record)] as const] : [];
    });
    return [seed, new Map(found)];
  });
  return new Map(bySeed);
}

/** Another run's folder is only read, so one of release 0.1 still has its former ids. */
const formerFolder = (source: string, seed: number, { formerId }: Stage): string | undefined =>
  beganEarlier(source) ? folderWithId(source, seed, formerId) : undefined;

async function recordsInFolder(source: string, stages: Stage[]): Promise<Map<number, SeedRecords>> {
  const bySeed = await readAllRecords(source, stages);
  for (const [seed, records] of bySeed) {
    for (const stage of stages.filter(({ id }) => !records.has(id))) {
      const former = formerFolder(source, seed, stage);
      const record = former && (await readRecord(former));
      if (record && record.seed === seed) records.set(stage.id, takenRecord(stage, record));
    }
  }
  return bySeed;
}

const stagesOf = ({ training, measuring }: ConditionPlan): Stage[] => [...training, ...measuring];

/** Copies the records of each condition that another folder or a results file has finished. Stages finished here stay. */
export async function mergeRuns(
  source: string,
  prepared: PreparedStudy,
  context: ExecutorContext,
): Promise<void> {
  const { out, graph } = prepared;
  const { stages, conditions } = graph;
  if (!existsSync(source)) throw new InputError(`${source}: no such folder or results file.`);
  const isFolder = statSync(source).isDirectory();
  const seeds = [...(await (isFolder ? recordsInFolder(source, stages) : recordsInFile(source, stages)))]
    .map(([seed, records]) => ({
      seed,
      records,
      finished: conditions.filter((plan) => stagesOf(plan).every(({ id }) => records.has(id))),
    }))
    .filter(({ finished }) => finished.length > 0);
  if (seeds.length === 0) {
    throw new InputError(
      `${source} holds no finished seed of this study, in any condition. Name the output folder or the results of a run with the same settings and data. For a run of an earlier release, give the study \`checkpoint: last\`, and in the short form \`filler: false\`.`,
    );
  }
  for (const { seed, records, finished } of seeds) {
    await withFolderLock(seedFolder(out, seed), async () => {
      const own = await readSeedRecords(out, seed, stages);
      const missing = [...new Set(finished.flatMap(stagesOf))].filter(({ id }) => !own.has(id));
      for (const stage of missing) {
        const stale =
          isFolder &&
          !isTraining(stage) &&
          !folderWithId(source, seed, stage.id) &&
          (staleEvaluation(source, seed, stage) ?? formerFolder(source, seed, stage));
        if (stale && existsSync(join(stale, ROLLOUTS_FILE)))
          await rescore(prepared, { stage, seed, source: stale }, context);
        else await writeRecord(stageFolder(out, seed, stage), records.get(stage.id)!);
      }
      const part =
        finished.length < conditions.length
          ? `, for ${finished.map(({ condition }) => condition.name).join(", ")} only`
          : "";
      context.onNotice(
        missing.length > 0
          ? `Took seed ${seed} from ${source}${part}`
          : `Seed ${seed} is here already, and stays`,
      );
    });
  }
}
