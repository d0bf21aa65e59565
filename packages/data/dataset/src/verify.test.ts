import { copyFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256OfFile } from "@crosstrain/files";
import { runCli } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { copyOf, rowsOf } from "./datasets.test-support.ts";
import { DATASET_FORMATS, describeDatasetFault, manifestEntries, verifyDataset } from "./index.ts";

/** Edits rows and mends the file's hash in the manifest, so that only the rows can give the change away. */
async function tamper({ out, manifest }, path, edit) {
  const file = join(out, path);
  const rows = readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  await edit(rows, out);
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const shard = manifestEntries(manifest)
    .flatMap(({ entry }) => entry.files)
    .find((one) => one.path === path);
  Object.assign(shard, { sha256: await sha256OfFile(file), bytes: statSync(file).size });
  writeFileSync(join(out, "manifest.json"), JSON.stringify(manifest));
}

const flip = (text) =>
  text.replace(/(\[STEP\] v\d+) (T|F)/, (_, step, value) => `${step} ${value === "T" ? "F" : "T"}`);

test.each([
  ["a changed label", "gcd", "label", (rows) => (rows[3].reward_model.ground_truth += "0")],
  ["a changed prompt", "gcd", "label", (rows) => (rows[3].prompt = rows[4].prompt)],
  ["a broken trace", "sat", "solution", (rows) => (rows[3].solution = flip(rows[3].solution))],
  [
    "false bookkeeping",
    "sat",
    "solution",
    (rows) => (rows[3].solution = rows[3].solution.replace("[RES] VALID", "[RES] INVALID")),
  ],
  [
    "a duplicate",
    "plans",
    "duplicate",
    (rows) => (rows[3] = { ...rows[1], extra_info: { ...rows[1].extra_info, index: 28 } }),
  ],
  ["a leak", "sat", "leak", async (rows, out) => (rows[3] = (await rowsOf(out, "sat", "test"))[0])],
  [
    "a leak into a corpus",
    "corpus",
    "leak",
    async (rows, out) => {
      const [row] = await rowsOf(out, "corpus", "test");
      rows[3] = { ...row, tokens: Array.from(row.tokens) };
    },
  ],
  ["a broken document", "corpus", "solution", (rows) => (rows[3].text += " [STEP]")],
  ["wrong tokens", "corpus", "row", (rows) => rows[3].tokens.reverse()],
  ["a missing column", "gcd", "file", (rows) => delete rows[3].solution],
])("%s is named by file and row", async (_, config, kind, edit) => {
  const dataset = await copyOf("jsonl");
  const file = dataset.manifest.configs[config].splits.train.files[1].path;
  await tamper(dataset, file, edit);
  expect(await verifyDataset(dataset.out)).toMatchObject({ ok: false, faults: [{ kind, file, row: 3 }] });
});

test("a change that leaves every row sound is caught by the split's hash", async () => {
  const dataset = await copyOf("jsonl");
  await tamper(
    dataset,
    "gcd/test-00000-of-00001.jsonl",
    (rows) => (rows[0].solution = `Hm. ${rows[0].solution}`),
  );
  expect((await verifyDataset(dataset.out)).faults).toMatchObject([
    { message: expect.stringContaining("counts and hashes") },
  ]);
});

test.each(DATASET_FORMATS)("a cut %s file is named", async (format) => {
  const { out } = await copyOf(format);
  expect((await verifyDataset(out)).ok).toBe(true);
  const path = `corpus/train-00001-of-00004.${format}`;
  truncateSync(join(out, path), Math.floor(statSync(join(out, path)).size / 2));
  const { ok, faults } = await verifyDataset(out);
  expect([ok, describeDatasetFault(faults[0])]).toEqual([
    false,
    expect.stringContaining(`${path}: cut short`),
  ]);
});

test("a repeated fault is said once, with its count", async () => {
  const dataset = await copyOf("jsonl");
  for (const split of ["validation", "test"]) {
    await tamper(dataset, `gcd/${split}-00000-of-00001.jsonl`, (rows) =>
      rows.forEach((row) => (row.reward_model.ground_truth += "0")),
    );
  }
  const { status, stdout } = runCli(["verify", dataset.out]);
  expect(status).toBe(1);
  expect(stdout.match(/should be/g)).toHaveLength(1);
  expect(stdout).toContain("15 faults are like this. The others: row 1, row 2, row 3, row 4, …");
});

test("missing, changed and unlisted files are named", async () => {
  const { out } = await copyOf("arrow", "parquet");
  rmSync(join(out, "gcd/test-00000-of-00001.arrow"));
  writeFileSync(join(out, "tokenizer.json"), "{}");
  copyFileSync(join(out, "sat/test-00000-of-00001.parquet"), join(out, "sat/train-00002-of-00002.parquet"));
  expect((await verifyDataset(out)).faults.map(({ file }) => file)).toEqual([
    "tokenizer.json",
    "sat/train-00002-of-00002.parquet",
    "gcd/test-00000-of-00001.arrow",
  ]);
});

test("a manifest cannot point outside its folder, and a newer one asks for an upgrade", async () => {
  const { out, manifest } = await copyOf("arrow", "parquet");
  const write = (value) => writeFileSync(join(out, "manifest.json"), JSON.stringify(value));
  write({ ...manifest, formatVersion: 2 });
  await expect(verifyDataset(out)).rejects.toThrow(/format version 2.*Upgrade/);
  manifest.configs.gcd.splits.test.files[0].path = "../test-00000-of-00001.arrow";
  write(manifest);
  await expect(verifyDataset(out)).rejects.toThrow(/files\[0\]\.path/);
});
