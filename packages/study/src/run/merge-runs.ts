import { existsSync } from "node:fs";
import { InputError } from "@crosstrain/core";
import { withFolderLock } from "@crosstrain/files";
import { finishedSeeds, readAllRecords, readSeedRecords, seedFolder, stageFolder } from "./run-folder.ts";
import type { Stage } from "../plan/stage-graph.ts";
import { writeRecord } from "./stage-record.ts";

/** Copies the records of another folder's finished seeds, without their models. Stages finished here stay. */
export async function mergeRuns(
  source: string,
  { out, stages, onNotice }: { out: string; stages: Stage[]; onNotice: (message: string) => void },
): Promise<void> {
  if (!existsSync(source)) throw new InputError(`${source}: no such folder.`);
  const seeds = finishedSeeds(await readAllRecords(source, stages), stages);
  if (seeds.size === 0) {
    throw new InputError(
      `${source} holds no finished seed of this study. Name the output folder of a run with the same settings and data.`,
    );
  }
  for (const [seed, records] of seeds) {
    await withFolderLock(seedFolder(out, seed), async () => {
      const own = await readSeedRecords(out, seed, stages);
      const missing = stages.filter(({ id }) => !own.has(id));
      for (const stage of missing) await writeRecord(stageFolder(out, seed, stage), records.get(stage.id)!);
      onNotice(
        missing.length > 0 ? `Took seed ${seed} from ${source}` : `Seed ${seed} is here already, and stays`,
      );
    });
  }
}
