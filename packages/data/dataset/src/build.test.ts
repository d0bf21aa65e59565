import { join } from "node:path";
import { splitOf, SPLITS } from "@crosstrain/core";
import { TASKS } from "@crosstrain/rewards";
import { describe, expect, test } from "vitest";
import { built, copyOf, fileWith, rowsOf, SMALL, snapshot } from "./datasets.test-support.ts";
import { manifestEntries, sampleRows, verifyDataset } from "./index.ts";
import { planRecipe } from "./plan-recipe.ts";

const ids = (rows) => rows.map((row) => row.extra_info.id);

test("any number of workers gives the same bytes, and another seed does not", async () => {
  const formats = ["arrow", "parquet", "jsonl", "csv"];
  const one = await built(SMALL, { formats, workers: 1 });
  expect(snapshot((await built(SMALL, { formats, workers: 3 })).out)).toEqual(snapshot(one.out));
  const other = await built(SMALL, { seed: 1 });
  expect(other.manifest.configs.gcd.splits.train.sha256).not.toBe(
    one.manifest.configs.gcd.splits.train.sha256,
  );
});

test("a manifest rebuilds its own dataset", async () => {
  const { out } = await built(SMALL, { seed: 7, scale: 0.5, formats: ["jsonl"] });
  expect(snapshot((await built(join(out, "manifest.json"))).out)).toEqual(snapshot(out));
});

describe("the default recipe", () => {
  const PAPER_TASKS = 8;

  test("asks for the paper's sizes", async () => {
    const { configs, vocabulary } = await planRecipe({});
    const sizes = (name, split = "train") => configs[name].splits[split].map(({ id, rows }) => [id, rows]);
    const snippets = [
      ["countdown/snippet", 44_000],
      ["sat/snippet", 66_000],
    ];
    expect(sizes("with-dfs")).toEqual([["countdown/trace", 72_000], ...snippets]);
    expect(sizes("no-dfs")).toEqual(snippets);
    expect(sizes("mix-comp-hard-gcd-easy")).toEqual([
      ["omega/comp", 2500],
      ["omega/gcd", 2500],
    ]);
    const problems = Object.values(configs).filter(({ drawn }) => drawn);
    expect(problems.map(({ drawn: [{ id, level }] }) => `${id} ${level}`).sort()).toEqual(
      TASKS.slice(0, PAPER_TASKS)
        .flatMap(({ id }) => [`${id} easy`, `${id} hard`])
        .sort(),
    );
    for (const { splits } of problems)
      expect(SPLITS.map((split) => splits[split][0].rows)).toEqual([5000, 250, 500]);
    expect(vocabulary.length).toBeLessThanOrEqual(1024);
  });

  test("builds a sound dataset whose corpora differ only by the traces", async () => {
    const { out, manifest } = await built("paper", { scale: 0.01, formats: ["arrow"] });
    expect(await verifyDataset(out)).toMatchObject({ ok: true, faults: [], warnings: [] });
    const withDfs = await rowsOf(out, "with-dfs");
    const texts = (rows) =>
      rows
        .filter(({ source }) => source !== "countdown/trace")
        .map(({ text }) => text)
        .sort();
    expect(texts(withDfs)).toEqual(texts(await rowsOf(out, "no-dfs")));
    expect(texts(withDfs).filter((text) => /\[(RES|BACKTRACK|END)\]/.test(text))).toEqual([]);
    expect(manifest.configs["with-dfs"].splits.train.lengths.text.max).toBeLessThan(1024);
    for (const { config, entry } of manifestEntries(manifest)) {
      if (config.kind === "problems") for (const part of entry.parts) expect(part.baselines).not.toEqual({});
    }
    expect(ids(await rowsOf(out, "asynchow-nl-hard"))).toEqual(ids(await rowsOf(out, "asynchow-graph-hard")));
  });
});

test("splits follow from ids, and shards hold their rows in order", async () => {
  const { out, manifest } = await copyOf("arrow", "parquet");
  for (const split of SPLITS)
    expect(new Set(ids(await rowsOf(out, "sat", split)).map(splitOf))).toEqual(new Set([split]));
  expect(manifest.configs.gcd.splits.train.files.filter(({ format }) => format === "parquet")).toMatchObject([
    { path: "gcd/train-00000-of-00002.parquet", rows: 25 },
    { path: "gcd/train-00001-of-00002.parquet", rows: 15 },
  ]);
  expect(await rowsOf(out, "gcd")).toEqual([...sampleRows({ task: "omega/gcd", count: 40 })]);
});

test("a mix keeps its weights in every stretch", async () => {
  const rows = await rowsOf((await copyOf("arrow")).out, "mix");
  expect(rows.map((row) => row.extra_info.index)).toEqual([...Array(20).keys()]);
  for (let start = 0; start < 20; start += 4) {
    expect(rows.slice(start, start + 4).filter((row) => row.data_source === "sat/trace")).toHaveLength(1);
  }
});

test.each([
  ["omega/gcd", 33, 1],
  ["omega/gcd", 500, 15],
  ["omega/comp", 250, 8],
])("no answer covers more than 3%% of %s in %i rows", (task, count, cap) => {
  const times = new Map();
  for (const {
    reward_model: { ground_truth: answer },
  } of sampleRows({ task, count }))
    times.set(answer, (times.get(answer) ?? 0) + 1);
  expect(Math.max(...times.values())).toBeLessThanOrEqual(cap);
});

test("the manifest's lengths are those of the rows", async () => {
  const { out, manifest } = await copyOf("arrow", "parquet");
  const lengths = (await rowsOf(out, "plans")).map(({ solution }) => solution.length).sort((a, b) => a - b);
  const total = lengths.reduce((a, b) => a + b);
  expect(manifest.configs.plans.splits.train.lengths.solution).toEqual({
    unit: "characters",
    min: lengths[0],
    median: lengths[19],
    p95: lengths[37],
    max: lengths[39],
    mean: total / 40,
    total,
  });
});

test("a recipe takes another dataset's configs, alone and in a mix", async () => {
  const { out: dataset } = await copyOf("arrow", "parquet");
  const { out } = await built({
    configs: {
      corpus: { dataset, config: "corpus" },
      theirs: { dataset, config: "gcd" },
      ours: { task: "omega/gcd", rows: { train: 40 } },
      both: { mix: { theirs: 1, ours: 1 }, rows: { train: 10 } },
    },
  });
  expect(await rowsOf(out, "theirs", "test")).toEqual(await rowsOf(dataset, "gcd", "test"));
  expect(new Set(ids(await rowsOf(out, "both"))).size).toBe(10);
  expect((await verifyDataset(out)).ok).toBe(true);
});

describe("a bad recipe names the file, the key and the fix", () => {
  const config = (text) => `configs:\n  a: ${text}\n`;
  test.each([
    ["", /r\.yaml: the top level is nothing\. Give keys with values/],
    ["configs: {a: [", /r\.yaml:1: not valid YAML/],
    ["version: 2\nconfigs: {}", /r\.yaml:1: version is not 1.*Upgrade/],
    ["sed: 1\nconfigs: {}", /r\.yaml:1: sed is not a known key.*seed/],
    ["configs: {}", /configs is empty/],
    ["configs: {../a: {task: omega/gcd}}", /configs\.\.\.\/a is not a valid name/],
    [config("{tsak: omega/gcd}"), /r\.yaml:2: configs\.a does not say what it is.*task, corpus, mix/],
    [config("{task: omega/lcm, rows: {train: 1}}"), /configs\.a\.task is wrong.*"omega\/lcm".*omega\/gcd/],
    [
      config("{task: omega/gcd, level: medium, rows: {train: 1}}"),
      /configs\.a\.level is "medium"\. Use one of: easy, hard/,
    ],
    [config("{task: omega/gcd, rows: {train: -1}}"), /configs\.a\.rows\.train is -1\. Give at least 0/],
    [config("{task: omega/gcd, rows: {train: 1.5}}"), /rows\.train is 1\.5\. Give a whole number/],
    [config("{task: omega/gcd, rows: {val: 1}}"), /rows\.val is not a known key.*validation/],
    [config("{task: omega/gcd, rows: {}}"), /configs\.a\.rows asks for no rows/],
    [
      config("{task: sat/trace, rows: {train: 1}, settings: {clauses: [6, 3]}}"),
      /settings\.clauses runs downward/,
    ],
    [
      config("{task: sat/trace, rows: {train: 1}, settings: {clause: 3}}"),
      /settings\.clause is not a known key.*clauses/,
    ],
    [config("{mix: {b: 1}, rows: {train: 1}}"), /configs\.a\.mix\.b is not a config/],
    [
      config("{corpus: [{source: sat, rows: {train: 1}}]}"),
      /configs\.a\.corpus\[0\]\.source is wrong.*sat\/snippet/,
    ],
    [
      config("{import: sat/answer, files: {test: gone.cnf}}"),
      /configs\.a\.files\.test is wrong\. There is no file .*gone\.cnf/,
    ],
    [
      config("{task: omega/gcd, rows: {train: 900000000}}"),
      /rows\.train asks for 900000000 distinct rows, but at most \d+/,
    ],
    [
      config("{task: sat/answer, rows: {test: 400}, settings: {clauses: 3}}"),
      /r\.yaml:2: configs\.a\.rows\.test asks for 400 distinct rows, but new ones for this split ran out after 2\d\d/,
    ],
  ])("%s", async (text, message) => {
    await expect(built(fileWith("r.yaml", text))).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });
});
