/** A study's output: `seed-<seed>/<label>-<id>/` for each stage, beside `data/` and the results. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { FailureError, InputError } from "@crosstrain/core";
import { readJsonLines } from "@crosstrain/files";
import type { Stage } from "../plan/stage-graph.ts";
import { readRecord, type StageRecord } from "./stage-record.ts";

const MAX_LABEL_LENGTH = 50;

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

/** The label is for people, and for TensorBoard. Only the id counts, so a renamed stage keeps its work. */
export function stageFolder(out: string, seed: number, { id, label }: Stage): string {
  const home = seedFolder(out, seed);
  return join(home, namesIn(home).find((name) => name.endsWith(`-${id}`)) ?? `${readableName(label)}-${id}`);
}

export async function readSeedRecords(out: string, seed: number, stages: Stage[]): Promise<SeedRecords> {
  const records: SeedRecords = new Map();
  for (const stage of stages) {
    const folder = stageFolder(out, seed, stage);
    const record = await readRecord(folder);
    if (!record) continue;
    // A copy under another seed's name would count one run twice, and narrow every interval.
    if (record.seed !== seed || record.id !== stage.id) {
      throw new InputError(
        `${folder} holds stage ${record.id} of seed ${record.seed}. Give it back its name.`,
      );
    }
    records.set(stage.id, record);
  }
  return records;
}

/** The records of each seed that has begun, lowest seed first. */
export async function readAllRecords(out: string, stages: Stage[]): Promise<Map<number, SeedRecords>> {
  const seeds = namesIn(out)
    .filter((name) => /^seed-(0|[1-9]\d*)$/.test(name))
    .map((name) => Number(name.slice("seed-".length)))
    .sort((a, b) => a - b);
  const bySeed = new Map<number, SeedRecords>();
  for (const seed of seeds) bySeed.set(seed, await readSeedRecords(out, seed, stages));
  return bySeed;
}

export function finishedSeeds(bySeed: Map<number, SeedRecords>, stages: Stage[]): Map<number, SeedRecords> {
  return new Map([...bySeed].filter(([, records]) => records.size === stages.length));
}

/** JSON Lines that a stage wrote itself, so that their shape needs no check. */
export async function* readOwnLines<Line>(file: string): AsyncGenerator<Line> {
  for await (const entry of readJsonLines(file)) {
    if ("fault" in entry) {
      throw new FailureError(`${file}:${entry.line}: ${entry.fault}. Delete its folder and run again.`);
    }
    yield entry.value as Line;
  }
}
