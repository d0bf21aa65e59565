/**
 * Release 0.1 left verifiers and local weights out of a stage's id, so its folders bear other ids than their stages
 * do now. Such a folder serves the stage that first finds it, and this file notes which that was: a later change to
 * the weights or the verifier must not find it again.
 */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { checkSchema, complainAt, refuseNewerFormat, writeAtomic } from "@crosstrain/files";
import { z } from "zod";

const FILE = ".crosstrain-former-ids.json";
const VERSION = 1;

const schema = z.object({ formatVersion: z.literal(VERSION), ids: z.record(z.string(), z.string()) });

/** For each former id, the id of the stage that has taken it. */
export async function readTakenIds(out: string): Promise<Map<string, string>> {
  const file = join(out, FILE);
  if (!existsSync(file)) return new Map();
  const value: unknown = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  refuseNewerFormat(value, VERSION, file);
  return new Map(Object.entries(checkSchema(schema, value, complainAt(file)).ids));
}

export function writeTakenIds(out: string, ids: Map<string, string>): Promise<void> {
  return writeAtomic(
    join(out, FILE),
    `${JSON.stringify({ formatVersion: VERSION, ids: Object.fromEntries(ids) })}\n`,
  );
}
