import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { FailureError } from "@crosstrain/core";
import lockfile from "proper-lockfile";

// A holder renews its lock every few seconds, so one this old belongs to a killed process.
const STALE_MS = 10_000;

export interface LockOptions {
  /** How long to wait for another run. The default just outlasts the lock of a killed one. */
  waitSeconds?: number;
}

/** Runs a job as the only writer of a folder, which it makes if need be. */
export async function withFolderLock<T>(
  folder: string,
  job: () => Promise<T>,
  { waitSeconds = STALE_MS / 1000 + 3 }: LockOptions = {},
): Promise<T> {
  await mkdir(folder, { recursive: true });
  const release = await lockfile
    .lock(folder, {
      lockfilePath: join(folder, ".crosstrain-lock"),
      stale: STALE_MS,
      update: 2000,
      retries: { retries: waitSeconds * 4, factor: 1, minTimeout: 250 },
    })
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
      throw new FailureError(
        `Another crosstrain run is writing to ${folder}. Wait for it, or use another folder.`,
      );
    });
  try {
    return await job();
  } finally {
    await release();
  }
}
