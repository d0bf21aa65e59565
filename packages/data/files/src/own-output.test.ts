import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@crosstrain/testing";
import { expect, test, vi } from "vitest";
import { refuseForeignFile, writeOutput } from "./own-output.ts";

test("an output replaces an empty file and its own, but not one that someone else wrote or changed", async () => {
  vi.stubEnv("CROSSTRAIN_CACHE", tempFolder());
  const file = join(tempFolder(), "rows.jsonl");
  writeFileSync(file, "");
  await writeOutput(file, "first");
  await writeOutput(file, "second");
  appendFileSync(file, ", edited");
  await expect(writeOutput(file, "third")).rejects.toThrow("is not as crosstrain wrote it");
  expect(readFileSync(file, "utf8")).toBe("second, edited");
  await refuseForeignFile(file, /^second/);
  await expect(refuseForeignFile(tempFolder())).rejects.toThrow("exists");
  vi.unstubAllEnvs();
});
