import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CLI, tempFolder } from "@crosstrain/testing";
import { expect, test } from "vitest";
import { built, copyOf, fileWith, SMALL, snapshot } from "./datasets.test-support.ts";
import { buildDataset, manifestEntries, verifyDataset } from "./index.ts";
import { stagedPath } from "./staging.ts";

const GCD = { configs: { gcd: { task: "omega/gcd", rows: { train: 10 } } } };
const visible = (folder) =>
  Object.fromEntries(Object.entries(snapshot(folder)).filter(([name]) => !name.startsWith(".")));

test("a rebuild removes its own stale files, and nothing else", async () => {
  const { out } = await copyOf("arrow", "parquet");
  const mine = ["notes.txt", "gcd/notes.txt", "sat/mine.parquet"];
  for (const name of mine) writeFileSync(join(out, name), name);
  await buildDataset({ recipe: GCD, out, formats: ["jsonl"] });
  expect(Object.keys(snapshot(out)).sort()).toEqual(
    [...mine, "gcd/train-00000-of-00001.jsonl", "manifest.json", "tokenizer.json", "README.md"].sort(),
  );
  expect(readdirSync(out)).not.toContain("corpus");
});

test("the folder's card follows each build, until the user makes it their own", async () => {
  const { out } = await built(GCD, { formats: ["jsonl"] });
  const card = join(out, "README.md");
  await buildDataset({ recipe: GCD, out, formats: ["csv"] });
  expect(readFileSync(card, "utf8")).toContain("gcd/train-00000-of-00001.csv");
  writeFileSync(card, "Mine.");
  await buildDataset({ recipe: GCD, out, formats: ["jsonl"] });
  expect(readFileSync(card, "utf8")).toBe("Mine.");
});

test.each(["manifest.json", "tokenizer.json", "gcd"])("someone else's %s is never replaced", async (name) => {
  const out = tempFolder();
  writeFileSync(join(out, name), "{}");
  const before = snapshot(out);
  await expect(buildDataset({ recipe: GCD, out })).rejects.toThrow(/Move it, or choose another --out/);
  expect(snapshot(out)).toEqual(before);
});

test("a killed build leaves the previous dataset whole, and a rerun tidies up", async () => {
  const { out } = await copyOf("arrow", "parquet");
  const before = snapshot(out);
  const child = spawn(process.execPath, [CLI, "build", "--out", out]);
  const staging = join(out, ".crosstrain-staging");
  while (child.exitCode === null && !(existsSync(staging) && readdirSync(staging).length > 0))
    await setTimeout(10);
  child.kill("SIGKILL");
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  expect(visible(out)).toEqual(before);
  expect(readdirSync(staging).filter((name) => !name.endsWith(".partial"))).toEqual([]);
  await buildDataset({ recipe: SMALL, out });
  expect(snapshot(out)).toEqual(before);
});

test("a swap cut off halfway is finished by the next reader", async () => {
  const { out } = await copyOf("arrow", "parquet");
  const { out: next, manifest } = await built(SMALL, { seed: 1 });
  const wanted = snapshot(next);
  const add = manifestEntries(manifest).flatMap(({ entry }) => entry.files.map(({ path }) => path));
  mkdirSync(join(out, ".crosstrain-staging"));
  for (const [index, path] of ["manifest.json", ...add].entries()) {
    renameSync(join(next, path), index % 2 ? join(out, path) : stagedPath(out, path));
  }
  rmSync(join(out, "manifest.json"));
  writeFileSync(join(out, ".crosstrain-staging/swap.json"), JSON.stringify({ add, remove: [] }));
  expect((await verifyDataset(out)).ok).toBe(true);
  expect(snapshot(out)).toEqual(wanted);
});

test("a build that runs out of room says so, and leaves the previous dataset whole", async () => {
  const { out } = await copyOf("arrow", "parquet");
  const before = snapshot(out);
  const recipe = fileWith("big.yaml", "configs: {plans: {task: asynchow/nl, rows: {train: 1000}}}");
  const limited = [
    "-c",
    'ulimit -f 200; exec "$@"',
    "sh",
    process.execPath,
    CLI,
    "build",
    recipe,
    "--out",
    out,
  ];
  const { status, stderr } = spawnSync("sh", limited, { encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^crosstrain: No room left to write .*\n$/)]);
  expect(snapshot(out)).toEqual(before);
});

test("two builds on one folder do no damage", async () => {
  const out = tempFolder();
  const outcomes = await Promise.allSettled([0, 1].map((seed) => buildDataset({ recipe: SMALL, out, seed })));
  for (const { reason } of outcomes) if (reason) expect(reason.message).toMatch(/Another crosstrain run/);
  expect(await verifyDataset(out)).toMatchObject({ ok: true });
});
