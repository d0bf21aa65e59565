import { mkdtemp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { explainSystemError, withFolderLock } from "@crosstrain/files";

const ATTEMPT_PREFIX = "venv-";
const WAIT_SECONDS = 2 * 60 * 60;

const discard = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true }).catch(() => undefined);

/**
 * What `find` finds in a folder of the cache, or else what `make` makes there, one process at a time. Each attempt gets
 * a folder of its own, since the installer of a killed run may still be writing to the last. One that fails is removed.
 */
export async function makeOnce<T>(
  home: string,
  find: () => T | undefined | Promise<T | undefined>,
  make: (attempt: string) => Promise<T>,
): Promise<T> {
  async function attempt(): Promise<T> {
    for (const name of await readdir(home)) {
      if (name.startsWith(ATTEMPT_PREFIX)) await discard(join(home, name));
    }
    const folder = await mkdtemp(join(home, ATTEMPT_PREFIX));
    try {
      return await make(folder);
    } catch (error) {
      await discard(folder);
      throw error;
    }
  }
  try {
    const locked = async (): Promise<T> => (await find()) ?? attempt();
    return (await find()) ?? (await withFolderLock(home, locked, { waitSeconds: WAIT_SECONDS }));
  } catch (error) {
    throw explainSystemError(error);
  }
}
