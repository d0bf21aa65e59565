import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { withFolderLock } from "@crosstrain/files";
import { readResults } from "@crosstrain/results";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import { isTraining, type Stage } from "../plan/stage-graph.ts";
import type { ExecutorContext } from "./executor.ts";
import { rescore } from "./rescore.ts";
import { recordsIn } from "./results.ts";
import {
  finishedSeeds,
  readAllRecords,
  readSeedRecords,
  ROLLOUTS_FILE,
  seedFolder,
  type SeedRecords,
  stageFolder,
  staleEvaluation,
  takenRecord,
} from "./run-folder.ts";
import { writeRecord } from "./stage-record.ts";

async function recordsInFile(file: string, stages: Stage[]): Promise<Map<number, SeedRecords>> {
  const results = await readResults(file);
  if (results.formatVersion === 1) {
    throw new InputError(
      `${file} is in version 1 of the format, which keeps no counts by problem to pair other seeds with. ` +
        "Merge the output folder that it came from, or give both results files to `crosstrain report`.",
    );
  }
  const bySeed = [...recordsIn(results)].map(([seed, stored]): [number, SeedRecords] => {
    const found = stages.flatMap((stage) => {
      const record = stored.get(stage.id) ?? stored.get(stage.formerId ?? stage.id);
      return record ? [[stage.id, takenRecord(stage, record)] as const] : [];
    });
    return [seed, new Map(found)];
  });
  return new Map(bySeed);
}

/** Copies the records of the finished seeds in another folder or in a results file. Stages finished here stay. */
export async function mergeRuns(
  source: string,
  prepared: PreparedStudy,
  context: ExecutorContext,
): Promise<void> {
  const { out, graph } = prepared;
  const { stages } = graph;
  if (!existsSync(source)) throw new InputError(`${source}: no such folder or results file.`);
  const isFolder = statSync(source).isDirectory();
  const seeds = finishedSeeds(
    await (isFolder ? readAllRecords(source, stages) : recordsInFile(source, stages)),
    stages,
  );
  if (seeds.size === 0) {
    throw new InputError(
      `${source} holds no finished seed of this study. Name the output folder or the results of a run with the same settings and data.`,
    );
  }
  for (const [seed, records] of seeds) {
    await withFolderLock(seedFolder(out, seed), async () => {
      const own = await readSeedRecords(out, seed, stages);
      const missing = stages.filter(({ id }) => !own.has(id));
      for (const stage of missing) {
        const stale = isFolder && !isTraining(stage) && staleEvaluation(source, seed, stage);
        if (stale && existsSync(join(stale, ROLLOUTS_FILE)))
          await rescore(prepared, { stage, seed, source: stale }, context);
        else await writeRecord(stageFolder(out, seed, stage), records.get(stage.id)!);
      }
      context.onNotice(
        missing.length > 0 ? `Took seed ${seed} from ${source}` : `Seed ${seed} is here already, and stays`,
      );
    });
  }
}
