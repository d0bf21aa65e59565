/** A lock is a folder that holds one file, named for its holder. No signal handler removes it: see `isAbandoned`. */
import { randomUUID } from "node:crypto";
import { mkdir, readdir, rm, rmdir, stat, unlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FailureError } from "@crosstrain/core";
import { keepFresh } from "./heartbeat.ts";
import { isRunning, thisProcess } from "./process-identity.ts";

// A holder renews its lock every few seconds, so one this old belongs to a killed process.
const STALE_MS = 10_000;
const RETRY_MS = 250;

export interface LockOptions {
  /** How long to wait for another run. The default just outlasts the lock of a killed one. */
  waitSeconds?: number;
  /**
   * No other process writes to the folder for the holder, so a dead holder's lock can be taken at once.
   * Otherwise it is left to go stale, while the holder's children save their work.
   */
  writesAlone?: boolean;
}

const hasCode = (error: unknown, ...codes: string[]): boolean =>
  codes.includes((error as NodeJS.ErrnoException).code ?? "");

/** A holder on this machine is asked after, so it keeps its lock even while it is suspended. */
async function isAbandoned(lock: string, holder: string | undefined, writesAlone: boolean): Promise<boolean> {
  const isAlive = holder === undefined ? undefined : isRunning(holder);
  if (isAlive) return false;
  return (isAlive === false && writesAlone) || Date.now() - (await stat(lock)).mtimeMs > STALE_MS;
}

async function tryLock(lock: string, holder: string, writesAlone: boolean): Promise<boolean> {
  try {
    await mkdir(lock);
    await writeFile(join(lock, holder), "");
    return true;
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
  try {
    const [other] = await readdir(lock);
    if (!(await isAbandoned(lock, other, writesAlone))) return false;
    // Of several runs that find it abandoned, only one can remove the holder's file.
    if (other !== undefined) await unlink(join(lock, other));
    await rmdir(lock);
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTEMPTY")) throw error;
  }
  return tryLock(lock, holder, writesAlone);
}

/** Runs a job as the only writer of a folder, which it makes if need be. */
export async function withFolderLock<T>(
  folder: string,
  job: () => Promise<T>,
  { waitSeconds = STALE_MS / 1000 + 3, writesAlone = false }: LockOptions = {},
): Promise<T> {
  await mkdir(folder, { recursive: true });
  const lock = join(folder, ".crosstrain-lock");
  const holder = `${thisProcess()}_${randomUUID()}`;
  for (let waited = 0; !(await tryLock(lock, holder, writesAlone)); waited += RETRY_MS) {
    if (waited >= waitSeconds * 1000) {
      throw new FailureError(
        `Another crosstrain run is writing to ${folder}. Wait for it, or use another folder.`,
      );
    }
    await sleep(RETRY_MS);
  }
  const stopRenewing = keepFresh(lock);
  try {
    return await job();
  } finally {
    stopRenewing();
    await rm(join(lock, holder), { force: true });
    await rmdir(lock).catch((error: unknown) => {
      if (!hasCode(error, "ENOENT", "ENOTEMPTY")) throw error;
    });
  }
}
