import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A place in the user's cache, which holds only what can be made or fetched again. */
export function cachePath(...parts: string[]): string {
  const { CROSSTRAIN_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(
    CROSSTRAIN_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "crosstrain"),
    ...parts,
  );
}
