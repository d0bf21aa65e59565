/** Turns the validation rollouts that verl wrote into a study's results. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FailureError, InputError } from "@crosstrain/core";
import { checkSchema, complainAt, readJsonLines, withFolderLock } from "@crosstrain/files";
import type { StudyResults } from "@crosstrain/results";
import {
  checkOwnFolder,
  type GradedRollout,
  measure,
  RECORD_VERSION,
  seedFolder,
  type SeedRecords,
  writeSummary,
} from "@crosstrain/study";
import { z } from "zod";
import { ROLLOUTS_FOLDER } from "./verl-config.ts";
import { PLAN_FILE, readPlan, type VerlPlan } from "./verl-plan.ts";

/** verl's own `output`, and the keys that our reward returns. */
const dumpedSchema = z.object({
  output: z.string(),
  task: z.string(),
  id: z.string(),
  acc: z.literal([0, 1]),
  reason: z.string(),
  at: z.number(),
});

export function isVerlExport(path: string): boolean {
  return existsSync(join(path, PLAN_FILE));
}

/** verl names a file after its step. */
function latestDump(stageFolder: string): string | undefined {
  const folder = join(stageFolder, ROLLOUTS_FOLDER);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.jsonl$/.test(name)) : [];
  const latest = names.sort((a, b) => Number.parseInt(b) - Number.parseInt(a))[0];
  return latest && join(folder, latest);
}

async function* readDump(file: string): AsyncGenerator<GradedRollout> {
  for await (const entry of readJsonLines(file)) {
    const place = `${file}:${entry.line}`;
    if ("fault" in entry) throw new InputError(`${place}: ${entry.fault}.`);
    const { output, task, ...verdict } = checkSchema(dumpedSchema, entry.value, complainAt(place));
    yield { data_source: task, completion: output, ...verdict };
  }
}

async function recordsOfSeed(
  { stages, outline }: VerlPlan,
  seed: number,
  home: string,
): Promise<SeedRecords> {
  const records: SeedRecords = new Map();
  for (const { id, folder = ".", compute, settings } of stages) {
    const names =
      outline.conditions.flatMap(({ measuring }) => measuring).find((stage) => stage.id === id)
        ?.evaluations ?? [];
    const sets = names.map((name) => outline.sets.find(({ evaluation }) => evaluation.name === name)!);
    const dump = sets.length > 0 ? latestDump(join(home, folder)) : undefined;
    const measurements = await measure(dump ? readDump(dump) : [], sets, seed).catch((error: unknown) => {
      throw error instanceof FailureError
        ? new InputError(`${dump}: ${error.message} Run that stage again.`)
        : error;
    });
    // verl goes on past a rollout that failed, and leaves it out.
    const warnings = sets
      .filter(({ evaluation }, place) =>
        measurements[place]!.rollouts.some((count) => count < evaluation.decoding.samples),
      )
      .map(
        ({ evaluation }) =>
          `Some problems of ${evaluation.name} have fewer than ${evaluation.decoding.samples} rollouts.`,
      );
    const mark = join(home, folder, "finished");
    const wallSeconds = (existsSync(mark) && Number(readFileSync(mark, "utf8"))) || 0;
    records.set(id, {
      formatVersion: RECORD_VERSION,
      id,
      seed,
      device: "verl",
      wallSeconds,
      compute,
      settings,
      curves: [],
      warnings,
      measurements,
    });
  }
  return records;
}

/** Writes `results.json` and `report.html` in an export's folder, from the seeds whose evaluations have all run. */
export async function collectVerlResults(
  folder: string,
  { onNotice = () => {} }: { onNotice?: (message: string) => void } = {},
): Promise<StudyResults> {
  const plan = await readPlan(folder);
  await checkOwnFolder(folder, plan.outline.name);
  const evaluations = new Set(
    plan.outline.stages.filter(({ kind }) => kind === "evaluate").map(({ id }) => id),
  );
  const seeds = new Map<number, SeedRecords>();
  const gaps: string[] = [];
  for (const seed of plan.seeds) {
    const home = seedFolder(folder, seed);
    const missing = plan.stages.find(
      (stage) => evaluations.has(stage.id) && !latestDump(join(home, stage.folder!)),
    );
    if (missing) gaps.push(`Seed ${seed} is unfinished: ${join(home, missing.folder!)} has no rollouts.`);
    else seeds.set(seed, await recordsOfSeed(plan, seed, home));
  }
  if (seeds.size === 0) throw new InputError(`${gaps[0]} Run all.sh, or every condition's script, first.`);
  for (const gap of gaps) onNotice(gap);
  return withFolderLock(folder, () => writeSummary(folder, { ...plan.outline, seeds }));
}
