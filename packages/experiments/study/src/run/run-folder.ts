/** A study's output: `seed-<seed>/<label>-<id>/` for each stage, beside `data/` and the results. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { type EvaluationStage, isTraining, type Stage } from "../plan/stage-graph.ts";
import { readRecord, RECORD_FILE, type StageRecord } from "./stage-record.ts";

export const ROLLOUTS_FILE = "rollouts.jsonl";

const MAX_LABEL_LENGTH = 50;
const STALE_VERDICTS = "An earlier verifier scored these rollouts, and they are not here to be scored again.";

/** By stage id. */
export type SeedRecords = Map<string, StageRecord>;

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function seedFolder(out: string, seed: number): string {
  return join(out, `seed-${seed}`);
}

export function readableName(label: string): string {
  const plain = label.replaceAll(" → ", "_").replace(/[^\p{L}\p{N}_]+/gu, "-");
  return Array.from(plain).slice(0, MAX_LABEL_LENGTH).join("");
}

export function folderWithId(out: string, seed: number, id: string | undefined): string | undefined {
  const home = seedFolder(out, seed);
  const name = id && namesIn(home).find((found) => found.endsWith(`-${id}`));
  return name && join(home, name);
}

/** The label is for people, and for TensorBoard. Only the id counts, so a renamed stage keeps its work. */
export function stageFolder(out: string, seed: number, stage: Stage): string {
  const found = folderWithId(out, seed, stage.id);
  const ids = isTraining(stage) ? stage.id : `${stage.samplingId}-${stage.id}`;
  return found ?? join(seedFolder(out, seed), `${readableName(stage.label)}-${ids}`);
}

/** For an unfinished evaluation, a finished one that differs from it only in how its rollouts were scored. */
export function staleEvaluation(out: string, seed: number, stage: EvaluationStage): string | undefined {
  const holds = (folder: string, file: string): boolean => existsSync(join(folder, file));
  if (holds(stageFolder(out, seed, stage), RECORD_FILE)) return undefined;
  const home = seedFolder(out, seed);
  return namesIn(home)
    .filter((name) => name.includes(`-${stage.samplingId}-`))
    .map((name) => join(home, name))
    .find((folder) => holds(folder, ROLLOUTS_FILE) && holds(folder, RECORD_FILE));
}

/** A record that a stage takes over from a former id. */
export function takenRecord(stage: Stage, record: StageRecord): StageRecord {
  if (record.id === stage.id) return record;
  return {
    ...record,
    id: stage.id,
    warnings: [...record.warnings, ...(isTraining(stage) ? [] : [STALE_VERDICTS])],
  };
}

/** An evaluation that waits only to be scored again counts as finished. */
export async function readSeedRecords(out: string, seed: number, stages: Stage[]): Promise<SeedRecords> {
  const records: SeedRecords = new Map();
  for (const stage of stages) {
    const stale = isTraining(stage) ? undefined : staleEvaluation(out, seed, stage);
    const folder = stale ?? stageFolder(out, seed, stage);
    const record = await readRecord(folder);
    if (!record) continue;
    // A copy under another seed's name would count one run twice, and narrow every interval.
    if (record.seed !== seed || !(record.id === stage.id || folder.endsWith(`-${record.id}`))) {
      throw new InputError(
        `${folder} holds stage ${record.id} of seed ${record.seed}. Give it back its name.`,
      );
    }
    records.set(stage.id, takenRecord(stage, record));
  }
  return records;
}

/** The seeds that have begun, lowest first. */
export function seedsIn(out: string): number[] {
  return namesIn(out)
    .filter((name) => /^seed-(0|[1-9]\d*)$/.test(name))
    .map((name) => Number(name.slice("seed-".length)))
    .sort((a, b) => a - b);
}

/** The records of each seed that has begun. */
export async function readAllRecords(out: string, stages: Stage[]): Promise<Map<number, SeedRecords>> {
  const bySeed = new Map<number, SeedRecords>();
  for (const seed of seedsIn(out)) bySeed.set(seed, await readSeedRecords(out, seed, stages));
  return bySeed;
}
