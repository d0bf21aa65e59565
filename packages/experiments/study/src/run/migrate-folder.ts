/** Brings an output folder of an earlier release up to date when it is opened, with nothing trained again. */
import { existsSync } from "node:fs";
import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { checkSchema, complainAt, refuseNewerFormat, withFolderLock, writeAtomic } from "@crosstrain/files";
import { z } from "zod";
import { ancestorsOf, isTraining, type Stage } from "../plan/stage-graph.ts";
import { folderWithId, ROLLOUTS_FILE, seedsIn, stageFolder, takenRecord } from "./run-folder.ts";
import { readRecord, writeRecord } from "./stage-record.ts";

const NEW_FOLDER_MARK = ".crosstrain-best-checkpoints";
const TAKEN_FILE = ".crosstrain-former-ids.json";
const TAKEN_VERSION = 1;
const WAIT_SECONDS = 60;

const takenSchema = z.object({
  formatVersion: z.literal(TAKEN_VERSION),
  ids: z.record(z.string(), z.string()),
});

/** Such a folder keeps the defaults that decided its stages. */
export function beganEarlier(out: string): boolean {
  return !existsSync(join(out, NEW_FOLDER_MARK)) && seedsIn(out).length > 0;
}

/** For each former id, the id of the stage that has taken it. */
async function readTakenIds(out: string): Promise<Map<string, string>> {
  const file = join(out, TAKEN_FILE);
  if (!existsSync(file)) return new Map();
  const value: unknown = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  refuseNewerFormat(value, TAKEN_VERSION, file);
  return new Map(Object.entries(checkSchema(takenSchema, value, complainAt(file)).ids));
}

/** Each step can be done again, so a run that is killed here goes on at the next. */
async function adopt(out: string, seed: number, stage: Stage): Promise<void> {
  const former = folderWithId(out, seed, stage.formerId);
  if (!former || folderWithId(out, seed, stage.id)) return;
  const record = await readRecord(former);
  const folder = stageFolder(out, seed, stage);
  // Under the id of their sampling, stored rollouts are found and scored again.
  if (!isTraining(stage) && (!record || existsSync(join(former, ROLLOUTS_FILE))))
    return rename(former, folder.slice(0, -stage.id.length) + stage.formerId);
  if (record) await writeRecord(former, takenRecord(stage, record));
  await rename(former, folder);
}

/**
 * Release 0.1 left verifiers and local weights out of a stage's id. Its folder goes to the stage that first finds it,
 * which is noted: after a later change to the weights or the verifier, neither it nor what came of it may serve.
 */
async function adoptFormerStages(out: string, stages: Stage[]): Promise<Stage[]> {
  const taken = await readTakenIds(out);
  const seeds = seedsIn(out);
  const isFree = ({ id, formerId }: Stage): boolean => (taken.get(formerId) ?? id) === id;
  const found = stages.filter(
    (stage) =>
      stage.formerId !== stage.id &&
      [...ancestorsOf(stage), stage].every(isFree) &&
      seeds.some((seed) => folderWithId(out, seed, stage.formerId)),
  );
  const fresh = found.filter(({ formerId }) => !taken.has(formerId));
  for (const { formerId, id } of fresh) taken.set(formerId, id);
  const text = `${JSON.stringify({ formatVersion: TAKEN_VERSION, ids: Object.fromEntries(taken) })}\n`;
  if (fresh.length > 0) await writeAtomic(join(out, TAKEN_FILE), text);
  for (const stage of found) for (const seed of seeds) await adopt(out, seed, stage);
  return fresh;
}

export async function migrateFolder(
  out: string,
  stages: Stage[],
  onNotice: (message: string) => void,
): Promise<void> {
  if (!beganEarlier(out)) {
    const mark = join(out, NEW_FOLDER_MARK);
    if (!existsSync(mark))
      await writeAtomic(mark, "By default, conditions here are read at their best checkpoints.\n");
    return;
  }
  const adopted = await withFolderLock(out, () => adoptFormerStages(out, stages), {
    waitSeconds: WAIT_SECONDS,
  });
  const trained = adopted.filter(isTraining).map(({ label }) => label);
  if (trained.length > 0)
    onNotice(
      `Keeping what an earlier crosstrain trained, with the verifiers of its day: ${trained.join("; ")}`,
    );
}
