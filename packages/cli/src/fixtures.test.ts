import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runCli, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";

const folder = tempFolder("file");
cpSync(join(ROOT, "fixtures/v1"), folder, { recursive: true });
const read = (file) => JSON.parse(readFileSync(join(folder, file), "utf8"));

function run(...args: string[]) {
  const { status, stderr } = runCli(args, { cwd: folder });
  expect(status, stderr).toBe(0);
}

test("a stored dataset verifies, and its recipe and its manifest build the same rows", () => {
  const hashesIn = (dataset) =>
    Object.values(read(`${dataset}/manifest.json`).configs).map(({ splits }) =>
      Object.values(splits).map(({ sha256 }) => sha256),
    );
  run("verify", "dataset");
  expect(hashesIn("dataset").flat()).toHaveLength(4);
  for (const source of ["recipe.yaml", "dataset/manifest.json"]) {
    run("build", source, "--out", "again");
    expect(hashesIn("again")).toEqual(hashesIn("dataset"));
  }
});

test("stored results become a report, and stored stages still count as finished", () => {
  const stored = read("finished/results.json");
  run("report", "finished/results.json", "--out", "page.html");
  expect(readFileSync(join(folder, "page.html"), "utf8")).toContain("fixture");
  run("study", "study.yaml", "--out", "finished", "--python", "/no/python/is/needed");
  // Intervals are worked out afresh, and an evaluation's id now covers its verifier.
  const renewed = ["formatVersion", "low", "high"];
  const kept = JSON.parse(
    JSON.stringify(stored, (key, value) => (renewed.includes(key) ? undefined : value)),
  );
  for (const stage of kept.stages) if (stage.kind === "evaluate") delete stage.id;
  expect(read("finished/results.json")).toMatchObject(kept);
});

test.each([2, 3])("stored results of format %d become a report, and their seeds can be merged", (format) => {
  const stored = join(ROOT, `fixtures/v${format}/results.json`);
  run("report", stored, "--out", `${format}.html`);
  expect(readFileSync(join(folder, `${format}.html`), "utf8")).toContain("fixture");
  run("study", "study.yaml", "--out", `merged-${format}`, "--collect", "--merge", stored);
  expect(read(`merged-${format}/results.json`).conditions).toMatchObject(
    JSON.parse(readFileSync(stored, "utf8")).conditions,
  );
});
