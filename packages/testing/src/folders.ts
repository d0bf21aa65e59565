import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, inject, onTestFinished } from "vitest";

declare module "vitest" {
  interface ProvidedContext {
    runFolder: string;
  }
}

export const ROOT = resolve(import.meta.dirname, "../../..");

/**
 * A file that is not ours to commit, such as `data/cnf`, from `CROSSTRAIN_SHARED` or the folder `shared`
 * beside the checkout. Where it is absent this says so and gives undefined, and the test skips.
 */
export function sharedPath(name: string): string | undefined {
  const path = resolve(ROOT, process.env.CROSSTRAIN_SHARED ?? "../shared", name);
  if (existsSync(path)) return path;
  console.warn(`Skipping the tests that need ${path}.`);
  return undefined;
}

/**
 * An empty folder, removed after this test or, when made at the top of a file, after its last test. One that lasts
 * the run is for a module that several files import.
 */
export function tempFolder(scope: "test" | "file" | "run" = "test"): string {
  if (scope === "run") return mkdtempSync(join(inject("runFolder"), "part-"));
  const folder = mkdtempSync(join(tmpdir(), "crosstrain-"));
  (scope === "test" ? onTestFinished : afterAll)(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
