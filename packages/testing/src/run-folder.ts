import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

/** Holds what `tempFolder("run")` makes. */
export default function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "crosstrain-"));
  project.provide("runFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
