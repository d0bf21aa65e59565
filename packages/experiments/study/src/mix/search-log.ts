/** `search.json`: the mixes that a search has asked for. With the study file, it says what every stage of its folder is. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "@crosstrain/core";
import { checkSchema, complainAt, refuseNewerFormat, writeAtomic } from "@crosstrain/files";
import { z } from "zod";
import { MAX_SEEDS } from "../plan/study-schema.ts";

const FILE = "search.json";
const FORMAT = "crosstrain-mix-search";
const VERSION = 1;

/** A confirmation's seeds count from 0, and never get this far. */
export const FIRST_SEARCH_SEED = MAX_SEEDS;

const mix = z.record(z.string(), z.number().positive());

const runSchema = z.object({
  mix,
  seed: z.int().min(FIRST_SEARCH_SEED),
  /** All that the study listed when it was proposed. */
  sources: z.array(z.string()),
  /** Of its training stage. It no longer counts once the study's settings or data give it another. */
  id: z.string(),
});

const logSchema = z.object({
  runs: z.array(runSchema),
  /** The mixes that are being confirmed. */
  finalists: z.object({ alone: mix, pick: mix, single: mix.optional(), equal: mix }).optional(),
  /** What the search had, and was allowed, when it picked them. */
  ended: z.string().optional(),
});

export type LoggedRun = z.infer<typeof runSchema>;
export type SearchLog = z.infer<typeof logSchema>;
export type Finalists = NonNullable<SearchLog["finalists"]>;

/** Undefined for a folder that holds no search. */
export async function readSearchLog(out: string): Promise<SearchLog | undefined> {
  const file = join(out, FILE);
  if (!existsSync(file)) return undefined;
  const value = (await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => null)) as { format?: unknown } | null;
  if (value?.format !== FORMAT)
    throw new InputError(`${file} is not the log of a search. Move it away, or use another folder.`);
  refuseNewerFormat(value, VERSION, file);
  return checkSchema(logSchema, value, complainAt(file));
}

/** Another program's file of that name does not make it one. */
export function holdsSearch(out: string): Promise<boolean> {
  return readFile(join(out, FILE), "utf8").then(
    (text) => text.includes(`"${FORMAT}"`),
    () => false,
  );
}

export function writeSearchLog(out: string, log: SearchLog): Promise<void> {
  const text = JSON.stringify({ format: FORMAT, formatVersion: VERSION, ...log }, null, 1);
  return writeAtomic(join(out, FILE), `${text}\n`);
}
